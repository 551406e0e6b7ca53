package store

import (
	"context"
	"database/sql"
	"slices"

	"assay/eval"
)

// Trend returns the latest succeeded tasks, up to limit, that have a saved application as their baseline.
// They are in the order in which their outputs were made, so a re-score stands beside the task that it copied.
// It reads the means stored at each task's end and the digests of its inputs, and none of its results.
func (w Workspace) Trend(ctx context.Context, applicationID int64, limit int) ([]eval.TrendPoint, error) {
	var inputs []taskInputs
	trend, err := all(ctx, w.db.read, func(rows *sql.Rows, p *eval.TrendPoint) error {
		var key string
		err := rows.Scan(&p.TaskID, &p.Name, asTime{&p.OutputsAt}, &p.Rescore, &p.Reused, &p.Pinned, &p.EditionsBehind,
			asJSON{&p.Means}, asJSON{&p.Frozen}, &key)
		inputs = append(inputs, taskInputs{p.TaskID, key})
		return err
	}, `SELECT id, name, outputs_at, source_id IS NOT NULL,
			(SELECT ifnull(sum(outputs), 0) FROM reuses WHERE reuses.task_id = id), pinned, ? - scoring_edition, means, frozen, `+rowsKey+`
		FROM tasks JOIN task_specs ON task_id = id
		WHERE workspace_id = ? AND application_id = ? AND status = 'succeeded' AND means IS NOT NULL AND NOT deleted
		ORDER BY outputs_at DESC, id DESC LIMIT ?`, eval.ScoringEdition, w.ID, applicationID, limit)
	if err != nil {
		return nil, err
	}
	slices.Reverse(trend)
	slices.Reverse(inputs)
	counter := w.newInputCounter()
	for i := range trend {
		trend[i].SharedRows = slices.Repeat([]int{trend[i].Frozen.Rows}, i)
		for earlier := range i {
			if inputs[earlier].key == inputs[i].key {
				continue
			}
			if trend[i].SharedRows[earlier], err = counter.shared(ctx, inputs[i], inputs[earlier]); err != nil {
				return nil, err
			}
		}
	}
	return trend, nil
}

// TaskName is a task in a list to pick from.
type TaskName struct {
	ID   int64
	Name string
}

// ComparableTasks lists the finished tasks that have scores, newest first. If sharingWith is one of them, it keeps
// those that share an input with it.
func (w Workspace) ComparableTasks(ctx context.Context, sharingWith int64) ([]TaskName, error) {
	keys := map[int64]string{}
	tasks, err := all(ctx, w.db.read, func(rows *sql.Rows, t *TaskName) error {
		var key string
		err := rows.Scan(&t.ID, &t.Name, &key)
		keys[t.ID] = key
		return err
	}, `SELECT id, name, `+rowsKey+` FROM tasks JOIN task_specs ON task_id = id
		WHERE workspace_id = ? AND NOT deleted AND status IN ('succeeded', 'failed') AND done = total
			AND frozen ->> '$.primary' != ''
		ORDER BY id DESC`, w.ID)
	own, listed := keys[sharingWith]
	if err != nil || !listed {
		return tasks, err
	}
	var sharing []TaskName
	counter := w.newInputCounter()
	for _, task := range tasks {
		shared := 1
		if keys[task.ID] != own {
			if shared, err = counter.shared(ctx, taskInputs{sharingWith, own}, taskInputs{task.ID, keys[task.ID]}); err != nil {
				return nil, err
			}
		}
		if shared > 0 {
			sharing = append(sharing, task)
		}
	}
	return sharing, nil
}
