package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

const selectTasks = selectEveryTask + `WHERE NOT deleted `

const selectEveryTask = `
	SELECT id, workspace_id, ifnull(owner_id, 0), name, status, cause, halted_by, spec, frozen, guidelines,
		ifnull(source_id, 0), total, done, errors, headline, verdict, revision, created_at, started_at, finished_at,
		against, pinned, gates, imported, scoring_edition, reopened, kept, source_id IS NOT NULL
			AND NOT EXISTS (SELECT 1 FROM tasks AS source WHERE source.id = tasks.source_id AND NOT source.deleted),
		(SELECT json_object('calls', sum(calls), 'input_tokens', sum(input_tokens),
				'output_tokens', sum(output_tokens), 'cost', sum(cost),
				'uncounted', sum(uncounted), 'unpriced', sum(unpriced),
				'estimated_tokens', sum(estimated_tokens), 'estimated_cost', sum(estimated_cost))
			FROM spending WHERE task_id = id),
		` + selectReused + `
	FROM tasks JOIN task_specs ON task_id = id `

func scanTask(rows *sql.Rows, t *eval.Task) error {
	var imported bool
	var edition int
	err := rows.Scan(&t.ID, &t.WorkspaceID, &t.OwnerID, &t.Name, &t.Status, &t.Cause, asJSON{&t.HaltedBy},
		asJSON{&t.Spec}, asJSON{&t.Frozen}, &t.Guidelines, &t.SourceID,
		&t.Progress.Total, &t.Progress.Done, &t.Progress.Errors, &t.Headline, asJSON{&t.Verdict}, &t.Revision,
		asTime{&t.CreatedAt}, asTime{&t.StartedAt}, asTime{&t.FinishedAt},
		asJSON{&t.Against}, &t.Pinned, asJSON{&t.Gates}, &imported, &edition,
		&t.Reopened, asJSON{&t.Kept}, &t.SourceDeleted, asJSON{&t.Usage}, asJSON{&t.Reused})
	if !imported { // an import keeps only scores of the present edition
		t.EditionsBehind = eval.ScoringEdition - edition
	}
	if t.Orphaned() {
		t.Cause = eval.SourceDeletedText
	}
	return err
}

// Task returns a task.
func (w Workspace) Task(ctx context.Context, id int64) (eval.Task, error) {
	return one(ctx, w.db.read, scanTask, selectTasks+`AND workspace_id = ? AND id = ?`, w.ID, id)
}

// TaskNamed returns the task of that name.
func (w Workspace) TaskNamed(ctx context.Context, name string) (eval.Task, error) {
	return one(ctx, w.db.read, scanTask, selectTasks+`AND workspace_id = ? AND name = ?`, w.ID, name)
}

const selectTaskNamed = `SELECT id FROM tasks WHERE workspace_id = ? AND name = ? AND NOT deleted`

// FreeTaskName returns name, numbered if a task already has it. Another task may take it before it is used.
func (w Workspace) FreeTaskName(ctx context.Context, name string) (string, error) {
	return w.freeName(ctx, w.db.read, selectTaskNamed, name)
}

// TaskFilter picks tasks. Its zero fields pick all.
type TaskFilter struct {
	// Search is a part of the task's name or of one of its sets' names.
	Search        string
	Status        eval.Status
	SetID         int64
	ApplicationID int64
	// Started leaves drafts out.
	Started       bool
	Offset, Limit int
}

const taskFilter = `workspace_id = ?1 AND NOT deleted
	AND (?2 = '' OR status = ?2)
	AND NOT (?6 AND status = 'draft')
	AND (?3 = 0 OR id IN (SELECT task_id FROM task_sets WHERE set_id = ?3))
	AND (?4 = 0 OR application_id = ?4)
	AND (?5 = '' OR instr(fold(name), fold(?5)) OR id IN (
		SELECT task_id FROM task_sets WHERE set_id IN (SELECT id FROM sets WHERE instr(fold(name), fold(?5)))))`

// Tasks returns a page of tasks, newest first, and how many the filter picks in all.
func (w Workspace) Tasks(ctx context.Context, f TaskFilter) ([]eval.Task, int, error) {
	args := []any{w.ID, f.Status, f.SetID, f.ApplicationID, f.Search, f.Started}
	count, err := one(ctx, w.db.read, value[int], `SELECT count(*) FROM tasks WHERE `+taskFilter, args...)
	if err != nil {
		return nil, 0, err
	}
	if f.Limit == 0 {
		f.Limit = count
	}
	tasks, err := all(ctx, w.db.read, scanTask, selectTasks+`AND id IN (
		SELECT id FROM tasks WHERE `+taskFilter+` ORDER BY id DESC LIMIT ?7 OFFSET ?8) ORDER BY id DESC`,
		append(args, f.Limit, f.Offset)...)
	return tasks, count, err
}

const activeInOrder = `AND status IN ('queued', 'running') ORDER BY queued_at, id`

// ActiveTasks lists the queued and running tasks of every workspace, in the order in which they were queued.
func (db *DB) ActiveTasks(ctx context.Context) ([]eval.Task, error) {
	return all(ctx, db.read, scanTask, selectTasks+activeInOrder)
}

// ActiveTaskIDs is ActiveTasks without the cost of reading their specs.
func (db *DB) ActiveTaskIDs(ctx context.Context) ([]int64, error) {
	return all(ctx, db.read, value[int64], `SELECT id FROM tasks WHERE NOT deleted `+activeInOrder)
}

// SetGuidelines stores the text that annotators see beside their form.
func (w Workspace) SetGuidelines(ctx context.Context, id int64, guidelines string) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		if err := w.requireTask(ctx, tx, id); err != nil {
			return err
		}
		if err := w.recordEdit(ctx, tx, GuidelinesRecord, id); err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE task_specs SET guidelines = ? WHERE task_id = ?`, guidelines, id)
	})
}

// DeleteTask hides a task at once, and frees its name. Purge removes its results.
func (w Workspace) DeleteTask(ctx context.Context, id int64) error {
	if err := w.recordSamples(ctx, id); err != nil {
		return err
	}
	return change(ctx, w.db.write, `UPDATE tasks SET deleted = 1 WHERE workspace_id = ? AND id = ? AND NOT deleted`, w.ID, id)
}
