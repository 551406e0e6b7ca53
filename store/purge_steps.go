package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"assay/eval"
)

// purgeRange deletes the rows of a table whose ids are in a range.
func (db *DB) purgeRange(ctx context.Context, table string, first, width int64) error {
	return db.purgeRows(ctx, table, `id >= ? AND id < ?`, first, first+width)
}

// purgeRows deletes the rows of a table that meet a condition. Deleting a row overwrites all of it, so each step is
// bounded in bytes as well as in rows. A table that does not exist has no rows.
func (db *DB) purgeRows(ctx context.Context, table, condition string, args ...any) error {
	// octet_length does not read the value.
	size, err := one(ctx, db.read, value[sql.NullString],
		`SELECT group_concat('ifnull(octet_length("' || name || '"), 0)', ' + ') FROM pragma_table_info(?)`, table)
	if err != nil || !size.Valid {
		return err
	}
	return db.inSteps(ctx, `DELETE FROM `+table+` WHERE id IN (
		SELECT id FROM (SELECT id, sum(bytes) OVER (ROWS UNBOUNDED PRECEDING) - bytes AS before FROM (
			SELECT id, `+size.String+` AS bytes FROM `+table+` WHERE `+condition+` LIMIT 500
		)) WHERE before < ?)`, append(args, batchBytes)...)
}

// inSteps repeats a statement until it affects no row.
func (db *DB) inSteps(ctx context.Context, query string, args ...any) error {
	for {
		began := time.Now()
		err := change(ctx, db.write, query, args...)
		if errors.Is(err, eval.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		pauseForOtherWrites(began)
	}
}

// pauseForOtherWrites sleeps for as long as a step has held the write connection, up to 20 ms.
func pauseForOtherWrites(began time.Time) { time.Sleep(min(time.Since(began), 20*time.Millisecond)) }

// execForIDs runs a statement, which ends where a condition can follow, on the rows with these ids, a few at a time.
func (db *DB) execForIDs(ctx context.Context, statement string, ids []int64) error {
	for step := range slices.Chunk(ids, 200) {
		if err := db.inSteps(ctx, statement+` id IN (SELECT value FROM json_each(?))`, asJSON{step}); err != nil {
			return err
		}
	}
	return nil
}
