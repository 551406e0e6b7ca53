package store

import (
	"context"
	"database/sql"
	"io"

	"assay/eval"
)

const selectSets = `SELECT details, id, name FROM sets JOIN set_versions ON set_id = id AND version = newest_version
	WHERE workspace_id = ? AND state = 'ready' `

func scanSet(rows *sql.Rows, s *eval.Set) error { return rows.Scan(asJSON{s}, &s.ID, &s.Name) }

// Sets lists the workspace's sets, newest first.
func (w Workspace) Sets(ctx context.Context) ([]eval.Set, error) {
	return all(ctx, w.db.read, scanSet, selectSets+`ORDER BY id DESC`, w.ID)
}

// SetsPage returns a page of the workspace's sets, newest first, and how many there are in all.
func (w Workspace) SetsPage(ctx context.Context, offset, limit int) ([]eval.Set, int, error) {
	count, err := one(ctx, w.db.read, value[int], `SELECT count(*) FROM sets WHERE workspace_id = ? AND state = 'ready'`, w.ID)
	if err != nil {
		return nil, 0, err
	}
	sets, err := all(ctx, w.db.read, scanSet, selectSets+`ORDER BY id DESC LIMIT ? OFFSET ?`, w.ID, limit, offset)
	return sets, count, err
}

// Set returns a set's newest version.
func (w Workspace) Set(ctx context.Context, id int64) (eval.Set, error) {
	return one(ctx, w.db.read, scanSet, selectSets+`AND id = ?`, w.ID, id)
}

// SetsNamed returns those of the named sets that exist.
func (w Workspace) SetsNamed(ctx context.Context, names []string) ([]eval.Set, error) {
	return all(ctx, w.db.read, scanSet, selectSets+`AND name IN (SELECT value FROM json_each(?))`, w.ID, asJSON{names})
}

// SetsOf returns the versions that a started task uses, even of sets that have since been deleted.
func (w Workspace) SetsOf(ctx context.Context, task eval.Task) ([]eval.Set, error) {
	return all(ctx, w.db.read, scanSet, `SELECT details, id, name FROM sets JOIN task_sets ON task_sets.set_id = id
		JOIN set_versions USING (set_id, version) WHERE workspace_id = ? AND task_id = ?`, w.ID, task.ID)
}

// SetWithHash returns the set that the same file, read the same way, has already given.
func (w Workspace) SetWithHash(ctx context.Context, hash string) (eval.Set, error) {
	return one(ctx, w.db.read, scanSet, selectSets+`AND hash = ?`, w.ID, hash)
}

// RetireSetHash keeps SetWithHash from finding a set, so that its file can give a new one.
func (w Workspace) RetireSetHash(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `UPDATE sets SET hash = 'retired ' || id WHERE workspace_id = ? AND id = ?`, w.ID, id)
}

// SetUses counts, by set ID, the tasks that have been started on each set.
func (w Workspace) SetUses(ctx context.Context) (map[int64]int, error) {
	uses := map[int64]int{}
	return uses, each(ctx, w.db.read, func(rows *sql.Rows) error {
		var id int64
		var count int
		err := rows.Scan(&id, &count)
		uses[id] = count
		return err
	}, `SELECT set_id, count(*) FROM task_sets JOIN tasks ON id = task_id
		WHERE workspace_id = ? AND NOT deleted GROUP BY set_id`, w.ID)
}

// SetDrafts returns, by set name, the drafts that could not start without that set. Each has only its ID and name.
func (w Workspace) SetDrafts(ctx context.Context) (map[string][]eval.Task, error) {
	drafts := map[string][]eval.Task{}
	return drafts, each(ctx, w.db.read, func(rows *sql.Rows) error {
		var set string
		var draft eval.Task
		err := rows.Scan(&set, &draft.ID, &draft.Name)
		drafts[set] = append(drafts[set], draft)
		return err
	}, `SELECT named.value, tasks.id, name FROM tasks JOIN task_specs ON task_id = tasks.id, json_each(spec, '$.sets') AS named
		WHERE workspace_id = ? AND NOT deleted AND status = 'draft' AND source_id IS NULL AND named.type = 'text'
		ORDER BY tasks.id DESC`, w.ID)
}

// SetRows returns up to limit of a set's rows, from the one at index offset. Unless limit is 1, they are for a list,
// and long cells are cut.
func (w Workspace) SetRows(ctx context.Context, set eval.Set, offset, limit int) ([]eval.Row, error) {
	rows, err := w.OpenSet(ctx, set)
	if err != nil {
		return nil, err
	}
	var list []eval.Row
	for row, err := range rows.Between(ctx, max(offset, 0), max(offset, 0)+limit) {
		if err != nil {
			return nil, err
		}
		if limit > 1 {
			row.Shorten(excerptLength)
		}
		list = append(list, row)
	}
	return list, nil
}

func padded(cells []string, width int) []string {
	return append(cells, make([]string, max(width-len(cells), 0))...)
}

// WriteSetFile writes the file that a set was read from, byte for byte.
func (w Workspace) WriteSetFile(ctx context.Context, set eval.Set, out io.Writer) error {
	// A query for each piece, so that a slow download holds no connection.
	for id, written := set.ID*idsPerSet, int64(0); written < set.Size; id++ {
		piece, err := one(ctx, w.db.read, value[[]byte], `SELECT data FROM file_pieces WHERE id = ?`, id)
		if err != nil {
			return err
		}
		if _, err := out.Write(piece); err != nil {
			return err
		}
		written += int64(len(piece))
	}
	return nil
}

// DeleteSet hides a set at once. Purge removes its rows when no task uses them.
func (w Workspace) DeleteSet(ctx context.Context, id int64) error {
	return change(ctx, w.db.write,
		`UPDATE sets SET state = 'deleted' WHERE workspace_id = ? AND id = ? AND state = 'ready'`, w.ID, id)
}
