package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers has the top-level folders, lowest first. A package imports only from its own folder and earlier ones.
var layers = []string{"docs", "testdata", "eval", "store", "jobs", "static", "views", "web", "cmd"}

// onlyImports lists all of Assay's packages that some packages may import.
var onlyImports = map[string][]string{
	"eval/text":       {},
	"eval":            {"eval/text"},
	"eval/stats":      {},
	"eval/call":       {"eval/text", "eval"},
	"eval/sheet/xlsx": {"eval/text", "eval"},
	// The store takes eval's types, and the splitting of documents that it indexes. It takes none of the readers,
	// filters or reports, not even through another package.
	"store":          {"eval/text", "eval", "eval/knowledge"},
	"eval/knowledge": {"eval/text", "eval"},
}

// libraryUsers names the only folders that may import a library. The benchmark, which is not shipped, reads the
// database of the server that it times.
var libraryUsers = map[string][]string{
	"database/sql":             {"store", "cmd/benchmark"},
	"modernc.org/sqlite":       {"store", "cmd/benchmark"},
	"github.com/pressly/goose": {"store"},
	"github.com/labstack/echo": {"web"},
	"github.com/a-h/templ":     {"views", "web"},
}

func TestImportsRunOneWay(t *testing.T) {
	root := os.DirFS("../..")
	for _, layer := range layers {
		err := fs.WalkDir(root, layer, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file := must(parser.ParseFile(token.NewFileSet(), name, must(fs.ReadFile(root, name)), parser.ImportsOnly))
			for _, spec := range file.Imports {
				if imported := must(strconv.Unquote(spec.Path.Value)); !mayImport(layer, path.Dir(name), imported) {
					t.Errorf("%s imports %s", name, imported)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func mayImport(layer, folder, imported string) bool {
	if own, ok := strings.CutPrefix(imported, "assay/"); ok {
		if allowed, limited := onlyImports[folder]; limited {
			return slices.Contains(allowed, own)
		}
		top, _, _ := strings.Cut(own, "/")
		return slices.Contains(layers[:slices.Index(layers, layer)+1], top)
	}
	if folder == "eval/text" && imported == "database/sql/driver" {
		return true // a message knows how it is written into a column
	}
	for library, folders := range libraryUsers {
		if strings.HasPrefix(imported, library) {
			return slices.Contains(folders, layer) || slices.Contains(folders, folder)
		}
	}
	return true
}
