package jobs

import (
	"context"
	"crypto/sha256"
	"io"
	"iter"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/sheet"
	"assay/store"
)

// FromRows makes a set, all or nothing, of rows whose columns and roles are known. Nothing about them is guessed.
// As the rows pass, they are also written to a workbook, which is kept as the set's file for people to download.
func (im *Imports) FromRows(
	ctx context.Context, w store.Workspace, name string, header *eval.Header, rows iter.Seq2[[]string, error],
) (Imported, error) {
	var existed bool
	set, err := im.storeSet(ctx, w, func(writer *store.SetWriter) (eval.Set, error) {
		tally := rowTally{header: header}
		content := sha256.New()
		file, workbook := io.Pipe()
		var writing errgroup.Group
		writing.Go(func() error {
			return workbook.CloseWithError(sheet.Write(workbook, header.Columns, tally.storing(ctx, writer, rows)))
		})
		var size byteCount
		err := writer.AddFile(ctx, io.TeeReader(file, io.MultiWriter(content, &size)))
		file.CloseWithError(err)
		_ = writing.Wait() // its error has come through the pipe
		if err != nil {
			return eval.Set{}, err
		}
		set := tally.set()
		set.Name, set.FileName, set.Size = name, name+".xlsx", int64(size)
		// This is the hash that uploading the workbook would give.
		upload := Upload{FileName: set.FileName, Options: sheet.Options{ReferenceList: header.ReferenceList}}
		set.Hash = setHash(content, upload, sheet.Layout{Sheet: "Set", HeaderRow: 1}, header.Roles)
		_, err = w.SetWithHash(ctx, set.Hash)
		existed = err == nil // and then the writer gives that set, and leaves its own rows to be purged
		return set, nil
	})
	if existed {
		im.purge()
	}
	return Imported{Set: set, Existed: existed}, err
}

type byteCount int64

func (c *byteCount) Write(p []byte) (int, error) {
	*c += byteCount(len(p))
	return len(p), nil
}

// rowTally gathers what a set's description says of its rows.
type rowTally struct {
	header *eval.Header
	tally  eval.SetTally
	bytes  int64
}

// storing passes rows on once it has counted and stored them. They are numbered as in a workbook, from 2.
func (t *rowTally) storing(ctx context.Context, writer *store.SetWriter, rows iter.Seq2[[]string, error]) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		row := eval.Row{Header: t.header, Number: 1}
		for cells, err := range rows {
			row.Number, row.Cells = row.Number+1, cells
			if err == nil {
				err = t.count(row)
			}
			if err == nil {
				err = writer.AddRow(ctx, row.Number, cells)
			}
			if !yield(cells, err) {
				return
			}
		}
	}
}

func (t *rowTally) count(row eval.Row) error {
	t.tally.Add(row)
	for _, cell := range row.Cells {
		t.bytes += int64(len(cell))
	}
	if t.bytes > eval.MaxUnpackedBytes {
		return eval.Invalid("", "These rows hold more than %d GB, the limit for a set. Pick fewer.", eval.MaxUnpackedBytes>>30)
	}
	return nil
}

// set describes the rows that were counted.
func (t *rowTally) set() eval.Set {
	set := eval.Set{Columns: t.header.Columns, Roles: t.header.Roles, ReferenceList: t.header.ReferenceList}
	t.tally.Describe(&set)
	return set
}
