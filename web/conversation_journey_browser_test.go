package web_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// forgetful answers a follow-up about France from the history, and loses track of any other.
func forgetful(call llmtest.Call) llmtest.Response {
	switch {
	case strings.Contains(call.User, "<data_history>") || call.User != "And its river?":
		return capitals(call)
	case strings.Contains(string(call.Body), "It is Paris."):
		return llmtest.Response{Text: "The Seine."}
	}
	return llmtest.Response{Text: "Sydney Harbour."}
}

func TestAConversationFromUploadToWorkbookInChromium(t *testing.T) {
	t.Parallel()
	b := webtest.New(t).As(store.Admin).Browser()
	b.Open("/")
	addModel(b, llmtest.New(t, forgetful).URL)
	addApplication(b)
	b.Press("Evaluate")
	b.Press("Upload a set")
	b.Attach("#set-file", fileToUpload(t, "chats.csv", "conversation,query,reference\n"+
		"1,What is the capital of France?,Paris\n1,And its river?,Seine\n2,What is the capital of Japan?,Tokyo\n2,And its river?,Sumida\n"))
	b.Press("Import 4 rows")
	b.WaitText("#summary dd", "4")
	wizardClick(b, `[value="add-scorer  judge"]`)
	b.WaitText("#summary", "4 to applications, 4 to judges")
	wizardClick(b, "#try")
	b.WaitText("main", "The Seine.")
	wizardClick(b, "#start")
	b.WaitText("h1", "Geographer on chats.csv")
	b.WaitText("#verdict", "2 independent conversations")
	b.Click("#conversations > summary")
	b.WaitText("#conversations", "50")
	b.Click("#turns > summary")
	b.WaitText("#turns", "Turn 2")
	b.Audit("report-conversations")
	b.Click(`#turns a[href$="turn=2"]`)
	b.WaitText("main", "Sydney Harbour.")
	b.Audit("rows-second-turns")
	b.Press("Download")
	_, workbook := b.Download(func() { b.Press("Download Excel") })
	book := must(excelize.OpenReader(bytes.NewReader(workbook)))
	for sheet, want := range map[string]string{"Evaluation Task": "Conversations with no failed turn", "Task Details": "The Seine."} {
		if cells := slices.Concat(must(book.GetRows(sheet))...); !slices.Contains(cells, want) {
			t.Errorf("the sheet %s lacks %q: %q", sheet, want, cells)
		}
	}
}
