// Package docfile reads the files that can become documents of a knowledge base: text, Markdown and tables.
package docfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/text"
)

var (
	textExtensions  = []string{".md", ".markdown", ".txt"}
	tableExtensions = []string{".xlsx", ".csv", ".tsv", ".jsonl"}
	// Extensions lists the kinds of file that can be documents.
	Extensions = slices.Concat(textExtensions, tableExtensions)
)

// ReadPath reads a file, or the documents in a folder and its subfolders in the order of their paths.
// In a folder it passes over hidden files, blank files and files of other kinds.
func ReadPath(path string) ([]knowledge.Document, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, eval.Invalid("", "There is no file or folder at %s.", path)
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		doc, err := ReadFile(context.Background(), path, filepath.Base(path))
		return []knowledge.Document{doc}, err
	}
	var docs []knowledge.Document
	var size int64
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		// Office names its lock files ~$….
		hidden := err == nil && name != "." && (entry.Name()[0] == '.' || strings.HasPrefix(entry.Name(), "~$"))
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || hidden || entry.IsDir() || !slices.Contains(Extensions, extension(name)) {
			return err
		}
		doc, err := ReadFile(context.Background(), filepath.Join(path, name), name)
		if err != nil || strings.TrimSpace(doc.Text) == "" {
			return err
		}
		docs, size = append(docs, doc), size+int64(len(doc.Text))
		return knowledge.CheckTotals(len(docs), 0, size)
	})
	if err == nil && len(docs) == 0 {
		err = eval.Invalid("", "The folder %s holds no documents (%s).", path, text.Commas(Extensions))
	}
	return docs, err
}

// ReadFile reads the file at path as a document of that name, whose extension says what kind of file it is.
// Each of its problems names the file.
func ReadFile(ctx context.Context, path, name string) (doc knowledge.Document, err error) {
	doc.Name = name
	switch {
	case slices.Contains(textExtensions, extension(name)):
		doc.Text, err = readText(path, name)
	case slices.Contains(tableExtensions, extension(name)):
		doc.Text, err = readTable(ctx, path, name)
	default:
		err = eval.Invalid("", "“%s” cannot be read as a document. Save it as one of these: %s.",
			name, text.Commas(Extensions))
	}
	return doc, err
}

func readText(path, name string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, knowledge.MaxDocumentBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > knowledge.MaxDocumentBytes:
		return "", knowledge.TooLarge(name)
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return "", notUTF8(name)
	}
	return string(data), nil
}

func notUTF8(name string) error {
	return eval.Invalid("", "“%s” is not UTF-8 text. Save it with the encoding UTF-8 (in Excel: CSV UTF-8).", name)
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }
