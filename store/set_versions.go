package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"assay/eval"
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

// rowRun is some rows that follow each other in a version: the first id, the id after the last, and what to add to
// each row's stored number. So a row that a newer file has further down is shared too.
type rowRun [3]int64

// SavedSet is a version of a set, with the name of the person who saved it, if that is known.
type SavedSet struct {
	eval.Set
	By string `json:"by,omitempty"`
}

// SetVersion returns one version of a set, under the set's present name.
func (w Workspace) SetVersion(ctx context.Context, id int64, version int) (eval.Set, error) {
	return one(ctx, w.db.read, scanSet, `SELECT details, id, name FROM sets JOIN set_versions ON set_id = id
		WHERE workspace_id = ? AND state = 'ready' AND id = ? AND version = ?`, w.ID, id, version)
}

// SetVersions returns a page of a set's versions, from set's own backwards.
func (w Workspace) SetVersions(ctx context.Context, set eval.Set, offset, limit int) ([]SavedSet, error) {
	return all(ctx, w.db.read, func(rows *sql.Rows, s *SavedSet) error {
		return rows.Scan(asJSON{&s.Set}, &s.ID, &s.Name, &s.By)
	}, `SELECT details, sets.id, sets.name, ifnull(users.name, '')
		FROM sets JOIN set_versions ON set_id = sets.id LEFT JOIN users ON users.id = user_id
		WHERE workspace_id = ? AND sets.id = ? AND version <= ? ORDER BY version DESC LIMIT ?`,
		w.ID, set.ID, set.Version-offset, limit)
}

func (w Workspace) insertVersion(ctx context.Context, tx *sql.Tx, set eval.Set, runs []rowRun) error {
	return change(ctx, tx, `INSERT INTO set_versions (set_id, version, user_id, details, row_ids)
		VALUES (?, ?, nullif(?, 0), ?, ?)`, set.ID, set.Version, w.edit.UserID, asJSON{set}, asJSON{runs})
}

// readRowList lists the rows of some versions of sets, end to end.
func readRowList(ctx context.Context, q querier, sets ...eval.TaskSet) (rowList, error) {
	var runs []rowRun
	for _, set := range sets {
		own, err := one(ctx, q, func(rows *sql.Rows, runs *[]rowRun) error { return rows.Scan(asJSON{runs}) },
			`SELECT row_ids FROM set_versions WHERE set_id = ? AND version = ?`, set.ID, set.Version)
		if err != nil {
			return rowList{}, err
		}
		runs = append(runs, own...)
	}
	return listRuns(runs), nil
}

func listRuns(runs []rowRun) rowList {
	ranges := make(idRanges, len(runs))
	for i, run := range runs {
		ranges[i] = [2]int64{run[0], run[1]}
	}
	list := newRowList(ranges)
	list.renumbered = slices.DeleteFunc(slices.Clone(runs), func(run rowRun) bool { return run[2] == 0 })
	slices.SortFunc(list.renumbered, func(a, b rowRun) int { return cmp.Compare(a[0], b[0]) })
	return list
}

// shift returns what to add to the stored number of one of the list's rows.
func (l rowList) shift(id int64) int {
	i, _ := slices.BinarySearchFunc(l.renumbered, id+1, func(run rowRun, end int64) int { return cmp.Compare(run[1], end) })
	if i == len(l.renumbered) || id < l.renumbered[i][0] {
		return 0
	}
	return int(l.renumbered[i][2])
}

// rangesOfSet returns the ranges of ids in which a set's versions can have stored rows. The last is that of the next
// version, which a crash may have left half written.
func (db *DB) rangesOfSet(ctx context.Context, id int64) (ranges idRanges, err error) {
	newest, err := one(ctx, db.read, value[int], `SELECT newest_version FROM sets WHERE id = ?`, id)
	for version := range newest + 2 {
		ranges.add(firstRowID(id, version), firstRowID(id+1, version))
	}
	return ranges, err
}
