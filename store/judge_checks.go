package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
)

// JudgeChecks returns the newest check of each of the task's judges that has had one.
func (r *Results) JudgeChecks(ctx context.Context) ([]eval.JudgeCheck, error) {
	tries, err := all(ctx, r.db.read, scanTry, selectTries+`WHERE task_id = ? AND kind = ? ORDER BY t.id`, r.task.ID, eval.TryPlanted)
	if err != nil {
		return nil, err
	}
	var checks []eval.JudgeCheck
	for _, try := range tries {
		// A task that is retried can take up a change to its judge, of which an earlier check says nothing.
		if try.Fingerprint != r.task.Frozen.ScorerFingerprint(try.Scorer.Name) {
			continue
		}
		verdicts, err := r.TriedVerdicts(ctx, try.Fingerprint)
		if err != nil {
			return nil, err
		}
		checks = append(checks, eval.JudgeCheck{JudgeTry: try, Verdicts: verdicts})
	}
	return checks, nil
}

// SpentWithChecks returns what the task and all the checks of its judges have spent.
func (r *Results) SpentWithChecks(ctx context.Context) (eval.Usage, error) {
	spent := r.task.Usage
	err := each(ctx, r.db.read, func(rows *sql.Rows) error {
		var usage eval.Usage
		err := rows.Scan(asJSON{&usage})
		spent.Add(usage)
		return err
	}, `SELECT usage FROM judge_tries WHERE task_id = ? AND kind = ?`, r.task.ID, eval.TryPlanted)
	return spent, err
}

// ReusableCheck returns the newest check of the judge with a fingerprint, among the tasks that this one reuses or
// scores again, however indirectly. It is zero if there is none.
func (r *Results) ReusableCheck(ctx context.Context, fingerprint string) (eval.JudgeCheck, error) {
	return r.db.findCheck(ctx, `WITH RECURSIVE behind (id) AS (
			SELECT ?1 UNION SELECT earlier_id FROM reuses JOIN behind ON task_id = id WHERE origin = ?2) `+
		selectTries+`WHERE task_id IN behind AND task_id != ?1 AND kind = ?3 AND fingerprint = ?4 AND scoring_edition = ?5
		ORDER BY task_id DESC LIMIT 1`, r.task.ID, int(eval.FromReused), eval.TryPlanted, fingerprint, eval.ScoringEdition)
}

// EarlierCheck returns the newest finished check of a metric's judge in the workspace's earlier tasks.
// It is zero if there is none.
func (r *Results) EarlierCheck(ctx context.Context, metric eval.Metric) (eval.JudgeCheck, error) {
	return r.db.findCheck(ctx, selectTries+`WHERE workspace_id = ? AND task_id < ? AND kind = ? AND t.status = ?
		AND metric = ? AND fingerprint = ? AND scoring_edition = ? ORDER BY t.created_at DESC LIMIT 1`,
		r.task.WorkspaceID, r.task.ID, eval.TryPlanted, eval.Succeeded,
		metric.Name, r.frozen.ScorerFingerprint(metric.Scorer), eval.ScoringEdition-r.task.EditionsBehind)
}

func (db *DB) findCheck(ctx context.Context, query string, args ...any) (check eval.JudgeCheck, err error) {
	check.JudgeTry, err = one(ctx, db.read, scanTry, query, args...)
	if errors.Is(err, eval.ErrNotFound) {
		return eval.JudgeCheck{}, nil
	} else if err != nil {
		return check, err
	}
	check.Verdicts, err = db.triedVerdicts(ctx, check.TaskID, check.Fingerprint)
	return check, err
}

// reviseForCheck raises a task's revision when a check starts or ends, since its report and its exports show checks.
func reviseForCheck(ctx context.Context, tx *sql.Tx, taskID int64, kind eval.TryKind) error {
	if kind != eval.TryPlanted {
		return nil
	}
	_, err := tx.ExecContext(ctx, `UPDATE tasks SET revision = revision + 1 WHERE id = ?`, taskID)
	return err
}
