package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
	"assay/eval/text"
)

const selectThemeSearches = `SELECT s.id, workspace_id, task_id, variant, s.model, s.cap, starts, s.usage, s.status, s.cause, themes
	FROM theme_searches AS s JOIN tasks ON tasks.id = task_id AND NOT deleted `

func scanThemeSearch(rows *sql.Rows, s *eval.ThemeSearch) error {
	return rows.Scan(&s.ID, &s.WorkspaceID, &s.TaskID, &s.Variant, asJSON{&s.Model}, asJSON{&s.Cap}, &s.Starts,
		asJSON{&s.Usage}, &s.Status, &s.Cause, asJSON{&s.Themes})
}

// themeSearches reads the searches that meet an SQL condition on ?1, with those of their rows that meet a second one.
// The rows are read first, so that none can hold the number of a theme that was named in between.
func (db *DB) themeSearches(ctx context.Context, ofSearch, ofRow string, args ...any) (eval.ThemeSearches, error) {
	bySearch := map[int64][]eval.ThemedRow{}
	err := each(ctx, db.read, func(rows *sql.Rows) error {
		var id int64
		var r eval.ThemedRow
		err := rows.Scan(&id, &r.Position, &r.Repeat, &r.Given, &r.Corrected, &r.Error)
		bySearch[id] = append(bySearch[id], r)
		return err
	}, `SELECT s.id, position, repeat, given, corrected, error FROM theme_searches AS s CROSS JOIN themed_rows ON search_id = s.id
		WHERE `+ofSearch+` AND `+ofRow+` ORDER BY s.id, position`, args...)
	if err != nil {
		return nil, err
	}
	searches, err := all(ctx, db.read, scanThemeSearch, selectThemeSearches+`WHERE `+ofSearch+` ORDER BY variant`, args[0])
	for i, search := range searches {
		searches[i].Rows = bySearch[search.ID]
	}
	return searches, err
}

// ThemeSearches returns the task's searches for themes.
func (r *Results) ThemeSearches(ctx context.Context) (eval.ThemeSearches, error) {
	return r.db.themeSearches(ctx, `task_id = ?1`, `true`, r.task.ID)
}

// ThemeSearchesAt is ThemeSearches with only the rows at a few positions.
func (r *Results) ThemeSearchesAt(ctx context.Context, positions ...int) (eval.ThemeSearches, error) {
	return r.db.themeSearches(ctx, `task_id = ?1`, `position IN (SELECT value FROM json_each(?2))`, r.task.ID, asJSON{positions})
}

// StartThemeSearch queues a search of some failing outputs. If the variant has had one, that goes on with the new
// model and cap: it keeps its themes and its rows, and asks again for those with an error.
func (r *Results) StartThemeSearch(ctx context.Context, variant int, model eval.Model, limit eval.Cap, outputs []eval.OutputKey) error {
	return r.changeThemes(ctx, func(tx *sql.Tx) error {
		id, err := one(ctx, tx, value[int64], `INSERT INTO theme_searches (task_id, variant, model, cap, status) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET model = excluded.model, cap = excluded.cap, status = excluded.status, cause = '', starts = starts + 1
			WHERE status != excluded.status RETURNING id`, r.task.ID, variant, asJSON{model}, asJSON{limit}, eval.Running)
		if errors.Is(err, eval.ErrNotFound) {
			return eval.Conflict(text.New("A model is already reading these failures. Wait for it, or stop it."))
		} else if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM themed_rows WHERE search_id = ? AND given = 0 AND corrected = 0`, id)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO themed_rows (search_id, position, repeat)
			SELECT ?, value ->> 'position', value ->> 'repeat' FROM json_each(?)`, id, asJSON{outputs})
		return errors.Join(err, addJob(ctx, tx, Job{Kind: ThemesJob, Subject: id, Size: len(outputs)}))
	})
}

// StopThemeSearch marks a variant's search as suspended if it is running.
func (r *Results) StopThemeSearch(ctx context.Context, variant int) error {
	return r.changeThemes(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE theme_searches SET status = ? WHERE task_id = ? AND variant = ? AND status = ?`,
			eval.Suspended, r.task.ID, variant, eval.Running)
		return err
	})
}

// DeleteThemeSearch discards a variant's themes, with people's corrections.
func (r *Results) DeleteThemeSearch(ctx context.Context, variant int) error {
	return r.changeThemes(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM theme_searches WHERE task_id = ? AND variant = ?`, r.task.ID, variant)
		return err
	})
}

// CorrectTheme puts a row under the theme with a name. The model's choice stays beside it.
func (r *Results) CorrectTheme(ctx context.Context, variant, position int, name string) error {
	return r.changeTheme(ctx, variant, name, func(tx *sql.Tx, search eval.ThemeSearch, n eval.ThemeNumber) error {
		err := change(ctx, tx, `UPDATE themed_rows SET corrected = iif(given = ?1, 0, ?1) WHERE search_id = ?2 AND position = ?3`,
			n, search.ID, position)
		if errors.Is(err, eval.ErrNotFound) {
			return eval.Invalid("position", "This row is not among the failures that were chosen to be read.")
		}
		return err
	})
}

// RenameTheme gives a theme another name. It keeps its rows.
func (r *Results) RenameTheme(ctx context.Context, variant int, from, to string) error {
	return r.changeTheme(ctx, variant, from, func(tx *sql.Tx, search eval.ThemeSearch, n eval.ThemeNumber) error {
		switch to = eval.ThemeName(to); {
		case n == eval.OtherTheme:
			return eval.Invalid("theme", "“%s” holds the rows that fit no theme, and cannot be renamed.", eval.OtherName)
		case to == "" || len([]rune(to)) > eval.MaxThemeName:
			return eval.Invalid("name", "Give the theme a name of at most %d characters.", eval.MaxThemeName)
		case search.Themes.Find(to) != n && search.Themes.Find(to) != eval.NoTheme:
			return eval.Invalid("name", "There is already a theme named “%s”.", to)
		}
		search.Themes[n-1].Name = to
		return change(ctx, tx, `UPDATE theme_searches SET themes = ? WHERE id = ?`, asJSON{search.Themes}, search.ID)
	})
}

// changeTheme finds a theme by its name inside the transaction, since someone else may be renaming it.
func (r *Results) changeTheme(ctx context.Context, variant int, name string, do func(*sql.Tx, eval.ThemeSearch, eval.ThemeNumber) error) error {
	return r.changeThemes(ctx, func(tx *sql.Tx) error {
		search, err := one(ctx, tx, scanThemeSearch, selectThemeSearches+`WHERE task_id = ? AND variant = ?`, r.task.ID, variant)
		if errors.Is(err, eval.ErrNotFound) || err == nil && search.Themes == nil {
			return eval.Conflict(text.New("These failures have no themes. Have a model find them first."))
		} else if err != nil {
			return err
		}
		n := search.Themes.Find(name)
		if n == eval.NoTheme {
			return eval.Invalid("theme", "There is no theme “%s”. Choose %s.", eval.Shorten(name, eval.MaxThemeName), text.Or(search.Themes.Names()))
		}
		return do(tx, search, n)
	})
}

func (r *Results) changeThemes(ctx context.Context, do func(*sql.Tx) error) error {
	return r.db.changeThemes(ctx, r.task.ID, do)
}

// changeThemes raises the task's revision with a change, since its report and its exports show themes.
func (db *DB) changeThemes(ctx context.Context, taskID int64, do func(*sql.Tx) error) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		if err := do(tx); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE tasks SET revision = revision + 1 WHERE id = ?`, taskID)
		return err
	})
}
