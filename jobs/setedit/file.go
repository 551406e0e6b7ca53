package setedit

import (
	"cmp"
	"context"
	"slices"

	"assay/eval"
	"assay/eval/sheet"
	"assay/eval/text"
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
		for role, key := range [...]string{"query", "reference", "output", "passages"} {
			if problems.Has("columns." + key) {
				*options.Roles.Slots()[role] = m.Options.Roles.Names()[role]
			}
		}
		if options == m.result.Options {
			return err
		}
	}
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

// matchColumns finds each of the file's columns in the set, by name or else by role. The set's keep their order and
// their names, so that its rows can be shared and its templates still work.
func (m *merge) matchColumns() error {
	stats, set, header := m.result.Stats, m.base.Set, m.base.ChosenHeader()
	fileRoles, fileHeader := stats.Roles.Or(m.table.Roles), eval.NewHeader(stats.Columns, eval.Roles{})
	change := &eval.SetChange{File: m.Name}
	names := slices.Clone(stats.Columns)
	for i, column := range names {
		at, roles := header.Index(column), fileRoles.Names()
		if role := slices.Index(roles[:], column); at < 0 && role >= 0 && fileHeader.Index(header.Roles.Names()[role]) < 0 {
			at = header.Index(header.Roles.Names()[role])
		}
		if at >= 0 {
			names[i] = set.Columns[at]
		} else {
			change.AddedColumns = append(change.AddedColumns, column)
		}
	}
	for _, column := range set.Columns {
		if m.Replace && !slices.Contains(names, column) {
			change.RemovedColumns = append(change.RemovedColumns, column)
		}
	}
	set.Columns = slices.DeleteFunc(slices.Concat(set.Columns, change.AddedColumns), func(column string) bool {
		return slices.Contains(change.RemovedColumns, column)
	})
	if len(set.Columns) > eval.MaxSetColumns {
		return eval.Invalid("", "A set can have at most %d columns.", eval.MaxSetColumns)
	}
	for _, name := range names {
		m.slots = append(m.slots, slices.Index(set.Columns, name))
	}
	for _, slot := range fileRoles.Slots() {
		if *slot != "" {
			*slot = names[slices.Index(stats.Columns, *slot)]
		}
	}
	if !m.Replace && fileRoles.Query != header.Roles.Query {
		return eval.Invalid("columns.query", "The set has its queries in “%s”, but the file in “%s”. Its columns are %s. "+
			"Give the file the same headers.", header.Roles.Query, stats.Roles.Query, text.And(set.Columns))
	}
	set.Change, set.Roles, set.BlankRoles = change, m.roles(fileRoles, change), eval.Roles{}
	set.ReferenceList, set.Skipped = m.result.Options.ReferenceList, eval.RowNumbers{}
	change.Roles = set.Roles != header.Roles || set.ReferenceList != m.base.ReferenceList
	m.result.Set, m.result.Counts = set, change
	return nil
}

// roles takes a replacing file's roles. It never guesses one for a column that the set has left without.
func (m *merge) roles(file eval.Roles, change *eval.SetChange) eval.Roles {
	own := m.base.ChosenRoles()
	for role, slot := range file.Slots() {
		guessed := m.Options.Roles.Names()[role] == "" && slot != &file.Query
		if guessed && *slot != own.Names()[role] && !slices.Contains(change.AddedColumns, *slot) {
			*slot = ""
		}
	}
	if !m.Replace {
		return own.Or(file)
	}
	if !slices.Contains(change.RemovedColumns, own.History) {
		file.History = own.History
	}
	return file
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
