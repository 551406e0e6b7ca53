package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

const shopPolicy = "# Shop\n\n## Refunds\nRefunds reach your card within a week.\n\n## Shipping\nParcels go by <b>rail</b>."

// saveShopBase saves a knowledge base named Help, with shopPolicy in it, and returns its address.
func saveShopBase(t *testing.T, site *webtest.Site) string {
	id := must(site.Workspace.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "Help"}))
	must(site.Workspace.SaveDocument(t.Context(), id, 0, knowledge.Document{Name: "policy.md", Text: shopPolicy}))
	return fmt.Sprint("/w/1/knowledge/", id)
}

func TestADocumentFromWritingToDeletion(t *testing.T) {
	t.Parallel()
	analyst := webtest.New(t).As(store.Analyst)
	base := analyst.Get("/w/1/knowledge/new").Submit("#knowledge-form", url.Values{"name": {"Help"}}).
		WantText("main", "No documents yet").Path
	search := func(query string) *webtest.Reply {
		return analyst.HTMX().Post(base+"/search", url.Values{"query": {query}})
	}
	search("rail").WantStatus(http.StatusUnprocessableEntity).WantText("[role=alert]", "has no documents")

	blank := analyst.Get(base + "/documents/new")
	doc := blank.Submit("#document-form", url.Values{"name": {"Policy"}, "text": {shopPolicy}}).
		WantText(".knowledge-passages li:nth-child(2)", "Shop > Shipping Parcels go by <b>rail</b>.")
	again := blank.Submit("#document-form", url.Values{"name": {"Policy"}, "text": {"Kept."}}).
		WantStatus(http.StatusUnprocessableEntity).WantText("#name-problem", "already named")
	if text := again.Form("#document-form").Get("text"); text != "Kept." {
		t.Errorf("the refused form holds %q", text)
	}
	search(`"how is a parcel's way?`).WantText("li:first-child", "Policy", "<b>rail</b>")

	analyst.Get(doc.Path+"/edit").Submit("#document-form", url.Values{"text": {"Parcels go by air."}})
	search("rail").WantText("p", "No passage matches")
	doc.Submit(`form[action$="/delete"]`, nil).WantText("main", "has been deleted", "No documents yet")
	analyst.Get(doc.Path).WantStatus(http.StatusNotFound)
}

func TestUploadingDocuments(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst, base := site.As(store.Analyst), saveShopBase(t, site)
	for _, c := range []struct{ name, content, want string }{
		{"policy.md", "New.", "here already"},
		{"guide.ppt", "Slides.", "cannot be read as a document"},
		{"blank.txt", " ", "has no text"},
		{"prices.csv", "item,price\ntea,2\n", "a column headed question"},
		{"big.md", strings.Repeat("x", knowledge.MaxDocumentBytes+1), "larger than 5 MB"},
		{"cut.zip", "PK", "is not a zip"},
	} {
		afterReading(t, analyst, analyst.Upload(base+"/upload", nil, "files", c.name, []byte(c.content))).
			WantText(".problems", "1 file was left out", c.name, c.want).WantText(".page-title", "1 document · 2 passages")
	}
	afterReading(t, analyst, analyst.Upload(base+"/upload", url.Values{"replace": {"true"}}, "files", "policy.md", []byte("New."))).
		WantText(".page-title", "1 document · 1 passage")
	afterReading(t, analyst, analyst.Upload(base+"/upload", nil, "files", "常见问题.csv", []byte("问题,答案\n几点开门？,九点。\n"))).
		WantText("tbody", "常见问题.csv")
	analyst.HTMX().Post(base+"/search", url.Values{"query": {"开门时间"}}).WantText("li", "几点开门？ 九点。")
}

func TestAKnowledgeBaseWithAnEmbeddingModel(t *testing.T) {
	t.Parallel()
	site, provider := webtest.New(t), keyedProvider(t)
	analyst, base := site.As(store.Analyst), saveShopBase(t, site)
	model := must(site.Workspace.SaveModel(t.Context(), provider.Model("embed"), nil))
	settings := analyst.Get(base + "/settings")
	settings.Submit("#knowledge-form", url.Values{"embedding_model": {"gone"}}).WantText("#embedding_model-problem", "no longer")
	settings.Submit("#knowledge-form", url.Values{"name": {"Manual"}, "embedding_model": {"embed"}}).
		WantText(".page-title", "Manual", "meaning (embed)")

	query := url.Values{"query": {"money"}}
	analyst.HTMX().Post(base+"/search", query).WantStatus(http.StatusUnprocessableEntity).WantText("[role=alert]", "embed", "key")
	keyed := provider.Model("embed")
	keyed.ID = model
	must(site.Workspace.SaveModel(t.Context(), keyed, new(eval.Secret(modelKey))))
	analyst.HTMX().Post(base+"/search", query).WantText("ol", "Refunds")

	analyst.Get(base).Submit(`form[action="`+base+`/delete"]`, nil).WantText("main", "No knowledge bases yet")
}

func TestKnowledgeInBrowser(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	must(site.Workspace.SaveModel(t.Context(), llmtest.New(t, nil).Model("embed"), nil))
	var files []string
	for name, content := range map[string]string{
		"policy.md": shopPolicy, "faq.csv": "question,answer\nCan I return a parcel?,Within 30 days.\n", "logo.png": "x",
	} {
		files = append(files, filepath.Join(t.TempDir(), name))
		webtest.Check(t, os.WriteFile(files[len(files)-1], []byte(content), 0o600))
	}
	b := site.As(store.Analyst).Browser()
	b.Open("/w/1/knowledge")
	b.Press("New knowledge base")
	b.Fill("#name", "Help centre")
	b.Choose("#embedding_model", "embed")
	b.Press("Save knowledge base")
	b.Attach("#files", files...)
	b.Press("Upload")
	b.WaitText("main", "2 documents added")
	b.WaitText(".problems", "logo.png")
	b.Fill("#query", "How do I return a parcel?")
	b.Press("Search")
	b.WaitText("#knowledge-results li:first-child", "Within 30 days")
	b.Audit("knowledge-base")
	b.Attach("#folder", helpFolder(t))
	b.Press("Upload")
	b.WaitText("tbody", "help/billing/refunds.html")
	b.WaitText("#knowledge-reading", "1 file of another kind")
	b.Press("Dismiss")
	b.WaitGone("#knowledge-reading")
	b.Press("policy.md")
	b.WaitText("main", "Split into 2 passages")
	b.Audit("document")
	b.Open("/w/1/knowledge")
	b.Audit("knowledge")
}
