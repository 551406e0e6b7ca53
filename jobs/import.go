package jobs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"

	"assay/eval"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/store"
)

// Imports makes sets: at once from a file or from rows, or in the background from a file that has been staged.
type Imports struct {
	db    *store.DB
	log   *slog.Logger
	queue *queue
	purge func()

	mu sync.Mutex
	// staged holds the uploads that have arrived and have not been discarded, oldest first.
	staged []*Staged
}

// Upload is a file that is to become a set.
type Upload struct {
	Path string
	// FileName is the user's name for the file. Name is the set's, and defaults to it.
	FileName, Name string
	Options        sheet.Options
	// Opened, if not nil, is given a function that any goroutine may call for the progress, from 0 to 1.
	Opened func(progress func() float64) `json:"-"`
}

// Imported is the outcome of an import.
type Imported struct {
	eval.Set
	// Notes are the reader's remarks for the user.
	Notes []text.Public `json:"notes,omitempty"`
	// Existed says that the same file, read the same way, was already a set.
	Existed bool `json:"existed"`
}

// FromFile reads a file into a set, all or nothing. Bad input is eval.Problems.
func (im *Imports) FromFile(ctx context.Context, w store.Workspace, upload Upload) (Imported, error) {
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
	content := sha256.New()
	if set.Size, err = io.Copy(content, file); err != nil {
		return Imported{}, err
	}
	set.Hash = setHash(content, upload, table.Layout, table.Roles)
	if duplicate, err := findDuplicate(ctx, w, set.Hash, table); duplicate.Existed || err != nil {
		return duplicate, err
	}
	var stats sheet.Stats
	imported, err := im.storeSet(ctx, w, func(writer *store.SetWriter) (eval.Set, error) {
		stats, err = table.Read(ctx, func(number int, cells []string) error { return writer.AddRow(ctx, number, cells) })
		if err != nil {
			return set, err
		}
		set.Columns, set.Roles, set.Skipped, set.WithoutReference = stats.Columns, stats.Roles, stats.Skipped, stats.WithoutReference
		set.ListReferences, set.BlankRoles = stats.ListReferences, stats.Roles.Or(table.Roles)
		for role, column := range stats.Roles.Names() {
			if column != "" {
				*set.BlankRoles.Slots()[role] = ""
			}
		}
		return set, writer.AddFile(ctx, io.NewSectionReader(file, 0, set.Size))
	})
	return Imported{Set: imported, Notes: publicNotes(stats)}, err
}

func publicNotes(stats sheet.Stats) (notes []text.Public) {
	for _, note := range stats.Notes {
		notes = append(notes, text.Public{Message: note})
	}
	return notes
}

// findDuplicate looks for the set that the same file and choices have given before. It reads the file again, for the
// remarks and because another version of Assay may have found other rows in it. Such a set stays, and a new one is made.
func findDuplicate(ctx context.Context, w store.Workspace, hash string, table *sheet.Table) (Imported, error) {
	duplicate, err := w.SetWithHash(ctx, hash)
	if errors.Is(err, eval.ErrNotFound) {
		return Imported{}, nil
	} else if err != nil {
		return Imported{}, err
	}
	stats, err := table.Read(ctx, func(int, []string) error { return nil })
	if err != nil {
		return Imported{}, err
	}
	if stats.Rows != duplicate.Rows || stats.Roles != duplicate.Roles {
		return Imported{}, w.RetireSetHash(ctx, duplicate.ID)
	}
	return Imported{Set: duplicate, Notes: publicNotes(stats), Existed: true}, nil
}

// setHash adds to the hash of a file's content the way in which it is read. It adds the file's name as well,
// since results name each row by it.
func setHash(content hash.Hash, upload Upload, layout sheet.Layout, roles eval.Roles) string {
	// Options.Roles decide the roles of columns that the first rows do not show.
	late := upload.Options.Roles.Names()
	for i, name := range roles.Names() {
		if name != "" || late[i] == sheet.None {
			late[i] = name
		}
	}
	fmt.Fprintf(content, "\n%q %q %d %q %q", upload.FileName, layout.Sheet, layout.HeaderRow,
		cmp.Or(strings.ToLower(upload.Options.Encoding), "utf-8"), late[:eval.BasicRoles])
	// These add nothing where they do not apply, which keeps the hashes of stored sets valid.
	if bars := layout.PassageSeparator == sheet.SeparatorBar; bars || layout.RowsKey != "" || upload.Options.ReferenceList != "" {
		fmt.Fprintf(content, " %t %q %q", bars, layout.RowsKey, upload.Options.ReferenceList)
	}
	if layout.Turns != "" {
		fmt.Fprintf(content, " turns=%s", layout.Turns)
	}
	for role, name := range late {
		if role >= eval.BasicRoles && name != "" {
			fmt.Fprintf(content, " %s=%q", eval.RoleKeys[role], name)
		}
	}
	return hex.EncodeToString(content.Sum(nil))
}

// storeSet stores a set, all or nothing. fill gives the writer the set's rows and file, and returns its description.
func (im *Imports) storeSet(
	ctx context.Context, w store.Workspace, fill func(*store.SetWriter) (eval.Set, error),
) (eval.Set, error) {
	writer, err := w.NewSet(ctx)
	if err != nil {
		return eval.Set{}, err
	}
	set, err := fill(writer)
	if err == nil {
		set, err = writer.Finish(ctx, set)
	}
	if err != nil {
		if err := writer.Abandon(ctx); err != nil {
			im.log.Error("give up an import", "error", err)
		}
		im.purge()
		return eval.Set{}, err
	}
	return set, nil
}
