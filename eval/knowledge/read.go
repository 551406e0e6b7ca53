package knowledge

import (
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
)

var textExtensions = []string{".md", ".markdown", ".txt"}

// Extensions lists the kinds of file that can be documents.
var Extensions = textExtensions

// ReadPath reads a file, or the documents in a folder and its subfolders in the order of their paths.
// In a folder it passes over hidden files, blank files and files of other kinds.
func ReadPath(path string) ([]Document, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, eval.Invalid("", "There is no file or folder at %s.", path)
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		doc, err := readFile(path, filepath.Base(path))
		return []Document{doc}, err
	}
	var docs []Document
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
		doc, err := readFile(filepath.Join(path, name), name)
		if err != nil || strings.TrimSpace(doc.Text) == "" {
			return err
		}
		docs, size = append(docs, doc), size+int64(len(doc.Text))
		return CheckTotals(len(docs), 0, size)
	})
	if err == nil && len(docs) == 0 {
		err = eval.Invalid("", "The folder %s holds no documents (%s).", path, strings.Join(Extensions, ", "))
	}
	return docs, err
}

func readFile(path, name string) (Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return Document{}, err
	}
	defer file.Close()
	return Read(name, file)
}

// Read reads a document from a file of the kind that its name says.
func Read(name string, file io.Reader) (Document, error) {
	if !slices.Contains(Extensions, extension(name)) {
		return Document{}, eval.Invalid("", "“%s” is not a kind of file that can be a document. Save it as one of %s.",
			name, strings.Join(Extensions, ", "))
	}
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, MaxDocumentBytes+1))
	switch {
	case err != nil:
		return Document{}, err
	case len(data) > MaxDocumentBytes:
		return Document{}, tooLarge(name)
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return Document{}, eval.Invalid("", "“%s” is not UTF-8 text. Save it with the encoding UTF-8.", name)
	}
	return Document{Name: name, Text: string(data)}, nil
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }
