package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
)

// TriedVerdicts returns what the judge with a fingerprint has made of the task's outputs in its tries.
func (r *Results) TriedVerdicts(ctx context.Context, fingerprint string) (map[eval.OutputKey]eval.Verdict, error) {
	return r.db.triedVerdicts(ctx, r.task.ID, fingerprint)
}

func (db *DB) triedVerdicts(ctx context.Context, taskID int64, fingerprint string) (map[eval.OutputKey]eval.Verdict, error) {
	verdicts := map[eval.OutputKey]eval.Verdict{}
	return verdicts, each(ctx, db.read, func(rows *sql.Rows) error {
		var key eval.OutputKey
		var verdict eval.Verdict
		err := rows.Scan(&key.Position, &key.Variant, &key.Repeat, &key.Copy, asJSON{&verdict})
		verdicts[key] = verdict
		return err
	}, `SELECT position, variant, repeat, copy, verdict FROM tried_verdicts WHERE task_id = ? AND fingerprint = ?`,
		taskID, fingerprint)
}

const putTriedVerdict = `INSERT OR REPLACE INTO tried_verdicts VALUES (?, ?, ?, ?, ?, ?, ?)`

// TakeTriedVerdicts stores verdicts that the judge with a fingerprint gave in an earlier task, at no cost to this one.
func (r *Results) TakeTriedVerdicts(ctx context.Context, fingerprint string, verdicts map[eval.OutputKey]eval.Verdict) error {
	return r.db.transact(ctx, func(tx *sql.Tx) error {
		for key, verdict := range verdicts {
			err := change(ctx, tx, putTriedVerdict, r.task.ID, fingerprint, key.Position, key.Variant, key.Repeat, key.Copy, asJSON{verdict})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// clearTriedErrors keeps the steps of a failed verdict, so that asking again pays only for the call that failed.
func clearTriedErrors(ctx context.Context, tx *sql.Tx, taskID int64, t eval.JudgeTry) error {
	_, err := tx.ExecContext(ctx, `UPDATE tried_verdicts SET verdict = json_remove(verdict, '$.error')
		WHERE task_id = ? AND fingerprint = ? AND verdict -> 'error' IS NOT NULL AND (position, variant, repeat, copy) IN (
			SELECT value ->> 'position', value ->> 'variant', value ->> 'repeat', ifnull(value ->> 'copy', 0)
			FROM json_each(?))`,
		taskID, t.Fingerprint, asJSON{t.Outputs})
	return err
}

// SaveTriedVerdict stores a try's verdict on an output, with what it cost. It reports whether the try is to go on.
func (db *DB) SaveTriedVerdict(t eval.JudgeTry, key eval.OutputKey, verdict eval.Verdict, spent eval.Usage) (bool, error) {
	return db.saveInTry(t.ID, spent, putTriedVerdict,
		t.TaskID, t.Fingerprint, key.Position, key.Variant, key.Repeat, key.Copy, asJSON{verdict})
}

// SaveProposal stores the prompt that a try has proposed, or "", with what it cost.
func (db *DB) SaveProposal(t eval.JudgeTry, prompt string, spent eval.Usage) error {
	_, err := db.saveInTry(t.ID, spent, `UPDATE judge_tries SET proposed = ? WHERE id = ?`, prompt, t.ID)
	return err
}

// saveInTry runs a statement and charges a try for it. It is not cut short, since the calls have been paid for.
func (db *DB) saveInTry(id int64, spent eval.Usage, statement string, args ...any) (running bool, err error) {
	ctx := context.Background()
	err = db.transact(ctx, func(tx *sql.Tx) error {
		usage, err := one(ctx, tx, func(rows *sql.Rows, u *eval.Usage) error { return rows.Scan(asJSON{u}, &running) },
			`SELECT t.usage, t.status = ? FROM judge_tries AS t JOIN tasks ON tasks.id = task_id AND NOT deleted WHERE t.id = ?`,
			eval.Running, id)
		if err != nil {
			return err
		}
		usage.Add(spent)
		if err := change(ctx, tx, `UPDATE judge_tries SET usage = ? WHERE id = ?`, asJSON{usage}, id); err != nil {
			return err
		}
		return change(ctx, tx, statement, args...)
	})
	if errors.Is(err, eval.ErrNotFound) {
		return false, nil // the task has been deleted
	}
	return running, err
}
