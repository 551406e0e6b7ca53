package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
)

// selectReused gives a task's eval.Task.Reused.
const selectReused = `json_array(` + reusedOf + `0)), ` + reusedOf + `1)))`

const reusedOf = `json((SELECT json_object('task', earlier_name, 'outputs', outputs, 'verdicts', verdicts)
	FROM reuses WHERE task_id = id AND origin = `

// recordReuse notes the earlier tasks that a starting one takes results from. Purge spares them until it has.
func (w Workspace) recordReuse(ctx context.Context, tx *sql.Tx, id, sourceID int64, frozen *eval.Frozen) error {
	origins := [eval.Origins]*eval.Earlier{eval.FromReused: frozen.Reuses, eval.FromAgainst: frozen.Against}
	if sourceID != 0 {
		origins[eval.FromReused] = &eval.Earlier{TaskID: sourceID}
	}
	for origin, earlier := range origins {
		if earlier == nil {
			continue
		}
		err := change(ctx, tx, `INSERT INTO reuses (task_id, origin, earlier_id, earlier_name, outputs_at)
			SELECT ?, ?, id, name, outputs_at FROM tasks WHERE workspace_id = ? AND id = ? AND (NOT deleted OR imported)`,
			id, origin, w.ID, earlier.TaskID)
		if errors.Is(err, eval.ErrNotFound) {
			return eval.Invalid("", "The earlier task “%s” has been deleted.", earlier.Name)
		}
		if err != nil {
			return err
		}
	}
	return change(ctx, tx, `UPDATE tasks SET scoring_edition = ?, copying = id IN (SELECT task_id FROM reuses) WHERE id = ?`,
		eval.ScoringEdition, id)
}

func (s *saveRequest) countReused(origin eval.ReuseOrigin, reused eval.Reused) {
	if reused != (eval.Reused{}) {
		s.add(addReused, reused.Outputs, reused.Verdicts, s.taskID, int(origin))
	}
}

// Reusable is the results of an earlier task, as a later one takes them over.
type Reusable struct {
	*Results
	// Outdated says that an earlier edition of Assay's scorers gave its verdicts.
	Outdated bool
}

// Reusable opens a task's results for a later task, even if it has been deleted and only waits to be purged.
func (w Workspace) Reusable(ctx context.Context, id int64) (Reusable, error) {
	task, err := one(ctx, w.db.read, scanTask, selectEveryTask+`WHERE workspace_id = ? AND id = ?`, w.ID, id)
	if err != nil {
		return Reusable{}, err
	}
	results, err := w.Results(ctx, task)
	return Reusable{results, task.EditionsBehind != 0}, err
}

// EarlierIDs returns, by origin, the task that this one takes results from, or 0.
func (r *Results) EarlierIDs(ctx context.Context) (ids [eval.Origins]int64, err error) {
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		var origin, id int64
		err := rows.Scan(&origin, &id)
		ids[origin] = id
		return err
	}, `SELECT origin, earlier_id FROM reuses WHERE task_id = ?`, r.task.ID)
	return ids, err
}

// InRepeat returns the results of one repeat, for the methods that read by position.
func (r Reusable) InRepeat(repeat int) Reusable { return Reusable{r.ofRepeat(repeat), r.Outdated} }

// Measures is Results.Measures for a task that may have been deleted.
func (r Reusable) Measures(ctx context.Context) (eval.Measures, error) {
	measures, err := r.Results.Measures(ctx)
	if errors.Is(err, eval.ErrNotFound) {
		const unknownRevision = 1<<63 - 1
		return r.readMeasures(ctx, unknownRevision)
	}
	return measures, err
}

// SpendingBehind returns, by variant, what a task has cost together with the tasks whose results it took over.
// It tells what one call takes, even if the task itself made none.
func (r Reusable) SpendingBehind(ctx context.Context) ([]eval.Spending, error) {
	spending := make([]eval.Spending, eval.MaxVariants+1)
	return spending, each(ctx, r.db.read, func(rows *sql.Rows) error {
		var variant int
		var judge bool
		var u eval.Usage
		err := rows.Scan(&variant, &judge, &u.Calls, &u.InputTokens, &u.OutputTokens, &u.Uncounted)
		if judge {
			spending[variant].Judge = u
		} else {
			spending[variant].App = u
		}
		return err
	}, `WITH RECURSIVE behind (id) AS (SELECT ? UNION SELECT earlier_id FROM reuses JOIN behind ON task_id = id)
		SELECT variant, judge, sum(calls), sum(input_tokens), sum(output_tokens), sum(uncounted)
		FROM spending JOIN behind ON task_id = id GROUP BY variant, judge`, r.task.ID)
}
