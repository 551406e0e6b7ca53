package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// The widths of the ranges of ids in rows. Within a version's, each set has a range for the rows that the version adds.
const (
	idsPerSet        = 1_000_000
	idsPerSetVersion = 100_000_000_000_000
	// maxSetVersion keeps the ids within 63 bits.
	maxSetVersion = 90_000
)

func firstRowID(setID int64, version int) int64 {
	return int64(version)*idsPerSetVersion + setID*idsPerSet
}

// VersionRow is a row of a set's next version.
type VersionRow struct {
	// Kept is the row's index in the version that was edited. It counts only where Cells is nil.
	Kept   int
	Number int
	Cells  []string
}

// SetVersion returns one version of a set.
func (w Workspace) SetVersion(ctx context.Context, id int64, version int) (eval.Set, error) {
	return one(ctx, w.db.read, scanSet, `SELECT details, id, name FROM sets JOIN set_versions ON set_id = id
		WHERE workspace_id = ? AND state = 'ready' AND id = ? AND version = ?`, w.ID, id, version)
}

// SaveSetVersion stores and returns the version that follows set. It takes its columns, roles and remarks from set,
// and stores only the rows that are not kept. If set is not the newest version, the error is ErrStale.
func (w Workspace) SaveSetVersion(ctx context.Context, set eval.Set, rows []VersionRow) (eval.Set, error) {
	if len(rows) > eval.MaxSetRows {
		return set, eval.Invalid("rows", "A set can have at most %d rows.", text.Count(eval.MaxSetRows))
	}
	if set.Version >= maxSetVersion {
		return set, eval.Conflict(text.New("This set has as many versions as it can hold. Download it, and upload it as a new set."))
	}
	if _, err := w.Set(ctx, set.ID); err != nil {
		return set, err
	}
	earlier, err := readRowList(ctx, w.db.read, eval.TaskSet{ID: set.ID, Version: set.Version})
	if err != nil {
		return set, err
	}
	set.Version, set.Rows, set.CreatedAt = set.Version+1, len(rows), time.Now()
	return set, w.db.transact(ctx, func(tx *sql.Tx) error {
		// The file that the set was read from does not give this version, so an upload of it must not find the set.
		err := change(ctx, tx, `UPDATE sets SET newest_version = ?2, hash = 'retired ' || id
			WHERE id = ?1 AND state = 'ready' AND newest_version = ?2 - 1`, set.ID, set.Version)
		if errors.Is(err, eval.ErrNotFound) {
			return ErrStale
		} else if err != nil {
			return err
		}
		ids, err := insertVersionRows(tx, firstRowID(set.ID, set.Version), rows, earlier)
		if err != nil {
			return err
		}
		return w.insertVersion(ctx, tx, set, ids)
	})
}

// insertVersionRows stores the rows that are not kept, under ids from next on, and returns the ids of all.
func insertVersionRows(tx *sql.Tx, next int64, rows []VersionRow, earlier rowList) (idRanges, error) {
	ids := idRanges{}
	for _, row := range rows {
		id := next
		if row.Cells != nil {
			if _, err := tx.Exec(insertRow, id, row.Number, asJSON{row.Cells}); err != nil {
				return nil, err
			}
			next++
		} else if id = earlier.id(row.Kept); row.Kept < 0 || id < 0 {
			return nil, eval.ErrNotFound
		}
		ids.add(id, id+1)
	}
	return ids, nil
}

func (w Workspace) insertVersion(ctx context.Context, tx *sql.Tx, set eval.Set, ids idRanges) error {
	return change(ctx, tx, `INSERT INTO set_versions (set_id, version, user_id, details, row_ids)
		VALUES (?, ?, nullif(?, 0), ?, ?)`, set.ID, set.Version, w.edit.UserID, asJSON{set}, asJSON{ids})
}

// readRowList lists the rows of some versions of sets, end to end.
func readRowList(ctx context.Context, q querier, sets ...eval.TaskSet) (rowList, error) {
	var ranges idRanges
	for _, set := range sets {
		own, err := one(ctx, q, func(rows *sql.Rows, ids *idRanges) error { return rows.Scan(asJSON{ids}) },
			`SELECT row_ids FROM set_versions WHERE set_id = ? AND version = ?`, set.ID, set.Version)
		if err != nil {
			return rowList{}, err
		}
		ranges = append(ranges, own...)
	}
	return newRowList(ranges), nil
}

// rangesOfSet returns the ranges of ids in which a set's versions can have stored rows.
func (db *DB) rangesOfSet(ctx context.Context, id int64) (ranges idRanges, err error) {
	newest, err := one(ctx, db.read, value[int], `SELECT newest_version FROM sets WHERE id = ?`, id)
	for version := range newest + 1 {
		ranges.add(firstRowID(id, version), firstRowID(id+1, version))
	}
	return ranges, err
}
