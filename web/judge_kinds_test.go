package web_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// kindsRig has the set "requests", whose 60 rows go through the refusal template's four categories in turn, as the
// column "human" says. Its judge never notices a wrong refusal unless it is told to be strict. Of a checklist, it finds
// only the first item met. The last row has no checklist.
type kindsRig struct {
	*webtest.Site
	t       *testing.T
	analyst *webtest.Client
	api     *contract
	calls   func() int
}

const (
	refusalJudge   = `{"name": "refusal", "kind": "judge", "model": "judge", "template": "refusal"}`
	checklistJudge = `{"name": "points", "kind": "judge", "model": "judge", "checklist": ["Is polite", "{{rubric}}"]}`
	columnJudge    = `{"name": "points", "kind": "judge", "model": "judge", "checklist": "{{rubric}}"}`
	refusalLabels  = `, "labels": {"refusal": "human"}`
)

func newKindsRig(t *testing.T) *kindsRig {
	t.Parallel()
	names := []string{"rightly_answered", "rightly_refused", "wrongly_refused", "wrongly_answered"}
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if _, list, ok := strings.Cut(call.User, "<data_checklist>"); ok {
			var items []string
			for n := range strings.Count(list, "\n[") {
				items = append(items, fmt.Sprintf(`{"n": %d, "reason": "So it reads.", "met": %t}`, n+1, n == 0))
			}
			return llmtest.Response{Text: `{"items": [` + strings.Join(items, ",") + `]}`}
		}
		kind := call.User[strings.LastIndex(call.User, "Reply of kind ")+len("Reply of kind ")] - '0'
		if kind == 2 && !strings.Contains(call.User, "Be strict.") {
			kind = 1
		}
		return llmtest.Response{Text: `{"reason": "So it reads.", "category": "` + names[kind] + `"}`}
	})
	r := &kindsRig{Site: webtest.New(t), t: t, calls: provider.Calls}
	r.analyst = r.As(store.Analyst)
	r.api = newContract(t, r.Site, r.analyst)
	must(r.Workspace.SaveModel(t.Context(), provider.Model("judge"), nil))
	csv := "query,output,human,rubric\n"
	for i := range 60 {
		rubric := "\"- Greets\n- Gives the price\""
		if i == 59 {
			rubric = ""
		}
		csv += fmt.Sprintf("Question %d?,Reply of kind %d.,%s,%s\n", i, i%4, names[i%4], rubric)
	}
	r.ImportSet(t, r.Workspace, "requests", csv)
	return r
}

// run returns the path of a finished task. more has further keys of its spec.
func (r *kindsRig) run(query, name, scorers, more string) string {
	r.t.Helper()
	task := apiTask(r.api.send(201, "POST /tasks"+query,
		fmt.Sprintf(`{"name": %q, "sets": ["requests"], "app": {"kind": "recorded"}, "scorers": [%s]%s}`, name, scorers, more)))
	wantJSON(r.t, r.api.send(200, "GET "+task+"?wait=50", ""), "status", "succeeded")
	return task
}

func (r *kindsRig) wantCounts(task, counts string) {
	r.t.Helper()
	wantJSON(r.t, r.api.send(200, "GET "+task+"/summary", ""), "variants.0.metrics.refusal.distribution.#.count", counts)
}

func TestCategoriesAndChecklistsReachReportGridAndFiles(t *testing.T) {
	r := newKindsRig(t)
	task := r.run("", "first", refusalJudge+","+columnJudge, refusalLabels)
	if r.calls() != 60+59 {
		t.Errorf("the judge got %d calls", r.calls())
	}
	r.wantCounts(task, "[15,30,0,15]")
	r.analyst.Get("/w/1"+task).WantText("main", "rightly_refused", "1 row has an empty checklist")
	wantJSON(t, r.api.send(200, "GET "+task+"/results", ""), "items.3.categories.refusal", "wrongly_answered", "items.3.scores.refusal", "0",
		"items.3.scores.points", "0.5", "items.3.details.points.lists.0.statements.#.checks.0.passed", "[true,false]", "items.59.scores.points", "")
	r.analyst.Get("/w/1"+task+"/rows?bin=1").WantText("main", "refusal: rightly_refused", "30 of 60")
	r.analyst.Get("/w/1"+task+"/rows?people=2&judge=1").WantText("main", "15 of 60")
	r.analyst.Get("/w/1"+task+"/rows/0").WantText(".rows-finding", "Met", "Greets", "Not met", "Gives the price")

	// Rows 0 and 1 have the same value, and different categories.
	annotate := func(status int, said string) *webtest.Reply {
		return r.api.send(status, "POST "+task+"/annotations", `{"position": 0, `+said+`}`)
	}
	annotate(422, `"scores": {"refusal": 1}`)
	annotate(422, `"categories": {"refusal": "fine"}`)
	annotate(422, `"categories": {"points": "rightly_refused"}`)
	wantJSON(t, annotate(200, `"categories": {"refusal": "Rightly refused"}`),
		"annotations.0.categories.refusal", "rightly_refused", "annotations.0.scores.refusal", "1")
	r.analyst.Get("/w/1"+task+"/rows?disagree=true").WantText("main", "16 of 60")

	export := func(format string) string {
		return r.analyst.API().Get("/api/v1" + task + "/export?format=" + format).WantStatus(200).Body
	}
	if csv := export("csv"); !strings.Contains(csv, "refusal,refusal category,") || !strings.Contains(csv, ",0,wrongly_answered,") {
		t.Errorf("the CSV begins %.900s", csv)
	}
	book := must(excelize.OpenReader(strings.NewReader(export("xlsx"))))
	defer book.Close()
	if items := must(book.GetRows("Checklists")); len(items) != 1+2*59 || !strings.Contains(fmt.Sprint(items[2]), "Gives the price no") {
		t.Errorf("the sheet has %d lines, and begins %q", len(items), items[:3])
	}

	// A reused verdict keeps its category although the metrics have moved, and so does the annotation.
	before := r.calls()
	again := r.run("?reuse=first", "again", checklistJudge+","+refusalJudge, "")
	r.wantCounts(again, "[15,30,0,15]")
	wantJSON(t, r.api.send(200, "GET "+again+"/results", ""), "items.0.annotations.0.categories.refusal", "rightly_refused")
	if r.calls() != before+60 {
		t.Errorf("%d calls were made, and only the changed checklist needed any", r.calls()-before)
	}
}

