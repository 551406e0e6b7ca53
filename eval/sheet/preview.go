package sheet

import (
	"context"
	"errors"
	"slices"

	"assay/eval"
)

const (
	previewRows = 10
	// previewWork is how much a preview reads, in bytes of text with cellWork more for each cell.
	previewWork = 4 << 20
	cellWork    = 40
)

// Preview is what the upload page shows of a file before it becomes a set.
type Preview struct {
	// Stats covers the whole table unless Partial is set. Its Columns and Roles are there whenever a header was found.
	Stats
	// Partial says that the table was not read to its end, for its size or for an error.
	Partial bool
	// First holds the first ten rows, each with a cell for every column.
	First []Row
	Layout
	// Fields lists the values inside a JSON file's objects, by their dotted paths. A role can name one.
	Fields []string
	// Text says that the file is text, so that an encoding applies.
	Text bool
}

// ConversationOffer returns a column that may name conversations but was not given the role, or "".
func (p Preview) ConversationOffer() string {
	if at := slices.IndexFunc(p.Columns, namesConversationID); at >= 0 && p.Roles.Conversation == "" {
		return p.Columns[at]
	}
	return ""
}

// Row is a row of a Preview.
type Row struct {
	Number int
	Cells  []string
}

// ReadPreview looks at a file with a bounded amount of work. Even with an error it returns what it has found,
// so that the user can be asked for the option that is the fix.
func ReadPreview(ctx context.Context, path, fileName string, opts Options) (Preview, error) {
	t := &Table{name: fileName, opts: opts, scanLimit: previewWork}
	defer t.Close()
	err := t.open(ctx, path)
	p := Preview{Partial: true, Layout: t.Layout, Text: t.text}
	if t.columns != nil {
		p.Fields = t.columns.fields
	}
	if err == nil {
		err = p.read(ctx, t)
	} else if t.columns != nil {
		p.Stats = Stats{Columns: t.columns.names, Roles: t.Roles, Notes: t.notes}
	}
	if len(p.First) == 0 && t.columns != nil {
		for _, row := range t.sample[:min(previewRows, len(t.sample))] {
			p.First = append(p.First, Row{row.number, t.columns.arrange(row)})
		}
	}
	for i, row := range p.First {
		p.First[i].Cells = append(row.Cells, make([]string, len(p.Columns)-len(row.Cells))...)
	}
	if ctx.Err() != nil && eval.ProblemsIn(err) != nil {
		err = ctx.Err()
	}
	return p, err
}

func (p *Preview) read(ctx context.Context, t *Table) (err error) {
	work, written := 0, 0
	r := t.newReading(func(number int, cells []string) error {
		if len(p.First) < previewRows {
			p.First = append(p.First, Row{number, cells})
		}
		// The turns of a conversation repeat its history, so they can be far larger than the file.
		if written += (record{cells: cells}).size(); t.log != nil && t.log.each && written > previewWork {
			return errStopScan
		}
		return nil
	})
	p.Stats, err = r.finish(t.source.scan(ctx, func(row record) error {
		if work > previewWork {
			return errStopScan
		}
		work += row.size() + cellWork*len(row.cells)
		return r.addRow(row)
	}))
	if p.Partial = err != nil; errors.Is(err, errStopScan) {
		return nil
	}
	return err
}
