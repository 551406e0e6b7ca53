package web_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval/llm/llmtest"
	"assay/jobs"
	"assay/web/webtest"
)

// capitals answers two of the journey's three questions rightly, and as a judge fails the wrong answer.
func capitals(call llmtest.Call) llmtest.Response {
	if strings.Contains(call.User, `"score"`) {
		if strings.Contains(call.User, "Sydney") {
			return llmtest.Response{Text: `{"reason": "Wrong city.", "score": 0}`}
		}
		return llmtest.Response{Text: `{"reason": "Right city.", "score": 1}`}
	}
	for country, city := range map[string]string{"France": "Paris", "Japan": "Tokyo", "Australia": "Sydney"} {
		if strings.Contains(call.User, country) {
			return llmtest.Response{Text: "It is " + city + "."}
		}
	}
	return llmtest.Response{Text: "Hello."}
}

// TestNewcomersJourneyInChromium goes from a new server to a workbook by clicks alone.
func TestNewcomersJourneyInChromium(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	webtest.Check(t, jobs.AddSample(t.Context(), site.Jobs))
	b := site.Stranger().Browser()
	b.Open(must(site.Server.SetupPath(t.Context())))
	b.Fill("[name=name]", "admin")
	b.Fill("[name=password]", webtest.Password)
	b.Click("button.primary")
	b.WaitFor("#first-steps")
	b.Audit("first-steps")
	b.Press("Read the sample’s report")
	b.WaitText("#verdict", "new bot is better than baseline")

	addModel(b, llmtest.New(t, capitals).URL)
	addApplication(b)
	startTask(b, filledTemplate(t, b))

	b.Press("Tasks")
	b.WaitText(".task-row", "Succeeded")
	b.WaitText(".task-row .task-score", "67%")
	b.WaitGone("#first-steps")
	b.Press("View report")
	b.WaitText("#verdict", "67% correct")
	b.Click("#spending > summary")
	b.WaitText("#spending", "Judges")
	b.Press("Rows")
	b.WaitText("main", "It is Sydney.")
	b.Press("Download")
	_, workbook := b.Download(func() { b.Press("Download Excel") })
	checkWorkbook(t, workbook)
}

func addModel(b *webtest.Browser, baseURL string) { addModelNamed(b, "atlas", baseURL) }

func addModelNamed(b *webtest.Browser, name, baseURL string) {
	b.Press("Models")
	b.Press("Add a model")
	b.Fill("[name=base_url]", baseURL)
	b.Fill("[name=model]", name)
	b.Fill("[name=key]", "a-key-for-"+name)
	b.Press("Test")
	b.WaitText("#model-test", "The model works")
	b.Press("Save model")
	b.WaitText("tbody", name)
}

func addApplication(b *webtest.Browser) {
	b.Press("Applications")
	b.Press("New application")
	b.Fill("#name", "Geographer")
	b.Choose("#model", "atlas")
	b.Fill("#cells-0-value", "What is the capital of Japan?")
	b.Click("#try-button")
	b.WaitText("main", "It is Tokyo.")
	b.Press("Save application")
	b.WaitText("h1", "Geographer")
}

// filledTemplate downloads the basic template, and returns the path of a copy with three rows and a custom column.
func filledTemplate(t *testing.T, b *webtest.Browser) string {
	b.Press("Sets")
	b.Press("Upload a set")
	_, template := b.Download(func() { b.Press("Basic template") })
	book := must(excelize.OpenReader(bytes.NewReader(template)))
	sheet := book.GetSheetName(0)
	webtest.Check(t, book.SetCellStr(sheet, "C1", "continent"))
	for cell, row := range map[string][]string{
		"A2": {"What is the capital of France?", "Paris", "Europe"},
		"A3": {"What is the capital of Japan?", "Tokyo", "Asia"},
		"A4": {"What is the capital of Australia?", "Canberra", "Oceania"},
	} {
		webtest.Check(t, book.SetSheetRow(sheet, cell, &row))
	}
	return fileToUpload(t, "capitals.xlsx", must(book.WriteToBuffer()).String())
}

// startTask uploads the set from within the wizard, where it takes the sample's place.
func startTask(b *webtest.Browser, setPath string) {
	b.Press("Applications")
	b.Press("Evaluate")
	b.WaitText("#summary dd", "40")
	b.Press("Upload a set")
	b.Attach("#set-file", setPath)
	b.WaitText("dialog[open] tbody", "Canberra")
	b.Press("Import 3 rows")
	b.WaitText("#summary dd", "3")
	wizardClick(b, `[value="add-scorer  judge"]`)
	b.WaitFor("#scorers-0")
	wizardClick(b, `[value="add-scorer  rule"]`)
	b.WaitFor("#scorers-1")
	b.WaitText("#summary", "3 to applications, 3 to judges")
	b.Audit("wizard-benchmark")
	wizardClick(b, "#start")
	b.WaitText("h1", "Geographer on capitals.xlsx")
}

func checkWorkbook(t *testing.T, content []byte) {
	book := must(excelize.OpenReader(bytes.NewReader(content)))
	if sheets := book.GetSheetList(); !slices.Equal(sheets, []string{"Evaluation Task", "Task Details", "Findings"}) {
		t.Fatalf("the sheets are %q", sheets)
	}
	summary := strings.Join(slices.Concat(must(book.GetRows("Evaluation Task"))...), "|")
	if !strings.Contains(summary, "67% correct") || strings.Contains(summary, "a-key-for-atlas") {
		t.Errorf("the first sheet holds %s", summary)
	}
	rows := must(book.GetRows("Task Details"))
	for heading, want := range map[string][]string{
		"continent":          {"Europe", "Asia", "Oceania"},
		"output":             {"It is Paris.", "It is Tokyo.", "It is Sydney."},
		"correctness":        {"1", "1", "0"},
		"correctness reason": {"Right city.", "Right city.", "Wrong city."},
		"rules":              {"1", "1", "0"},
	} {
		column := slices.Index(rows[0], heading)
		if column < 0 {
			t.Fatalf("%q is not among the headings %q", heading, rows[0])
		}
		var got []string
		for _, row := range rows[1:] {
			got = append(got, row[column])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q, want %q", heading, got, want)
		}
	}
}
