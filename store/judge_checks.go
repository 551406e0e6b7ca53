package store

import (
	"context"
	"database/sql"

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

// reviseForCheck raises a task's revision when a check starts or ends, since its report and its exports show checks.
func reviseForCheck(ctx context.Context, tx *sql.Tx, taskID int64, kind eval.TryKind) error {
	if kind != eval.TryPlanted {
		return nil
	}
	_, err := tx.ExecContext(ctx, `UPDATE tasks SET revision = revision + 1 WHERE id = ?`, taskID)
	return err
}
