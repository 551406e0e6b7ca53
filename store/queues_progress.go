package store

import (
	"context"
	"database/sql"
	"time"

	"assay/eval"
)

// These are SQL expressions about a row of queues and the person :user.
const (
	// stillBlind holds while the review is not closed and the person has not been shown its sample's scores.
	stillBlind = `closed_at IS NULL
		AND NOT EXISTS (SELECT 1 FROM unblinded WHERE queue_id = queues.id AND user_id = :user)`
	// rowsLeft counts the rows that need another review and lack this person's.
	rowsLeft = `json_array_length(positions) - (
		SELECT count(*) FROM (SELECT count(*) AS reviews, max(user_id = :user) AS mine
			FROM turns WHERE queue_id = queues.id AND done GROUP BY item)
		WHERE mine OR reviews >= reviewers)`
	// lastSealed is the id of the person's last annotation that was made final by their opening the report, or 0.
	lastSealed = `ifnull((SELECT last_annotation_id FROM sealed_scores WHERE queue_id = queues.id AND user_id = :user), 0)`
)

// QueueProgress is how far a blind review has come. A review is one person's scores for all of one row's outputs.
type QueueProgress struct {
	// Done counts the reviews given, up to as many on each row as it needs, and Total those needed.
	Done, Total int
	// Mine counts one person's reviews, and Left the rows that they can still be served.
	Mine, Left int
	// Revealed says that the review is open and would have rows for them, had they not seen its sample's scores.
	Revealed bool
}

// QueueProgress counts a blind review's work, as one person sees it.
func (r *Results) QueueProgress(ctx context.Context, q eval.Queue, userID int64) (QueueProgress, error) {
	return one(ctx, r.db.read, func(rows *sql.Rows, p *QueueProgress) error {
		p.Total = len(q.Positions) * q.Reviewers
		var open, blind bool
		err := rows.Scan(&p.Done, &p.Mine, &p.Left, &open, &blind)
		if !blind {
			p.Revealed, p.Left = open && p.Left > 0, 0
		}
		return err
	}, `SELECT
		(SELECT ifnull(sum(min(reviews, reviewers)), 0)
			FROM (SELECT count(*) AS reviews FROM turns WHERE queue_id = :queue AND done GROUP BY item)),
		(SELECT count(*) FROM turns WHERE queue_id = :queue AND user_id = :user AND done),
		`+rowsLeft+`, closed_at IS NULL, `+stillBlind+`
		FROM queues WHERE id = :queue`, sql.Named("queue", q.ID), sql.Named("user", userID))
}

// QueueState says whether a blind review is under way.
type QueueState string

// A blind review's states.
const (
	QueueOpen QueueState = "open"
	// QueueFinished means that every row has all of its reviews.
	QueueFinished QueueState = "finished"
	// QueueClosed means that an analyst ended the review before that.
	QueueClosed QueueState = "closed"
)

// Reviewer is one person's part in a blind review.
type Reviewer struct {
	Name string
	// Done counts the rows that they scored whole, and PutOff those that they put off and have not finished since.
	Done, PutOff int
	// LastServed is when they were last given a row.
	LastServed time.Time
}

// QueueStatus is a blind review with how far it has come.
type QueueStatus struct {
	eval.Queue
	QueueProgress
	// People lists those who have finished or put off a row, by name.
	People []Reviewer
	// Used says that the review holds a score or a note, and so cannot be deleted.
	Used bool
}

// State returns the review's state.
func (s QueueStatus) State() QueueState {
	switch {
	case s.Done == s.Total:
		return QueueFinished
	case s.Closed:
		return QueueClosed
	}
	return QueueOpen
}

// QueueStatuses lists the task's blind reviews, oldest first, as one person sees them.
func (r *Results) QueueStatuses(ctx context.Context, userID int64) ([]QueueStatus, error) {
	queues, err := r.ownQueues(ctx)
	if err != nil {
		return nil, err
	}
	statuses := make([]QueueStatus, len(queues))
	for i, queue := range queues {
		if statuses[i], err = r.QueueStatus(ctx, queue, userID); err != nil {
			return nil, err
		}
	}
	return statuses, nil
}

// QueueStatus returns how far a blind review has come, as one person sees it.
func (r *Results) QueueStatus(ctx context.Context, q eval.Queue, userID int64) (s QueueStatus, err error) {
	s.Queue = q
	if s.QueueProgress, err = r.QueueProgress(ctx, q, userID); err != nil {
		return s, err
	}
	if s.Used, err = r.queueUsed(ctx, r.db.read, q.ID); err != nil {
		return s, err
	}
	s.People, err = all(ctx, r.db.read, func(rows *sql.Rows, p *Reviewer) error {
		return rows.Scan(&p.Name, &p.Done, &p.PutOff, asTime{&p.LastServed})
	}, `SELECT name, sum(done), sum(put_off AND NOT done), max(served_at)
		FROM turns JOIN users ON users.id = turns.user_id
		WHERE queue_id = ? GROUP BY users.id HAVING max(done OR put_off) ORDER BY name`, q.ID)
	return s, err
}
