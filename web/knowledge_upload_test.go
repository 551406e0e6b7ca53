package web_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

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
		return analyst.Do(http.MethodPost, base+"/upload", form.FormDataContentType(), &body)
	}
	for range 2 {
		upload("billing/README.md", "shipping/README.md").WantStatus(http.StatusOK).
			WantText("tbody", "billing/README.md", "shipping/README.md").WantText(".page-title", "3 documents")
	}
	// A browser sends no folders.
	upload("README.md", "README.md").WantStatus(http.StatusUnprocessableEntity).
		WantText("main", "Two files in this upload are named “README.md”").WantText(".page-title", "4 documents")
}
