package web

import (
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"assay/docs"
	"assay/eval"
	"assay/testdata"
	"assay/views"
)

// manualFolders are served under /help by the names that they have in the repository, so that the manual's relative
// links work in both places.
var manualFolders = map[string]fs.FS{"docs": docs.Files, "testdata": testdata.Examples}

// pastedExamples are the kinds of file whose text the guides tell readers to copy. Other examples are downloads.
var pastedExamples = []string{".txt", ".json"}

// showManual serves a page of the manual, a picture or an example.
func showManual(r *request) error {
	folder, name, _ := strings.Cut(r.Param("*"), "/")
	files, known := manualFolders[folder]
	if !known {
		return eval.ErrNotFound
	}
	content, err := fs.ReadFile(files, name)
	switch {
	case err != nil:
		return eval.ErrNotFound
	case folder == "testdata" && !slices.Contains(pastedExamples, path.Ext(name)):
		r.offerFile(path.Base(name), int64(len(content)))
	case path.Ext(name) == ".md":
		return r.render(views.ManualPage(content))
	}
	return r.Blob(http.StatusOK, http.DetectContentType(content), content)
}

func openManual(r *request) error { return r.redirect(views.ManualURL(views.ManualContents)) }