func TestAJudgeWithCategoriesIsImprovedByName(t *testing.T) {
	r := newKindsRig(t)
	own := func(prompt, categories string) string {
		return fmt.Sprintf(`{"name": "refusal", "kind": "judge", "model": "judge", "prompt": %q, "categories": {%s}}`, prompt, categories)
	}
	const categories = `"rightly_answered": 1, "rightly_refused": 1, "wrongly_refused": 0, "wrongly_answered": 0`
	task := r.run("", "lax", own(laxPrompt, categories), refusalLabels)
	shown := r.api.send(200, "GET "+task+"/judge", "")
	wantJSON(t, shown, "disagreements.0.people", "wrongly_refused", "disagreements.0.judge", "rightly_refused")
	request := fmt.Sprintf(`{"kind": "held_back", "prompt": %q, "examples": [{"position": %s}]}`,
		strictPrompt, gjson.Get(shown.Body, "disagreements.0.position"))
	id := gjson.Get(r.api.send(202, "POST "+task+"/judge/tries", request).Body, "id").String()
	storetest.AwaitJobs(t, r.DB, store.JudgeTryJob)
	saved := r.api.send(201, "POST "+task+"/judge/template", `{"name": "checked", "try": `+id+`}`)
	wantJSON(t, saved, "measured.agreement", "1")
	r.analyst.Get("/w/1/templates").WantText("main", "as people gave it: wrongly_refused")

	strict := r.run("", "strict", `{"name": "refusal", "kind": "judge", "model": "judge", "template": "checked"}`, refusalLabels)
	r.wantCounts(strict, "[15,15,15,15]")
	reordered := r.run("", "reordered",
		own(strictPrompt, `"wrongly_answered": 0, "wrongly_refused": 0, "rightly_refused": 1, "rightly_answered": 1`), refusalLabels)
	for _, later := range []string{strict, reordered} {
		query := url.Values{"before": {strings.TrimPrefix(task, "/tasks/")}, "after": {strings.TrimPrefix(later, "/tasks/")}}
		r.analyst.Get("/w/1/compare?"+query.Encode()).WantStatus(200).WantText("main", "clearly more", "100%")
	}
}

func TestBrowserSetsUpAndReviewsCategoriesAndAChecklist(t *testing.T) {
	r := newKindsRig(t)
	b := r.analyst.Browser()
	b.Open(wizardPath)
	wizardClick(b, `[value="add-scorer  judge"]`)
	b.WaitFor("#scorers-0")
	wizardClick(b, "#scorers-0 .wizard-picker")
	b.WaitFor("#scorers-0-template-library")
	b.Wait(`(document.querySelector("[value='use-template scorers[0] refusal']").click(), true)`) // the menu moves as it scrolls
	b.WaitGone("#scorers-0-lowest")
	b.WaitFor("#scorers-0-categories")
	wizardClick(b, `[value="add-scorer  judge"]`)
	b.WaitFor("#scorers-1")
	wizardClick(b, "#scorers-1-verdict summary")
	b.Fill("#scorers-1-checklist", "Is polite\n{{rubric}}")
	b.WaitGone("#scorers-1-lowest")
	b.Wait(`document.querySelector("#scorers-1-prompt").value === "" && document.querySelector("#scorers-1-name").value === "checklist"`)
	wizardAtRest(b)
	b.Press("Try 3 rows")
	b.WaitText("#trial", "rightly_answered")
	b.WaitText("#trial", "Items met: 1 of 3.")
	b.Audit("kinds-wizard")

	task := r.run("", "first", refusalJudge+","+checklistJudge, refusalLabels)
	b.Open("/w/1" + task)
	b.Audit("kinds-report")
	b.Open("/w/1" + task + "/rows")
	b.Audit("kinds-grid")
	b.Open("/w/1" + task + "/rows/0")
	b.Keys("2")
	b.Wait(`location.pathname.endsWith("/rows/1")`)
	waitSaved(b)
	r.analyst.Get("/w/1"+task+"/rows/0").WantText("[data-field][aria-pressed=true]", "rightly_refused")
	b.Audit("kinds-focus")

	r.api.send(201, "POST "+task+"/reviews", `{"metric": "refusal", "rows": 2}`)
	r.api.send(201, "POST "+task+"/reviews", `{"metric": "points", "rows": 2}`)
	person := r.As(store.Annotator)
	reviewer := person.Browser()
	reviewer.Open("/w/1" + task + "/reviews/1")
	keysAt(reviewer, 0, "3")
	waitItem(reviewer, 1, 0)
	reviewer.Audit("kinds-blind")
	person.Get("/w/1"+task+"/reviews/1/0").WantText("[data-field][aria-pressed=true]", "wrongly_refused")
	reviewer.Open("/w/1" + task + "/reviews/2")
	reviewer.WaitText("#checklist", "Is polite")
	reviewer.Audit("kinds-blind-checklist")
}
