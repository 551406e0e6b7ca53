package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// VersionWriter stores a set's next version, row by row in order. Nobody sees it before Finish.
// A set has one at a time.
type VersionWriter struct {
	// Base is the newest version.
	Base *SetReader
	// Written is how many bytes of text the new rows have.
	Written int

	rows   SetWriter
	runs   []rowRun
	nextID int64
	count  int
	unlock func()
}

// NextVersion waits for any other edit of the set, and starts its next version. The caller must Close it.
func (w Workspace) NextVersion(ctx context.Context, id int64) (_ *VersionWriter, err error) {
	if _, err := w.Set(ctx, id); err != nil {
		return nil, err
	}
	stored, _ := w.db.editingSets.LoadOrStore(id, make(chan struct{}, 1))
	lock := stored.(chan struct{})
	select {
	case lock <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	v := &VersionWriter{runs: []rowRun{}, unlock: func() { <-lock }}
	if err := v.start(ctx, w, id); err != nil {
		v.unlock()
		return nil, err
	}
	return v, nil
}

func (v *VersionWriter) start(ctx context.Context, w Workspace, id int64) error {
	set, err := w.Set(ctx, id)
	if err != nil {
		return err
	}
	if set.Version >= maxSetVersion {
		return eval.Conflict(text.New("This set has as many versions as it can hold. Download it, and upload it as a new set."))
	}
	if v.Base, err = w.OpenSet(ctx, set); err != nil {
		return err
	}
	v.nextID = firstRowID(id, set.Version+1)
	v.rows.w, v.rows.id, v.rows.version = w, id, set.Version+1
	return v.discardRows(ctx) // those that a crash has left
}

func (v *VersionWriter) discardRows(ctx context.Context) error {
	return v.rows.w.db.purgeRange(ctx, "rows", firstRowID(v.rows.id, v.rows.version), idsPerSet)
}

// Keep appends the rows that a version of the set has from the index first up to end, without copying them.
// shift is added to their numbers.
func (v *VersionWriter) Keep(from *SetReader, first, end, shift int) {
	for first < end {
		id, count := from.list.run(first)
		count = min(count, end-first)
		v.addRun(rowRun{id, id + int64(count), int64(from.list.shift(id) + shift)})
		first += count
	}
}

// Add appends a new row.
func (v *VersionWriter) Add(ctx context.Context, row eval.Row) error {
	v.addRun(rowRun{v.nextID, v.nextID + 1})
	v.nextID, v.Written = v.nextID+1, v.Written+eval.Line{Row: row}.Size()
	return v.rows.AddRow(ctx, row.Number, row.Cells)
}

func (v *VersionWriter) addRun(run rowRun) {
	v.count += int(run[1] - run[0])
	if last := len(v.runs) - 1; last >= 0 && v.runs[last][1] == run[0] && v.runs[last][2] == run[2] {
		v.runs[last][1] = run[1]
	} else {
		v.runs = append(v.runs, run)
	}
}

// Read returns a reader of the rows that have been appended, under set's columns and roles. Call it before Finish.
func (v *VersionWriter) Read(ctx context.Context, set eval.Set) (*SetReader, error) {
	db := v.rows.w.db
	err := v.rows.storing.Wait()
	if err == nil && len(v.rows.pending) > 0 {
		err = db.transact(ctx, func(tx *sql.Tx) error { return v.rows.insert(ctx, tx, v.rows.pending) })
	}
	v.rows.pending, set.Rows = nil, v.count
	return &SetReader{Set: set, db: db, header: set.ChosenHeader(), list: listRuns(v.runs)}, err
}

// Finish makes the version the set's newest, with set's name, columns, roles and remarks.
func (v *VersionWriter) Finish(ctx context.Context, set eval.Set) (eval.Set, error) {
	w := v.rows.w
	set.ID, set.Version, set.Rows, set.CreatedAt = v.rows.id, v.rows.version, v.count, time.Now()
	err := w.db.transact(ctx, func(tx *sql.Tx) error {
		// The file that the set was read from does not give this version, so an upload of it must not find the set.
		err := change(ctx, tx, `UPDATE sets SET newest_version = ?2, name = ?3, hash = 'retired ' || id
			WHERE id = ?1 AND state = 'ready' AND newest_version = ?2 - 1`, set.ID, set.Version, set.Name)
		if err != nil {
			return nameTaken(err, text.New("set"), set.Name)
		}
		if err := w.followRename(ctx, tx, eval.Rename{Of: eval.RenameSet, From: v.Base.Name, To: set.Name}); err != nil {
			return err
		}
		return w.insertVersion(ctx, tx, set, v.runs)
	})
	return set, err
}

// Close lets the next edit begin. It removes the rows of a version that was not finished.
func (v *VersionWriter) Close(ctx context.Context) {
	defer v.unlock()
	_ = v.rows.storing.Wait() // a row stored after the removal would stay
	ctx = context.WithoutCancel(ctx)
	// The table is asked, because a commit can succeed and still report that ctx has ended.
	_, err := one(ctx, v.rows.w.db.read, value[int], `SELECT version FROM set_versions WHERE set_id = ? AND version = ?`,
		v.rows.id, v.rows.version)
	if errors.Is(err, eval.ErrNotFound) {
		_ = v.discardRows(ctx) // what stays goes with the next edit, or with the set
	}
}
