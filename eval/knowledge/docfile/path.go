package docfile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/text"
)

// ReadPath reads a file, or the documents in a zip or in a folder and its subfolders, in the order of their paths.
// Among several it passes over hidden files, and says which others it had to leave out.
func (r Reader) ReadPath(ctx context.Context, path string) (docs []knowledge.Document, leftOut eval.Problems, err error) {
	opened, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, eval.Invalid("", "There is no file or folder at %s.", path)
	} else if err != nil {
		return nil, nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	var files []File
	switch {
	case err != nil:
	case info.IsDir():
		files, err = listFolder(path)
	case IsZip(path):
		files, err = ListZip(io.NewSectionReader(opened, 0, info.Size()), info.Name())
		slices.SortStableFunc(files, func(a, b File) int { return slices.Compare(strings.Split(a.Name, "/"), strings.Split(b.Name, "/")) })
	default:
		doc, err := r.Read(ctx, onDisk(path, info.Name()))
		return []knowledge.Document{doc}, nil, err
	}
	if err != nil {
		return nil, nil, err
	}
	if docs, leftOut, err = r.readAll(ctx, files); err == nil && len(docs) == 0 {
		err = eval.Invalid("", "%s holds no documents that can be read (%s).", path, text.Commas(Extensions))
	}
	return docs, leftOut, err
}

func (r Reader) readAll(ctx context.Context, files []File) (docs []knowledge.Document, leftOut eval.Problems, err error) {
	var size int64
	for _, file := range files {
		if file.IsHidden() {
			continue
		}
		doc, err := r.Read(ctx, file)
		if problems := eval.ProblemsIn(cmp.Or(err, doc.Check())); problems != nil {
			leftOut = append(leftOut, problems...)
		} else if err != nil {
			return nil, nil, err
		} else {
			docs, size = append(docs, doc), size+int64(len(doc.Text))
		}
		if err := knowledge.CheckTotals(len(docs), 0, size); err != nil {
			return nil, nil, err
		}
	}
	return docs, leftOut, nil
}

func listFolder(path string) (files []File, err error) {
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			files = append(files, onDisk(filepath.Join(path, name), name))
		case name != "." && File{Name: name}.IsHidden():
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

func onDisk(path, name string) File {
	file := File{Name: name, Open: func() (io.ReadCloser, error) { return os.Open(path) }}
	if info, err := os.Stat(path); err == nil { // opening it will give the error again
		file.Size = info.Size()
	}
	return file
}
