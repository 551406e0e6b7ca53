package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"assay/eval"
)

// blindTo picks the reviews of :workspace to which the person :user is still blind.
const blindTo = ` FROM queues JOIN tasks ON tasks.id = task_id
	WHERE workspace_id = :workspace AND NOT deleted AND ` + stillBlind

// Unblind ends a person's part in each of the workspace's blind reviews in which no row is left for them.
// Call it before showing them any scores: they can then neither change a blind score nor be served another row.
func (w Workspace) Unblind(ctx context.Context, userID int64) error {
	const finished = `SELECT queues.id, :user` + blindTo + ` AND ` + rowsLeft + ` = 0`
	args := []any{sql.Named("workspace", w.ID), sql.Named("user", userID)}
	// There is seldom any, and a page should not wait for the writer to learn that.
	found, err := one(ctx, w.db.read, value[bool], `SELECT EXISTS (`+finished+`)`, args...)
	if err == nil && found {
		_, err = w.db.write.ExecContext(ctx, `INSERT INTO unblinded (queue_id, user_id) `+finished, args...)
	}
	return err
}

// sampleKey names the rows of one task that show the sample of a blind review, which may be another task's.
type sampleKey struct{ taskID, queueID int64 }

// WithheldRows returns the positions that a person must not look up: those that show an output in the sample of a
// review to which they are still blind. Rows that they have scored are among them, since they can still go back.
func (r *Results) WithheldRows(ctx context.Context, userID int64) (map[int]bool, error) {
	type review struct{ id, taskID, revision int64 }
	// Both revisions only rise, so their sum changes whenever either task gains a result.
	reviews, err := all(ctx, r.db.read, func(rows *sql.Rows, q *review) error {
		return rows.Scan(&q.id, &q.taskID, &q.revision)
	}, `SELECT queues.id, task_id, results_revision + (SELECT results_revision FROM tasks WHERE id = :task)`+blindTo,
		sql.Named("task", r.task.ID), sql.Named("workspace", r.task.WorkspaceID), sql.Named("user", userID))
	if err != nil {
		return nil, err
	}
	withheld := map[int]bool{}
	for _, q := range reviews {
		positions, err := r.db.caches.samples.get(ctx, sampleKey{r.task.ID, q.id}, q.revision,
			func(ctx context.Context) ([]int, error) { return r.rowsShowingSample(ctx, q.taskID, q.id) })
		// A review that has just been deleted withholds nothing.
		if err != nil && !errors.Is(err, eval.ErrNotFound) {
			return nil, err
		}
		for _, position := range positions {
			withheld[position] = true
		}
	}
	return withheld, nil
}

// answer is an output to a query, as the digests of their texts.
type answer struct{ query, output uint64 }

// rowsShowingSample finds this task's rows that have the query and an output of a row in a review's sample.
// It goes by content because re-scores, copies, sets saved from rows and repeated runs all hold the same outputs.
func (r *Results) rowsShowingSample(ctx context.Context, taskID, queueID int64) ([]int, error) {
	sample, err := r.db.In(r.task.WorkspaceID).sampledAnswers(ctx, taskID, queueID)
	if err != nil {
		return nil, err
	}
	measures, err := r.Measures(ctx)
	if err != nil {
		return nil, err
	}
	digests := map[uint64]bool{}
	for a := range sample {
		digests[a.output] = true
	}
	// Only the rows that have a sampled output need their query read.
	var candidates, found []int
	for position := range r.frozen.Rows {
		if slices.ContainsFunc(measures, func(own []eval.Measure) bool { return digests[own[position].Digest] }) {
			candidates = append(candidates, position)
		}
	}
	err = r.eachAnswer(ctx, measures, candidates, func(position int, a answer) {
		if sample[a] {
			found = append(found, position)
		}
	})
	return slices.Compact(found), err
}

func (w Workspace) sampledAnswers(ctx context.Context, taskID, queueID int64) (map[answer]bool, error) {
	results, err := w.TaskResults(ctx, taskID)
	if err != nil {
		return nil, err
	}
	queue, err := results.Queue(ctx, queueID)
	if err != nil {
		return nil, err
	}
	measures, err := results.Measures(ctx)
	if err != nil {
		return nil, err
	}
	sample := map[answer]bool{}
	return sample, results.eachAnswer(ctx, measures, queue.Positions, func(_ int, a answer) { sample[a] = true })
}

// eachAnswer visits the outputs of the rows at some positions, in that order.
func (r *Results) eachAnswer(ctx context.Context, measures eval.Measures, positions []int, visit func(int, answer)) error {
	for page := range slices.Chunk(positions, pageRows) {
		rows, err := r.Rows(ctx, page)
		if err != nil {
			return err
		}
		for _, row := range rows {
			query := xxhash.Sum64String(row.Query())
			for _, own := range measures {
				if m := own[row.Position]; m.Is(eval.Answered) {
					visit(row.Position, answer{query, m.Digest})
				}
			}
		}
	}
	return nil
}
