package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// SQLite overwrites what is deleted with zeros, since the writer has secure_delete on. That leaves three things to do:
// the file keeps its size, pages may keep stray copies of rows, and the write-ahead log holds earlier states of pages.

// ErrLogInUse means that a long read, such as a backup, keeps the write-ahead log from being emptied for now.
var ErrLogInUse = errors.New("the write-ahead log is being read")

// shrinkStep gives back 1 MB at a time.
const shrinkStep = `PRAGMA incremental_vacuum(64)`

// Shrink gives the space of deleted data back to the system and empties the write-ahead log, in steps too short to
// hold up other writes. After it, what was deleted is in none of the database's files.
func (db *DB) Shrink(ctx context.Context) error {
	if err := db.dropFreePages(ctx); err != nil {
		return fmt.Errorf("free the space of deleted data: %w", err)
	}
	if err := db.scrub(ctx); err != nil {
		return fmt.Errorf("overwrite deleted data: %w", err)
	}
	return db.emptyLog(ctx)
}

func (db *DB) dropFreePages(ctx context.Context) error {
	for {
		began, freed := time.Now(), 0
		// The statement frees one page for each row that is read.
		if err := each(ctx, db.write, func(*sql.Rows) error { freed++; return nil }, shrinkStep); err != nil || freed == 0 {
			return err
		}
		pauseForOtherWrites(began)
	}
}

// emptyLog waits only briefly for readers, because every write waits with it.
func (db *DB) emptyLog(ctx context.Context) error {
	conn, err := db.write.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx = context.WithoutCancel(ctx) // the connection must get its usual timeout back
	if _, err := conn.ExecContext(ctx, `PRAGMA busy_timeout = 20`); err != nil {
		return err
	}
	var busy, frames, folded int
	err = conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &folded)
	if busy != 0 {
		err = ErrLogInUse
	}
	_, resetErr := conn.ExecContext(ctx, `PRAGMA busy_timeout = `+busyMilliseconds)
	return errors.Join(err, resetErr)
}

// makeShrinkable rewrites a database whose file cannot shrink, which also drops whatever was deleted from it before.
// Nothing else can write meanwhile, so it is a part of creating or upgrading the database.
func (db *DB) makeShrinkable(ctx context.Context) error {
	const incremental = 2
	if mode, err := one(ctx, db.write, value[int], `PRAGMA auto_vacuum`); err != nil || mode == incremental {
		return err
	}
	_, err := db.write.ExecContext(ctx, `PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
