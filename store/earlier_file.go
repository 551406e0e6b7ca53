package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
)

// importGrace is how long an imported file waits for the task that is to be compared with it.
const importGrace = time.Hour

// importedAndNeeded picks the imported files that Purge spares. Its parameter is the start of the grace.
const importedAndNeeded = `(imported AND (created_at > ? OR EXISTS (
	SELECT 1 FROM tasks AS later WHERE later.against_id = tasks.id AND NOT later.deleted)))`

// FinishAsEarlier ends a set whose rows come from a file of results, and stores a task on it for those results. Both
// are marked as deleted, so nobody sees them. The caller saves the results, and then calls EndImport.
func (s *SetWriter) FinishAsEarlier(ctx context.Context, name string, frozen *eval.Frozen) (*Results, error) {
	if err := s.storing.Wait(); err != nil {
		return nil, err
	}
	set := eval.Set{ID: s.id, Name: name, Columns: frozen.Columns, Roles: frozen.Roles, Rows: frozen.Rows}
	frozen.Sets = []eval.TaskSet{{ID: s.id, Name: name, File: name, Rows: frozen.Rows}}
	task := eval.Task{WorkspaceID: s.w.ID, Name: name, Frozen: frozen}
	err := s.w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		if err := s.insert(ctx, tx, s.pending); err != nil {
			return err
		}
		if err := s.w.insertVersion(ctx, tx, set, []rowRun{{s.id * idsPerSet, s.id*idsPerSet + s.written}}); err != nil {
			return err
		}
		task.ID, err = one(ctx, tx, value[int64], `INSERT INTO tasks (workspace_id, name, status, deleted, imported, total, created_at)
			VALUES (?, ?, 'suspended', 1, 1, ?, ?) RETURNING id`, s.w.ID, name, frozen.Outputs(), now())
		if err != nil {
			return err
		}
		return errors.Join(
			change(ctx, tx, `INSERT INTO task_specs (task_id, spec, frozen) VALUES (?, '{}', ?)`, task.ID, asJSON{frozen}),
			change(ctx, tx, `INSERT INTO task_sets (task_id, set_id) VALUES (?, ?)`, task.ID, s.id),
			change(ctx, tx, `UPDATE sets SET state = 'deleted' WHERE id = ?`, s.id))
	})
	if err != nil {
		return nil, err
	}
	return s.w.Results(ctx, task)
}

// EndImport records that every result of an imported file is stored.
func (r *Results) EndImport(ctx context.Context) error {
	return change(ctx, r.db.write, `UPDATE tasks SET status = 'succeeded' WHERE id = ? AND imported`, r.task.ID)
}
