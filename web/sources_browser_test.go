package web_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

const sourcedSet = `query,reference,source,answerable
How long does a refund take?,A refund takes five days.,"help/manual.pdf, page 12",
Can I return a gift?,"Yes, with its receipt.",gifts.md,
Who founded the shop?,The documents do not say.,,false
`

const sourcedReply = `{"answer": "Five days.", "hits": [
	{"text": "Delivery is free.", "from": {"document": "<b>delivery</b>.md"}},
	{"text": "A refund takes five days.", "from": {"document": "manual.pdf", "page": 12, "heading": "Refunds"}}]}`

func TestSourcesFromAServiceToTheWorkbookInChromium(t *testing.T) {
	t.Parallel()
	const shown = "manual.pdf, page 12, Refunds"
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, sourcedReply) }))
	t.Cleanup(service.Close)
	b := webtest.New(t).As(store.Admin).Browser()
	b.Open("/")
	addModel(b, llmtest.New(t, func(llmtest.Call) llmtest.Response { return llmtest.Response{Text: "Hello."} }).URL)
	b.Open("/w/1/applications/new?kind=http")
	b.Fill("#name", "Help")
	b.Fill("#url", service.URL)
	b.Fill("#answer_path", "answer")
	b.Fill("#passages_path", "hits[].text")
	b.Fill("#sources_path", "hits[].form")
	b.Fill("#cells-0-value", "How long?")
	b.Click("#try-button")
	b.WaitText("#try", "No passage has a document")
	b.Fill("#sources_path", "hits[].from")
	b.Click("#try-button")
	b.WaitText("#try", shown)
	b.Audit("sources-application")
	b.Press("Save application")
	b.WaitText("h1", "Help")

	b.Press("Evaluate")
	b.Press("Upload a set")
	b.Attach("#set-file", fileToUpload(t, "help.csv", sourcedSet))
	b.Press("Import 3 rows")
	b.WaitText("#summary dd", "3")
	wizardClick(b, `[value="add-scorer  retrieval"]`)
	b.WaitFor("#scorers-0")
	wizardClick(b, `[value="add-scorer  similarity"]`)
	b.WaitFor("#scorers-1")
	b.Choose(`[name="scorers[1].model"]`, "atlas")
	b.WaitText("#summary", "3 to embed the outputs")
	wizardClick(b, "#try")
	b.WaitText("main", "Passage 2 is from")
	b.Click(".wizard-pinned details summary")
	b.WaitText(".wizard-pinned", shown)
	b.Audit("sources-wizard")
	wizardClick(b, "#start")
	b.WaitText("body", "Succeeded")
	b.WaitText("#verdict", "50%")
	b.Audit("sources-report")

	b.Press("Rows")
	rows := b.Path()
	b.Open(rows + "/0")
	b.WaitText("main", shown)
	b.WaitText(".passage-source", "<b>delivery</b>.md")
	b.Audit("sources-focus")
	b.Open(rows)
	b.Press("Download")
	_, workbook := b.Download(func() { b.Press("Download Excel") })
	table := must(must(excelize.OpenReader(bytes.NewReader(workbook))).GetRows("Task Details"))
	for column, want := range map[string][]string{
		"passage sources": slices.Repeat([]string{"1. <b>delivery</b>.md\n2. " + shown}, 3),
		"reciprocal_rank": {"0.5", "0", ""},
	} {
		at := slices.Index(table[0], column)
		if at < 0 || !slices.Equal([]string{table[1][at], table[2][at], table[3][at]}, want) {
			t.Errorf("want %q under %s in %q", want, column, table)
		}
	}
}
