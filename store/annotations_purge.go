package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"assay/eval"
)

// purgeAnnotations removes what people did on a deleted task, in steps too short to hold up other writes.
// It spares the annotations that count on an output which another task has, and removes those that earlier deletions
// spared for this task alone.
func (db *DB) purgeAnnotations(ctx context.Context, taskID int64) error {
	workspaceID, err := one(ctx, db.read, value[int64], `SELECT workspace_id FROM tasks WHERE id = ?`, taskID)
	if errors.Is(err, eval.ErrNotFound) {
		return nil // another purge has just removed it
	} else if err != nil {
		return err
	}
	homeless := map[answer][]int64{}
	err = each(ctx, db.read, func(rows *sql.Rows) error {
		var id, input, output int64
		err := rows.Scan(&id, &input, &output)
		about := answer{uint64(input), uint64(output)}
		homeless[about] = append(homeless[about], id)
		return err
	}, `SELECT id, input, output FROM annotations
		WHERE (task_id = ? OR task_id IS NULL) AND +workspace_id = ? AND counts AND input IS NOT NULL`, taskID, workspaceID)
	if err != nil {
		return err
	}
	spared, err := db.In(workspaceID).takeShown(ctx, homeless)
	if err != nil {
		return err
	}
	err = db.execForIDs(ctx, `UPDATE annotations SET deleted_task_id = task_id, task_id = NULL, stamps = NULL
		WHERE +task_id IS NOT NULL AND`, spared)
	if err != nil {
		return err
	}
	unwanted := slices.Concat(slices.Collect(maps.Values(homeless))...)
	err = db.execForIDs(ctx, `DELETE FROM annotations WHERE +task_id IS NULL AND`, unwanted)
	if err != nil {
		return err
	}
	err = db.inSteps(ctx, `DELETE FROM annotations WHERE id IN (
		SELECT id FROM annotations WHERE task_id = ? LIMIT 200)`, taskID)
	if err != nil {
		return err
	}
	return db.purgeReviews(ctx, workspaceID, taskID)
}

// takeShown removes from annotations the answers that one of the workspace's tasks has, and returns their ids.
func (w Workspace) takeShown(ctx context.Context, annotations map[answer][]int64) (shown []int64, err error) {
	tasks, err := all(ctx, w.db.read, value[int64],
		`SELECT id FROM tasks WHERE workspace_id = ? AND NOT deleted AND status != 'draft' ORDER BY id DESC`, w.ID)
	for _, id := range tasks {
		if err != nil || len(annotations) == 0 {
			break
		}
		err = w.eachAnswerAmong(ctx, id, annotations, func(a answer) {
			shown = append(shown, annotations[a]...)
			delete(annotations, a)
		})
		if errors.Is(err, eval.ErrNotFound) {
			err = nil // it has just been deleted too
		}
	}
	return shown, err
}

// eachAnswerAmong visits a task's answers to the inputs of some annotations.
func (w Workspace) eachAnswerAmong(ctx context.Context, taskID int64, annotations map[answer][]int64, visit func(answer)) error {
	results, err := w.TaskResults(ctx, taskID)
	if err != nil {
		return err
	}
	keys, err := results.RowKeys(ctx)
	if err != nil {
		return err
	}
	inputs := map[uint64]bool{}
	for a := range annotations {
		inputs[a.input] = true
	}
	var positions []int
	for position, key := range keys {
		if inputs[key.Input] {
			positions = append(positions, position)
		}
	}
	return results.eachOutput(ctx, positions, func(o taskOutput) { visit(answer{keys[o.position].Input, o.output}) })
}

// purgeReviews removes the turns of a deleted task's blind reviews, and the samples that nothing needs any more.
func (db *DB) purgeReviews(ctx context.Context, workspaceID, taskID int64) error {
	err := db.inSteps(ctx, `DELETE FROM turns WHERE (queue_id, item, user_id) IN (
		SELECT queue_id, item, user_id FROM turns JOIN queues ON id = queue_id WHERE task_id = ? LIMIT 500)`, taskID)
	if err != nil {
		return err
	}
	return db.inSteps(ctx, `DELETE FROM samples WHERE workspace_id = ?
		AND queue_id NOT IN (SELECT id FROM queues WHERE task_id != ?)
		AND queue_id NOT IN (SELECT queue_id FROM annotations WHERE task_id IS NULL)`, workspaceID, taskID)
}
