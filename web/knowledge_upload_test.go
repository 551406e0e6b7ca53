package web_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/store"
	"assay/web/api"
	"assay/web/webtest"
)

// afterReading returns the page of a knowledge base once it no longer shows that files are being read.
func afterReading(t *testing.T, client *webtest.Client, page *webtest.Reply) *webtest.Reply {
	t.Helper()
	for page.WantStatus(http.StatusOK).Find("#knowledge-reading progress").Length() > 0 {
		page = client.Get(page.Path)
	}
	return page
}

const refundsPage = "<nav>Menu</nav><h1>Refunds</h1><p>A refund takes a week.</p>"

func helpFolder(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "help")
	webtest.Check(t, os.CopyFS(folder, fstest.MapFS{
		"billing/refunds.html": {Data: []byte(refundsPage)}, "logo.png": {Data: []byte("x")}, ".git/notes.md": {Data: []byte("x")},
	}))
	return folder
}

// holdKnowledge uses each operation on a knowledge base's documents.
func holdKnowledge(t *testing.T, c *contract) {
	t.Helper()
	var created struct{ ID int64 }
	c.send(201, "POST /knowledge-bases", `{"name": "help pages"}`).Decode(&created)
	c.send(422, "POST /knowledge-bases", `{"name": "other", "embedding_model": "none such"}`)
	base := fmt.Sprint("/knowledge-bases/", created.ID)

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(io.WriteString(must(archive.Create("cut.docx")), "PK"))
	webtest.Check(t, errors.Join(archive.AddFS(os.DirFS(helpFolder(t))), archive.Close()))
	reply := c.client.Upload(api.Prefix+base+"/documents", nil, "files", "help.zip", packed.Bytes()).WantStatus(http.StatusAccepted)
	c.hold(http.MethodPost, reply, "multipart/form-data", object{"files": []any{"help.zip"}})
	for reading := (store.Reading{Waiting: 1}); reading.Waiting > 0; reply.Decode(&reading) {
		reply = c.send(200, "GET "+base+"/reading", "")
	}
	wantJSON(t, reply, "added", "1")
	wantJSON(t, reply, "left_out.#.name", `["cut.docx","logo.png"]`)

	var listed api.List[struct{ ID int64 }]
	c.send(200, "GET "+base+"/documents", "").Decode(&listed)
	document := fmt.Sprint(base, "/documents/", listed.Items[0].ID)
	reply = c.send(200, "GET "+document, "")
	wantJSON(t, reply, "name", "billing/refunds.html")
	wantJSON(t, reply, "text", "# Refunds\n\nA refund takes a week.")
	c.send(204, "DELETE "+document, "")
	c.send(404, "GET "+document, "")
	c.send(204, "DELETE "+base+"/reading", "")
	wantJSON(t, c.send(200, "GET "+base+"/reading", ""), "refused", "0")
}

func TestADocumentShowsItsPages(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	base := must(site.Workspace.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "manual"}))
	id := must(site.Workspace.SaveDocument(t.Context(), base, 0, knowledge.Document{
		Name: strings.Repeat("folder/", 20) + "terms.pdf", Text: knowledge.PageMark(1) + "\n" + knowledge.PageMark(2) + "\nRefunds take a week.",
	}))
	site.As(store.Analyst).Get(fmt.Sprintf("/w/1/knowledge/%d/documents/%d", base, id)).
		WantText("li", "Page 2", "Refunds take a week.").WantText("main", "No text was found on page 1.")
}

func TestFilesOfOneNameInOneUploadNeverReplaceEachOther(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst, base := site.As(store.Analyst), saveShopBase(t, site)
	upload := func(billing, shipping string) *webtest.Reply {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		webtest.Check(t, form.WriteField("replace", "true"))
		must(io.WriteString(must(form.CreateFormFile("files", billing)), "Invoices are monthly."))
		must(io.WriteString(must(form.CreateFormFile("files", shipping)), "Parcels take a week."))
		webtest.Check(t, form.Close())
		return afterReading(t, analyst, analyst.Do(http.MethodPost, base+"/upload", form.FormDataContentType(), &body))
	}
	for range 2 {
		upload("billing/README.md", "shipping/README.md").WantStatus(http.StatusOK).
			WantText("tbody", "billing/README.md", "shipping/README.md").WantText(".page-title", "3 documents")
	}
	// With single files, a browser sends no folders.
	upload("README.md", "README.md").WantText("main", "Two files in this upload are named “README.md”").WantText(".page-title", "4 documents")
}
