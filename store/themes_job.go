package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"assay/eval"
	"assay/eval/text"
)

// ThemesJob is the kind of job that makes the calls of an eval.ThemeSearch.
const ThemesJob = "themes"

// ThemeSearch returns a search of any workspace, for the job that works on it.
func (db *DB) ThemeSearch(ctx context.Context, id int64) (eval.ThemeSearch, error) {
	searches, err := db.themeSearches(ctx, `s.id = ?1`, `true`, id)
	if len(searches) == 0 {
		return eval.ThemeSearch{}, cmp.Or(err, eval.ErrNotFound)
	}
	return searches[0], err
}

// ThemeReply is what one call of a search gave, and what it cost.
type ThemeReply struct {
	// Themes is set by the call that names them. Rows has what a later call made of its rows.
	Themes eval.Themes
	Rows   []eval.ThemedRow
	Usage  eval.Usage
}

// SaveThemeReply stores a reply, which has been paid for, so it is never cut short. It returns all that the search has
// spent, and whether it is still wanted: not stopped, started afresh or discarded since it was read.
func (db *DB) SaveThemeReply(search eval.ThemeSearch, reply ThemeReply) (spent eval.Usage, wanted bool, err error) {
	ctx := context.Background()
	err = db.changeThemes(ctx, search.TaskID, func(tx *sql.Tx) error {
		stored, err := one(ctx, tx, scanThemeSearch, selectThemeSearches+`WHERE s.id = ?`, search.ID)
		if errors.Is(err, eval.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		if stored.Usage.Add(reply.Usage); reply.Themes != nil {
			stored.Themes = reply.Themes
		}
		spent, wanted = stored.Usage, stored.Status == eval.Running && stored.Starts == search.Starts
		for _, row := range reply.Rows {
			// A new start drops the rows that have no theme, which includes those of a call in flight.
			err := change(ctx, tx, `INSERT INTO themed_rows (search_id, position, repeat, given, error) VALUES (?, ?, ?, ?, ?)
				ON CONFLICT DO UPDATE SET given = excluded.given, error = excluded.error`,
				search.ID, row.Position, row.Repeat, row.Given, row.Error)
			if err != nil {
				return err
			}
		}
		return change(ctx, tx, `UPDATE theme_searches SET usage = ?, themes = ? WHERE id = ?`,
			asJSON{stored.Usage}, asJSON{stored.Themes}, search.ID)
	})
	return spent, wanted, err
}

// EndThemeSearch records how a search ended. It does nothing if it has been stopped or started again since it was read.
func (db *DB) EndThemeSearch(ctx context.Context, search eval.ThemeSearch, status eval.Status, cause text.Message) error {
	return db.changeThemes(ctx, search.TaskID, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE theme_searches SET status = ?, cause = ? WHERE id = ? AND starts = ? AND status = ?`,
			status, cause, search.ID, search.Starts, eval.Running)
		return err
	})
}
