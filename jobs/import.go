package jobs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"assay/eval"
	"assay/eval/sheet"
	"assay/store"
)

// Upload is a file that is to become a set.
type Upload struct {
	Path string
	// FileName is the user's name for the file. Name is the set's, and defaults to it.
	FileName, Name string
	Options        sheet.Options
	// Opened, if not nil, is given a function that any goroutine may call for the progress, from 0 to 1.
	Opened func(progress func() float64)
}

// Imported is the outcome of an import.
type Imported struct {
	eval.Set
	// Notes are the reader's remarks for the user.
	Notes []string `json:"notes,omitempty"`
	// Existed says that the same file, read the same way, was already a set.
	Existed bool `json:"existed"`
}

// Import reads a file into a set, all or nothing. Bad input is eval.Problems.
func (s *Scheduler) Import(ctx context.Context, w store.Workspace, upload Upload) (Imported, error) {
	set := eval.Set{FileName: upload.FileName, Name: strings.TrimSpace(upload.Name), ReferenceList: upload.Options.ReferenceList}
	set.Name = cmp.Or(set.Name, eval.Shorten(upload.FileName, eval.MaxNameLength))
	if err := cmp.Or(eval.CheckName(set.Name), upload.Options.ReferenceList.Check()); err != nil {
		return Imported{}, err
	}
	table, err := sheet.Open(upload.Path, upload.FileName, upload.Options)
	if err != nil {
		return Imported{}, err
	}
	defer table.Close()
	if upload.Opened != nil {
		upload.Opened(table.Progress)
	}
	file, err := os.Open(upload.Path)
	if err != nil {
		return Imported{}, err
	}
	defer file.Close()
	if set.Hash, set.Size, err = contentHash(file, table, upload); err != nil {
		return Imported{}, err
	}
	if twin, err := findTwin(ctx, w, set.Hash, table); twin.Existed || err != nil {
		return twin, err
	}
	return s.storeSet(ctx, w, set, table, io.NewSectionReader(file, 0, set.Size))
}

// findTwin looks for the set that the same file and choices have given before. It reads the file again, for the
// remarks and because another version of Assay may have found other rows in it. Such a set stays, but is no twin.
func findTwin(ctx context.Context, w store.Workspace, hash string, table *sheet.Table) (Imported, error) {
	twin, err := w.SetWithHash(ctx, hash)
	if errors.Is(err, eval.ErrNotFound) {
		return Imported{}, nil
	} else if err != nil {
		return Imported{}, err
	}
	stats, err := table.Read(ctx, func(int, []string) error { return nil })
	if err != nil {
		return Imported{}, err
	}
	if stats.Rows != twin.Rows || stats.Roles != twin.Roles {
		return Imported{}, w.RetireSetHash(ctx, twin.ID)
	}
	return Imported{Set: twin, Notes: stats.Notes, Existed: true}, nil
}

// contentHash covers the file's name as well, since results name each row by it.
func contentHash(file io.Reader, table *sheet.Table, upload Upload) (string, int64, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	// Options.Roles decide the roles of columns that the first rows do not show.
	late := upload.Options.Roles.Names()
	for i, name := range table.Roles.Names() {
		if name != "" || late[i] == sheet.None {
			late[i] = name
		}
	}
	fmt.Fprintf(hash, "\n%q %q %d %q %q", upload.FileName, table.Sheet, table.HeaderRow,
		cmp.Or(strings.ToLower(upload.Options.Encoding), "utf-8"), late)
	// These add nothing where they do not apply, which keeps the hashes of stored sets valid.
	if bars := table.PassageSeparator == sheet.SeparatorBar; bars || table.RowsKey != "" || upload.Options.ReferenceList != "" {
		fmt.Fprintf(hash, " %t %q %q", bars, table.RowsKey, upload.Options.ReferenceList)
	}
	return hex.EncodeToString(hash.Sum(nil)), size, err
}

func (s *Scheduler) storeSet(
	ctx context.Context, w store.Workspace, set eval.Set, table *sheet.Table, file io.Reader,
) (Imported, error) {
	writer, err := w.NewSet(ctx)
	if err != nil {
		return Imported{}, err
	}
	stats, err := table.Read(ctx, func(number int, cells []string) error { return writer.AddRow(ctx, number, cells) })
	if err == nil {
		err = writer.AddFile(ctx, file)
	}
	if err == nil {
		set.Columns, set.Roles, set.Skipped, set.WithoutReference = stats.Columns, stats.Roles, stats.Skipped, stats.WithoutReference
		set.ListReferences = stats.ListReferences
		set, err = writer.Finish(ctx, set)
	}
	if err != nil {
		if err := writer.Abandon(ctx); err != nil {
			s.log.Error("give up an import", "error", err)
		}
		s.Purge()
		return Imported{}, err
	}
	return Imported{Set: set, Notes: stats.Notes}, nil
}
