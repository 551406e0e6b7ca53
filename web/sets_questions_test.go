package web_test

import (
	"net/http"
	"strconv"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

const citiesCSV = "question,reference,output\nBiggest city?,\"['New York', 'NYC']\",NYC\nCapital?,Paris,Rome\n"

func TestThePreviewAsksOnlyWhatTheFileLeavesOpen(t *testing.T) {
	site := webtest.New(t)
	b := site.As(store.Analyst).Browser()
	settled := func() { b.WaitGone(".htmx-request, .htmx-settling") }
	b.Open("/w/1/sets/new")
	b.Attach("#set-file", fileToUpload(t, "cities.json", `{"train": [{"input": {"question": "Old?"}}], "test": [
		{"input": {"question": "Biggest city?"}, "expected": ["New York", "NYC"], "contexts": "East|Coast", "output": "NYC"}]}`))
	b.WaitText(".problems", "More than one list")
	b.Audit("sets-preview-rows-key")
	b.Choose("#set-rows_key", "test")
	b.WaitText(".problems", "input.question")
	settled()
	b.Choose("#set-columns-query", "input.question")
	b.WaitText("#set-import", "Import 1 row")
	settled()
	b.Choose("#set-passage_separator", "Bar (|)")
	b.WaitText("tbody", `["East","Coast"]`)
	settled()
	b.Click("[name=reference_list][value=any]")
	b.WaitFor("[name=reference_list][value=any][checked]")
	settled()
	b.Audit("sets-preview-questions")
	b.Press("Import 1 row")
	b.WaitText(".facts", "Any one item")
	b.Audit("sets-page-lists")

	set := must(site.Workspace.Sets(t.Context()))[0]
	row := must(site.Workspace.SetRows(t.Context(), set, 0, 1))[0]
	if row.Query() != "Biggest city?" || len(row.Passages()) != 2 || set.ReferenceList != eval.ReferenceAny {
		t.Errorf("the set is %+v, and its row %q", set, row.Cells)
	}
	const questions = "[name=rows_key], [name=passage_separator], [name=reference_list]"
	if asked := previewSet(site.As(store.Analyst), "plain.csv", wizardFAQ).Find(questions).Length(); asked > 0 {
		t.Errorf("a plain file is asked %d questions", asked)
	}
}

func TestTheWizardAsksWhatListsMeanIfTheSetDoesNotSay(t *testing.T) {
	s := newWizardSite(t)
	if s.analyst.Get(wizardPath).Find("[name=reference_list]").Length() > 0 {
		t.Error("a set without lists is asked about them")
	}
	s.ImportSet(t, s.Workspace, "cities", citiesCSV)
	page := s.edit(s.edit(s.analyst.Get(wizardPath), "sets", "cities"), "do", "add-scorer  rule")
	page = s.send(page, wizardPath+"/start").WantStatus(http.StatusUnprocessableEntity).
		WantText("#reference_list", "holds lists")
	if page.Find("[name='app.column'] [value=reference]").Length() > 0 {
		t.Error("the reference is offered as the output")
	}
	s.send(page, wizardPath+"/start", "reference_list", "any").WantStatus(http.StatusOK)
	task := s.task("cities")
	if task.Frozen.ReferenceList != eval.ReferenceAny {
		t.Errorf("the task has %q", task.Frozen.ReferenceList)
	}

	b := s.analyst.Browser()
	b.Open(wizardPath + "?copy=" + strconv.FormatInt(task.ID, 10))
	b.WaitFor("[name=reference_list][value=any]:checked")
	b.Audit("wizard-reference-list")
}
