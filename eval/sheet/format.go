package sheet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/richardlehane/mscfb"

	"assay/eval"
	"assay/eval/text"
)

// foreign lists formats that get mistaken for a set, by their first bytes.
var foreign = []struct {
	mark string
	kind text.Message
}{
	{"%PDF-", text.New("a PDF document")},
	{"PAR1\x15", text.New("a Parquet file")},
	{"\x1f\x8b", text.New("a gzip archive")},
	{"\x89PNG", text.New("a picture")},
	{"\xff\xd8\xff", text.New("a picture")},
	{"SQLite format 3\x00", text.New("a database")},
	{"<?xml", text.New("an XML document")},
	{"<html", text.New("a web page")},
	{"<!DOCTYPE", text.New("a web page")},
}

// openSource tells the file's format, sets t.source and returns its first rows.
func (t *Table) openSource(ctx context.Context) (firstRows, error) {
	info, err := t.file.Stat()
	switch {
	case err != nil:
		return firstRows{}, fmt.Errorf("open the set: %w", err)
	case info.IsDir():
		return firstRows{}, eval.Invalid("", "%s is a folder. Name one of the files in it.", t.name)
	case info.Size() > eval.MaxSetBytes:
		return firstRows{}, eval.Invalid("", "The file %s is larger than %d MB, the limit for a set. Split it into several.",
			t.name, eval.MaxSetBytes>>20)
	case t.opts.HeaderRow < 0:
		return firstRows{}, eval.Invalid("header_row", "Rows are numbered from 1.")
	}
	start := make([]byte, 32)
	if _, err := t.file.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return firstRows{}, fmt.Errorf("read the set: %w", err)
	}
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return t.openWorkbook(ctx, info.Size())
	case bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return firstRows{}, t.refuseCompound()
	}
	for _, format := range foreign {
		if bytes.HasPrefix(start, []byte(format.mark)) {
			return firstRows{}, t.refuse(format.kind)
		}
	}
	return t.openText(ctx, info.Size(), bytes.HasPrefix(start, []byte("\ufeff")))
}

func (t *Table) refuse(kind text.Message) error {
	return eval.Invalid("", "The file %s is %s, which Assay cannot read as a set. "+
		"Save it as an Excel workbook (.xlsx), CSV or JSON Lines.", t.name, kind)
}

// refuseCompound explains a compound file: the container of both .xls and encrypted workbooks.
func (t *Table) refuseCompound() error {
	if compound, err := mscfb.New(t.file); err == nil {
		for _, entry := range compound.File {
			if entry.Name == "EncryptedPackage" {
				return eval.Invalid("", "The workbook %s is protected by a password. Save a copy without one.", t.name)
			}
		}
	}
	return t.refuse(text.New("a workbook in the old Excel 97-2003 format (.xls)"))
}

// quoted lists names for a message.
func quoted(names []string) text.Message {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = fmt.Sprintf("%q", eval.Shorten(name, 60))
	}
	return text.Commas(list)
}
