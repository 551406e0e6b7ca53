package web_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

const shopSet = `query,expected_tools
Where is order 7?,"[{""name"": ""track"", ""arguments"": {""order"": 7, ""note"": {""any_of"": [""<b>rush</b>""], ""optional"": true}}}]"
Where is order 8?,"[{""name"": ""track"", ""arguments"": {""order"": 8}}]"
Good morning,[]
`

// tracksSeven calls its first tool for order 7, whichever order it is asked about.
func tracksSeven(call llmtest.Call) llmtest.Response {
	tool := gjson.GetBytes(call.Body, "tools.0.function.name")
	if !tool.Exists() || !strings.Contains(call.User, "order") {
		return llmtest.Response{Text: "Hello."}
	}
	return llmtest.Response{ToolCalls: []eval.ToolCall{{Name: tool.Str, Arguments: `{"order": 7}`}}}
}

func TestToolCallsFromUploadToWorkbookInChromium(t *testing.T) {
	t.Parallel()
	b := webtest.New(t).As(store.Admin).Browser()
	b.Open("/")
	addModel(b, llmtest.New(t, tracksSeven).URL)
	b.Press("Applications")
	b.Press("New application")
	b.Fill("#name", "Shop")
	b.Click("#application-form details summary")
	b.Fill("#tools", `[{"name": "track"}]`)
	b.Fill("#cells-0-value", "Where is order 7?")
	b.Click("#try-button")
	b.WaitText("#try .tool-call", "order: 7")
	b.Audit("tools-application")
	b.Press("Save application")
	b.WaitText("h1", "Shop")

	b.Press("Evaluate")
	b.Press("Upload a set")
	b.Attach("#set-file", fileToUpload(t, "shop.csv", shopSet))
	b.Press("Import 3 rows")
	b.WaitText("#summary dd", "3")
	wizardClick(b, `[value="add-scorer  tools"]`)
	b.WaitFor("#scorers-0")
	b.Audit("tools-wizard")
	wizardClick(b, "#start")
	b.WaitText("#verdict", "67% pass on tool calls")
	b.Click("#diagnoses > summary")
	b.WaitText("#diagnoses", "Wrong argument")
	b.Audit("tools-report")

	b.Press("Rows")
	b.WaitText(".tool-calls.paired", `"<b>rush</b>" or left out`)
	marked := webtest.Eval[[]string](b, `[...document.querySelectorAll(".tool-call mark")].map((mark) => mark.textContent)`)
	if !slices.Equal(marked, []string{"order: 7", "order: 8"}) {
		t.Errorf("marked: %q", marked)
	}
	b.Audit("tools-grid")
	b.Open(b.Path() + "?search=track")
	b.WaitText("main", "Where is order 8?")
	if strings.Contains(b.Text("main"), "Good morning") {
		t.Error("a search for the tool found a row without a call")
	}
	b.Press("Download")
	_, workbook := b.Download(func() { b.Press("Download Excel") })
	row := must(must(excelize.OpenReader(bytes.NewReader(workbook))).GetRows("Task Details"))[2]
	if !strings.Contains(strings.Join(row, "|"), `|track({"order": 7})|track({"order": 8})|order|`) {
		t.Errorf("the workbook's second row is %q", row)
	}
}
