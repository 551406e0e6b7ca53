package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/eval"
	"assay/store"
	"assay/views"
	"assay/views/kit"
	"assay/web/webtest"
)

func fileToUpload(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	webtest.Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestUploadingASetInTheBrowser(t *testing.T) {
	t.Parallel()
	b := webtest.New(t).As(store.Analyst).Browser()
	b.Open("/w/1/sets")
	b.Audit("sets-empty")
	b.Press("Upload a set")
	huge := fileToUpload(t, "huge.csv", "")
	webtest.Check(t, os.Truncate(huge, eval.MaxSetBytes+1))
	b.WaitFor("#set-drop")
	b.Attach("#set-file", huge)
	b.WaitText("#set-drop", "huge.csv is over the limit of 100 MB")
	b.Audit("sets-new")

	b.Attach("#set-file", fileToUpload(t, "faq.csv", "Prompt,reference,contexts,topic\n"+
		"Can I return it?,Within 30 days.,Returns take 30 days.,returns\n,Unasked,,\n"+
		"هل يمكنني إرجاع الطلب؟,,"+strings.Repeat("long", 200)+",returns\n"))
	b.WaitText(".problems", "Say which column")
	b.Audit("sets-preview-problem")
	b.Choose("#set-columns-query", "Prompt")
	b.WaitText("#set-import", "Import 2 rows")
	b.Audit("sets-preview")
	b.Click("#set-header_row")
	b.Keys("2" + kb.Enter)
	b.WaitText("thead", "Can I return it?")
	// The new field shows a moment before htmx has given it the focus and its listeners.
	b.Wait(`document.activeElement.id === "set-header_row" && !document.querySelector(".htmx-request, .htmx-settling")`)
	b.Keys(kb.End + kb.Backspace + kb.Enter)
	b.WaitText("thead", "Prompt")
	b.WaitGone(".htmx-request, .htmx-settling")
	b.Choose("#set-columns-query", "Prompt")
	b.WaitText("#set-import", "Import 2 rows")
	b.Fill("#set-name", "Returns")
	b.Press("Import 2 rows")
	b.WaitText("h1", "Returns")
	b.Audit("sets-page")
	b.Click("tbody a")
	b.WaitText("h1", "Row 2")
	b.Audit("sets-row")
	b.Open("/w/1/sets")
	b.Audit("sets-list")
}

func TestTheUploaderHandsItsSetToThePage(t *testing.T) {
	t.Parallel()
	b := webtest.New(t).As(store.Analyst).Browser()
	b.Open("/w/1/sets")
	var page strings.Builder
	viewer := kit.Viewer{Membership: store.Membership{WorkspaceID: 1}}
	webtest.Check(t, views.SetUploader().Render(kit.WithViewer(t.Context(), viewer), &page))
	webtest.Eval[bool](b, "document.querySelector('main').innerHTML = `<button data-upload-set>Add</button>"+page.String()+"`;"+
		`window.heard = []; document.addEventListener("set-imported", ({detail}) => heard.push(detail.id + " " + detail.name));
		import(document.querySelector("main script").src).then(() => true)`)
	file := fileToUpload(t, "faq.csv", "query,reference\nCan I return it?,Within 30 days.\n")

	b.Press("Add")
	b.Audit("sets-dialog")
	webtest.Eval[bool](b, `const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["query\nWhy?"], "dropped.csv"));
		document.querySelector("#set-drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))`)
	b.WaitText("#set-preview", "dropped.csv")
	b.Press("Choose another file")
	b.WaitFor("#set-drop")
	b.Attach("#set-file", file)
	b.WaitFor("#set-preview")
	b.Audit("sets-dialog-preview")
	b.Press("Import 1 row")
	b.WaitGone("#set-uploader")

	b.Press("Add")
	b.Attach("#set-file", file)
	b.Press("Import 1 row")
	b.WaitText("#set-uploader", "already here")
	b.Press("Use this set")
	b.Wait(`heard.join() === "1 faq.csv,1 faq.csv"`)
}
