package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"assay/eval"
)

// The statements that store results.
const (
	putOutput = iota
	putVerdicts
	putMeasure
	deleteOutput
	deleteVerdicts
	deleteMeasure
	putHeldReply
	deleteHeldReply
	addProgress
	addSpending
	copyOutputs
	copyVerdicts
	copyMeasures
	putOffers
	addReused
)

const outputColumns = `error, latency_us, first_token_us, usage, text, passages, reasoning, sources, tool_calls`

var saveStatements = [...]string{
	putOutput:       `INSERT INTO outputs (id, ` + outputColumns + `) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
	putVerdicts:     `INSERT OR REPLACE INTO verdicts (id, by_scorer) VALUES (?, ?)`,
	putMeasure:      `INSERT OR REPLACE INTO measures (id, flags, numbers) VALUES (?, ?, ?)`,
	deleteOutput:    `DELETE FROM outputs WHERE id = ?`,
	deleteVerdicts:  `DELETE FROM verdicts WHERE id = ?`,
	deleteMeasure:   `DELETE FROM measures WHERE id = ?`,
	putHeldReply:    `INSERT OR REPLACE INTO held_replies (id, reply) VALUES (?, ?)`,
	deleteHeldReply: `DELETE FROM held_replies WHERE id = ?`,
	addProgress: `UPDATE tasks SET done = done + ?, errors = errors + ?,
		revision = revision + 1, results_revision = results_revision + 1 WHERE id = ? RETURNING results_revision`,
	addSpending: `INSERT INTO spending
		(task_id, variant, judge, calls, input_tokens, output_tokens, cost, uncounted, unpriced, estimated_tokens, estimated_cost)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
		ON CONFLICT DO UPDATE SET calls = calls + ?4, input_tokens = input_tokens + ?5,
		output_tokens = output_tokens + ?6, cost = cost + ?7, uncounted = uncounted + ?8, unpriced = unpriced + ?9,
		estimated_tokens = estimated_tokens + ?10, estimated_cost = estimated_cost + ?11`,
	// Each copy takes a JSON object from the new ids to the earlier ones.
	copyOutputs: `INSERT INTO outputs (id, ` + outputColumns + `)
		SELECT CAST(key AS INTEGER), ` + outputColumns + ` FROM json_each(?) CROSS JOIN outputs ON outputs.id = value`,
	copyVerdicts: `INSERT OR REPLACE INTO verdicts (id, by_scorer)
		SELECT CAST(key AS INTEGER), by_scorer FROM json_each(?) CROSS JOIN verdicts ON verdicts.id = value`,
	copyMeasures: `INSERT INTO measures (id, flags, numbers)
		SELECT CAST(key AS INTEGER), flags, numbers FROM json_each(?) CROSS JOIN measures ON measures.id = value`,
	putOffers: `INSERT OR REPLACE INTO offers (id, offers) VALUES (?, ?)`,
	addReused: `UPDATE reuses SET outputs = outputs + ?, verdicts = verdicts + ? WHERE task_id = ? AND origin = ?`,
}

// maxGroup bounds how long one commit keeps other writes waiting.
const maxGroup = 256

type saveRequest struct {
	taskID     int64
	statements []statement
	counterChanges
	// write is set in a request that stores no result, and is all that such a request does.
	write func(*sql.Tx) error
	saved chan error
}

type statement struct {
	which int
	args  []any
}

// counterChanges is what saves add to a task's counters.
type counterChanges struct {
	progress eval.Progress
	spent    [eval.MaxVariants + 1]eval.Spending
	// positions are the rows written to.
	positions []int
}

func (s *saveRequest) add(which int, args ...any) {
	s.statements = append(s.statements, statement{which, args})
}

// saver commits together the saves that arrive while the last commit is on its way to disk.
type saver struct {
	db       *DB
	prepared [len(saveStatements)]*sql.Stmt
	changes  *changes

	mu      sync.Mutex
	waiting []*saveRequest
	busy    bool
}

func newSaver(db *DB) *saver { return &saver{db: db, changes: newChanges()} }

func (s *saver) save(request *saveRequest) error {
	s.mu.Lock()
	s.waiting = append(s.waiting, request)
	if !s.busy {
		s.busy = true
		go s.drain()
	}
	s.mu.Unlock()
	return <-request.saved
}

func (s *saver) drain() {
	for group := s.take(); len(group) > 0; group = s.take() {
		err := s.commit(group)
		if err != nil {
			err = fmt.Errorf("write to the database: %w", err)
		}
		for _, request := range group {
			request.saved <- err
		}
	}
}

func (s *saver) take() []*saveRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := min(len(s.waiting), maxGroup)
	group := s.waiting[:n:n]
	s.waiting, s.busy = s.waiting[n:], n > 0
	if len(s.waiting) == 0 {
		s.waiting = nil
	}
	return group
}

func (s *saver) commit(group []*saveRequest) error {
	if err := s.prepare(); err != nil {
		return err
	}
	return s.db.transact(context.Background(), func(tx *sql.Tx) error {
		var bound [len(saveStatements)]*sql.Stmt
		for _, request := range group {
			if request.write != nil {
				if err := request.write(tx); err != nil {
					return err
				}
			}
			for _, st := range request.statements {
				if bound[st.which] == nil {
					bound[st.which] = tx.Stmt(s.prepared[st.which])
				}
				if _, err := bound[st.which].Exec(st.args...); err != nil {
					return err
				}
			}
		}
		for taskID, t := range totals(group) {
			if err := s.count(tx, taskID, t); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *saver) prepare() (err error) {
	for i, query := range saveStatements {
		if s.prepared[i] == nil {
			if s.prepared[i], err = s.db.write.Prepare(query); err != nil {
				return err
			}
		}
	}
	return nil
}

// totals sums a group's changes by task, so that each task's counters are updated once.
func totals(group []*saveRequest) map[int64]*counterChanges {
	byTask := map[int64]*counterChanges{}
	for _, request := range group {
		if request.write != nil {
			continue
		}
		if byTask[request.taskID] == nil {
			byTask[request.taskID] = &counterChanges{}
		}
		byTask[request.taskID].add(&request.counterChanges)
	}
	return byTask
}

func (s *saver) count(tx *sql.Tx, taskID int64, t *counterChanges) error {
	var revision int64
	err := tx.Stmt(s.prepared[addProgress]).QueryRow(t.progress.Done, t.progress.Errors, taskID).Scan(&revision)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	s.changes.note(taskID, revision, t.positions)
	for variant, spent := range t.spent {
		for judge, u := range [...]eval.Usage{spent.App, spent.Judge} {
			if u.Calls == 0 {
				continue
			}
			_, err := tx.Stmt(s.prepared[addSpending]).Exec(taskID, variant, judge,
				u.Calls, u.InputTokens, u.OutputTokens, u.Cost, u.Uncounted, u.Unpriced, u.EstimatedTokens, u.EstimatedCost)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *counterChanges) add(other *counterChanges) {
	t.progress.Done += other.progress.Done
	t.progress.Errors += other.progress.Errors
	t.positions = append(t.positions, other.positions...)
	for variant, spent := range other.spent {
		t.spent[variant].App.Add(spent.App)
		t.spent[variant].Judge.Add(spent.Judge)
	}
}
