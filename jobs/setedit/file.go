package setedit

import (
	"cmp"
	"context"
	"slices"

	"assay/eval"
	"assay/eval/sheet"
	"assay/store"
)

// File is a file whose rows are to follow a set's, or to replace them.
type File struct {
	// Name is the user's name for the file.
	Path, Name string
	Options    sheet.Options
	Replace    bool
}

// FileChange is what a file does to a set.
type FileChange struct {
	// Set is the set as it would be, or as it is after the save.
	Set    eval.Set
	Counts *eval.SetChange
	// Stats is what reading the file has shown, and Options how it was read.
	Stats   sheet.Stats
	Options sheet.Options
	// These have the first few rows of each kind.
	Added, Removed []eval.Row
	Changed        []ChangedRow
}

// ChangedRow is a row of the set and the row of the file that has its input, both under the new columns.
type ChangedRow struct{ Before, After eval.Row }

// Preview says what a file would do to a version of a set. Options is set even beside an error.
func Preview(ctx context.Context, w store.Workspace, set eval.Set, file File) (FileChange, error) {
	base, err := w.OpenSet(ctx, set)
	if err != nil {
		return FileChange{}, err
	}
	m := &merge{File: file, base: base}
	defer m.close()
	err = m.plan(ctx)
	return m.result, err
}

// ApplyFile saves what Preview shows as the set's next version, all or nothing. seen is as Edit.Version.
func ApplyFile(ctx context.Context, w store.Workspace, id int64, seen *int, file File) (FileChange, error) {
	v, err := begin(ctx, w, id, seen)
	if err != nil {
		return FileChange{}, err
	}
	defer v.Close(ctx)
	m := &merge{File: file, base: v.Base}
	defer m.close()
	if err := m.plan(ctx); err != nil {
		return m.result, err
	}
	if err := m.write(ctx, v); err != nil {
		return m.result, err
	}
	m.result.Set, err = commit(ctx, v, m.result.Set, nil)
	return m.result, err
}

// merge is one file on its way into a set.
type merge struct {
	File
	base   *store.SetReader
	table  *sheet.Table
	result FileChange
	// slots has the set's column for each of the file's.
	slots []int
	// shared has, for each row of a replacing file, the set's row that need not be stored again.
	shared []sharedRow
}

func (m *merge) close() {
	if m.table != nil {
		_ = m.table.Close() // it was only read
	}
}

// open reads the file with the set's own columns in their roles, wherever it has them and the user chose no other.
func (m *merge) open() (err error) {
	options := m.Options
	options.ReferenceList = cmp.Or(options.ReferenceList, m.base.ReferenceList)
	options.Roles = options.Roles.Or(m.base.ChosenRoles())
	for {
		m.result.Options = options
		m.table, err = sheet.Open(m.Path, m.Name, options)
		problems := eval.ProblemsIn(err)
		for role, key := range eval.RoleKeys {
			if problems.Has("columns." + key) {
				*options.Roles.Slots()[role] = m.nextName(role, options.Roles.Names()[role])
			}
		}
		if options == m.result.Options {
			return err
		}
	}
}

// nextName returns the header to try for a role after one that the file lacks: a former name of the set's column, or
// at last the user's choice, if any.
func (m *merge) nextName(role int, tried string) string {
	names, chosen := m.base.FormerNames.Of(m.base.ChosenRoles().Names()[role]), m.Options.Roles.Names()[role]
	if i := slices.Index(names, tried); chosen == "" && i >= 0 && i+1 < len(names) {
		return names[i+1]
	}
	return chosen
}

func (m *merge) plan(ctx context.Context) (err error) {
	if err := cmp.Or(m.Options.ReferenceList.Check(), m.open()); err != nil {
		return err
	}
	// Columns can appear on the way, so the file is read through before any row is matched.
	if m.result.Stats, err = m.table.Read(ctx, func(int, []string) error { return nil }); err != nil {
		return err
	}
	if err := m.matchColumns(); err != nil {
		return err
	}
	if m.Replace {
		return m.compare(ctx)
	}
	set := &m.result.Set
	set.Change.Added, set.Rows = m.result.Stats.Rows, set.Rows+m.result.Stats.Rows
	if err := checkRowCount(set.Rows); err != nil {
		return err
	}
	return m.eachRow(ctx, func(row eval.Row) error {
		m.result.Added = withExample(m.result.Added, row)
		return nil
	})
}

// eachRow reads the file's rows under the set's new columns.
func (m *merge) eachRow(ctx context.Context, visit func(eval.Row) error) error {
	header, position := m.result.Set.ChosenHeader(), -1
	_, err := m.table.Read(ctx, func(number int, cells []string) error {
		position++
		row := widened(eval.Row{Position: position, Number: number}, header)
		for i, cell := range cells {
			row.Cells[m.slots[i]] = cell
		}
		return visit(row)
	})
	return err
}

func (m *merge) write(ctx context.Context, v *store.VersionWriter) (err error) {
	set := &m.result.Set
	if m.Replace {
		set.FileName, set.Skipped, set.LastNumber = m.Name, m.result.Stats.Skipped, 0
		return m.eachRow(ctx, func(row eval.Row) error {
			if m.shared == nil || m.shared[row.Position].index < 0 {
				return v.Add(ctx, row)
			}
			same := m.shared[row.Position]
			v.Keep(m.base, same.index, same.index+1, same.shift)
			return nil
		})
	}
	v.Keep(m.base, 0, m.base.Rows, 0)
	if set.LastNumber, err = lastNumber(ctx, m.base); err != nil {
		return err
	}
	return m.eachRow(ctx, func(row eval.Row) error {
		set.LastNumber++
		row.Number = set.LastNumber
		return v.Add(ctx, row)
	})
}
