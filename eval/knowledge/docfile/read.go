// Package docfile reads the files that can become documents of a knowledge base, alone or in a folder or a zip.
package docfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/knowledge/extract"
	"assay/eval/text"
)

// MaxFileBytes is the size past which a file is refused unread.
const MaxFileBytes = 50 << 20

var (
	formats            = map[string]extract.Format{".pdf": extract.PDF, ".docx": extract.DOCX, ".html": extract.HTML, ".htm": extract.HTML}
	markdownExtensions = []string{".md", ".markdown"}
	tableExtensions    = []string{".xlsx", ".csv", ".tsv", ".jsonl"}
	// Extensions lists the kinds of file that can be documents.
	Extensions = slices.Concat([]string{".pdf", ".docx", ".html", ".htm"}, markdownExtensions, []string{".txt"}, tableExtensions)
)

// File is a file on disk, in an upload or in a zip. The extension of its name says what kind it is.
type File struct {
	Name string
	Size int64
	Open func() (io.ReadCloser, error)
}

// IsKnown reports whether the file is of a kind that can be a document.
func (f File) IsKnown() bool { return slices.Contains(Extensions, extension(f.Name)) }

// IsHidden reports whether the file, or a folder that it is in, is hidden or was left behind by Office or macOS.
func (f File) IsHidden() bool {
	return slices.ContainsFunc(strings.Split(f.Name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || strings.HasPrefix(part, "~$") || part == "__MACOSX"
	})
}

// Check reports what is wrong with a file that shows without opening it.
func (f File) Check() error {
	switch {
	case !f.IsKnown():
		return eval.Invalid("", "“%s” cannot be read as a document. Save it as one of these: %s.", f.Name, text.Commas(Extensions))
	case f.Size > MaxFileBytes:
		return eval.Invalid("", "“%s” is larger than %d MB, the limit for a file. Split it into several.", f.Name, MaxFileBytes>>20)
	}
	return nil
}

// Reader reads files as documents.
type Reader struct {
	extract.Sandbox
	// TempDir takes a copy of a table while it is read.
	TempDir string
}

// Read returns a file's text as a document of its name. Each of its problems names the file.
func (r Reader) Read(ctx context.Context, file File) (doc knowledge.Document, err error) {
	if err := file.Check(); err != nil {
		return doc, err
	}
	content, err := file.content()
	if err != nil {
		return doc, eval.Invalid("", "“%s” cannot be read. %s", file.Name, text.Of(err))
	}
	doc.Name = file.Name
	switch kind := extension(file.Name); {
	case len(content) == 0:
	case formats[kind] != "":
		doc.Text, err = r.extract(ctx, formats[kind], content, file.Name)
	case slices.Contains(tableExtensions, kind):
		doc.Text, err = r.readTable(ctx, content, file.Name)
	default:
		if doc.Text, err = readText(content, file.Name); slices.Contains(markdownExtensions, kind) {
			doc.Text = withoutComments(withoutFrontMatter(doc.Text))
		}
	}
	return doc, err
}

func (f File) content() ([]byte, error) {
	opened, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	content := bytes.NewBuffer(make([]byte, 0, f.Size+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(opened, f.Size+1)) // a zip checks its sum only at the end
	return content.Bytes(), err
}

func (r Reader) extract(ctx context.Context, format extract.Format, content []byte, name string) (string, error) {
	result, err := r.Sandbox.Read(ctx, format, content)
	if !result.Refusal.IsZero() {
		return "", eval.Invalid("", "“%s” cannot be read. %s", name, result.Refusal)
	}
	return result.Text, err
}

func (r Reader) readTable(ctx context.Context, content []byte, name string) (string, error) {
	file, err := os.CreateTemp(r.TempDir, "document-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	return readTable(ctx, file.Name(), name)
}

func readText(content []byte, name string) (string, error) {
	decoded := transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, knowledge.MaxDocumentBytes+1))
	switch {
	case len(data) > knowledge.MaxDocumentBytes:
		return "", knowledge.TooLarge(name)
	case err != nil || !utf8.Valid(data) || slices.Contains(data, 0):
		return "", notUTF8(name)
	}
	return string(data), nil
}

func notUTF8(name string) error {
	return eval.Invalid("", "“%s” is not UTF-8 text. Save it with the encoding UTF-8 (in Excel: CSV UTF-8).", name)
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }
