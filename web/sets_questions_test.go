package web_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

const citiesCSV = "question,reference,output\nBiggest city?,\"['New York', 'NYC']\",NYC\nCapital?,Paris,Rome\n"

func TestThePreviewAsksOnlyWhatTheFileLeavesOpen(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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

func TestTheAPITakesWhatListsMeanWithASetOrATask(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	c := site.As(store.Analyst).API()
	upload := func(name, meaning string) *webtest.Reply {
		return c.Upload("/api/v1/sets", url.Values{"name": {name}, "reference_list": {meaning}}, "file", "cities.csv", []byte(citiesCSV))
	}
	check := func(sets, rest string) *webtest.Reply {
		return c.Do(http.MethodPost, "/api/v1/check", "application/json", strings.NewReader(`{"name": "t", "sets": [`+sets+`],
			"app": {"kind": "recorded"}, "scorers": [{"kind": "rule", "rules": [{"op": "equals", "value": "{{reference}}"}]}]`+rest+`}`))
	}
	wantJSON(t, upload("open", "").WantStatus(http.StatusCreated), "list_references", "1", "reference_list", "")
	wantJSON(t, upload("any", "any").WantStatus(http.StatusCreated), "reference_list", "any")
	upload("whole", "whole").WantStatus(http.StatusCreated)
	upload("bad", "some").WantStatus(http.StatusUnprocessableEntity)

	wantJSON(t, check(`"any"`, ""), "reference_list", "any")
	wantJSON(t, check(`"any"`, `, "reference_list": "whole"`), "reference_list", "whole")
	for _, sets := range []string{`"open"`, `"any", "open"`, `"any", "whole"`} {
		if reply := check(sets, "").WantStatus(http.StatusUnprocessableEntity); !strings.Contains(reply.Body, "holds lists") {
			t.Errorf("%s: %s", sets, reply.Body)
		}
		wantJSON(t, check(sets, `, "reference_list": "any"`), "reference_list", "any")
	}
}
