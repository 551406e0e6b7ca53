package web_test

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/api"
	"assay/web/webtest"
)

// checkRig is a site with the set "prices", whose outputs are all right, and two judges. The model "keen" passes only
// an output that gives its own row's price and invents nothing. The model "lax" passes everything.
type checkRig struct {
	*webtest.Site
	t        *testing.T
	analyst  *webtest.Client
	provider *llmtest.Server
	garbling atomic.Bool
	// gate, when locked, holds the replies.
	gate sync.RWMutex
}

const checkRows = 24

func priceOf(row int) string { return fmt.Sprintf("costs %d euros", 110+7*row) }

func pricesCSV() string {
	csv := "query,reference,output,passages,human\n"
	for i := range checkRows {
		fact := fmt.Sprintf("The lamp of aisle %d %s.", i+1, priceOf(i))
		csv += fmt.Sprintf("How much is the lamp of aisle %d?,It %s.,%s,%[3]s,%d\n", i+1, priceOf(i), fact, i%2)
	}
	return csv
}

func newCheckRig(t *testing.T) *checkRig {
	t.Parallel()
	r := &checkRig{t: t, Site: webtest.New(t)}
	r.provider, r.analyst = llmtest.New(t, r.respond), r.As(store.Analyst)
	for _, name := range []string{"keen", "lax"} {
		model := r.provider.Model(name)
		model.InputPrice, model.OutputPrice = new(10.0), new(30.0)
		must(r.Workspace.SaveModel(t.Context(), model, nil))
	}
	r.ImportSet(t, r.Workspace, "prices", pricesCSV())
	return r
}

func (r *checkRig) respond(call llmtest.Call) llmtest.Response {
	r.gate.RLock()
	defer r.gate.RUnlock()
	if r.garbling.Load() {
		return llmtest.Response{Text: "Hm."}
	}
	right := call.Model == "lax"
	_, output, _ := strings.Cut(strings.Join(strings.Fields(call.User), " "), "<data_answer>")
	output, _, _ = strings.Cut(output, "</data_answer>")
	for i := range checkRows {
		right = right || strings.Contains(call.User, fmt.Sprintf("aisle %d?", i+1)) && strings.Contains(output, priceOf(i))
	}
	sentences := llmtest.RAGEntries(call, `"evidence": [1], "check": "c", "verdict": "supported"`)
	return llmtest.Response{Text: fmt.Sprintf(`{"reason": "So it seems.", "score": %d, "category": %q, "items": [{"n": 1, "reason": "r", "met": %t}],
		"sentences": %s, "refusal": false, "useful_passages": [1]}`,
		map[bool]int{true: 1}[right], map[bool]string{true: "right", false: "wrong"}[right], right, sentences)}
}

const ownPrompt = "Is it so?\n{{query}}\n{{reference}}\n<data_answer>{{output}}</data_answer>"

func pricesSpec(name string, judge eval.Scorer) eval.Spec {
	if judge.Kind == "" {
		judge.Name, judge.Kind = "right", eval.ScorerJudge
	}
	return eval.Spec{Name: name, Sets: []string{"prices"}, App: eval.App{Kind: eval.AppRecorded}, Scorers: []eval.Scorer{judge}}
}

func (r *checkRig) run(judge eval.Scorer) int64 {
	return r.RunTask(r.t, r.Workspace, pricesSpec("Prices", judge)).ID
}

// check presses the page's button, and returns the page once the check has ended.
func (r *checkRig) check(id int64, changes url.Values) *webtest.Reply {
	r.t.Helper()
	r.analyst.Get(taskPath(id, "/check")).Submit(".checks form", changes).WantStatus(200)
	storetest.AwaitJobs(r.t, r.DB, store.JudgeTryJob)
	return r.analyst.Get(taskPath(id, "/check"))
}

func (r *checkRig) summary(id int64) *webtest.Reply {
	return r.analyst.API().Get(fmt.Sprintf("%s/tasks/%d/summary", api.Prefix, id)).WantStatus(200)
}

const allCaught = "The judge caught 20 of 20 planted faults, and kept its score on 10 of 10 harmless changes."

func TestCheckShowsItsCostFirstAndChangesNoFigure(t *testing.T) {
	r := newCheckRig(t)
	id := r.run(eval.Scorer{Model: "keen", Template: "correctness"})
	before := r.summary(id)
	r.analyst.Get(taskPath(id, "")).WantText("#trust", "The judge of", "has not been checked", "Check this judge")
	r.analyst.Get(taskPath(id, "/check")).WantText(".check-start", "20 spoiled and 10 harmless", "30 calls", "costing about")
	if r.provider.Calls() != checkRows {
		t.Fatal("the price cost calls")
	}
	r.check(id, nil).WantText(".check-result", allCaught, "never that it is good")
	r.analyst.Get(taskPath(id, "")).WantText("#trust", allCaught, "never that it is good")
	wantJSON(t, r.summary(id), "judge_checks.right", `{"planted":20,"caught":20,"controls":10,"kept":10}`,
		"trust.0.level", "checked", "verdict.warnings", "", "variants", gjson.Get(before.Body, "variants").String())
	if r.check(id, nil); r.provider.Calls() != checkRows+30 {
		t.Errorf("checking twice took %d calls", r.provider.Calls()-checkRows)
	}
}

func TestLaxJudgeIsWarnedOfWithItsMisses(t *testing.T) {
	r := newCheckRig(t)
	id := r.run(eval.Scorer{Model: "lax", Template: "correctness"})
	page := r.check(id, nil).WantText(".check-miss", "A number changed", "Another row's answer", "cut short", "So it seems.")
	if misses := page.Find(".check-miss").Length(); misses != 20 {
		t.Errorf("%d misses are shown", misses)
	}
	const warning = "its judge failed the check on planted faults"
	r.analyst.Get(taskPath(id, "")).WantText("#verdict .notice", warning, "caught 0 of 20", "Show the misses")
	wantJSON(t, r.summary(id), "judge_checks.right.failed", "true", "trust.0.level", "unreliable", "verdict.warnings.#", "1")
	later := r.RunTask(t, r.Workspace, pricesSpec("Later", eval.Scorer{Model: "lax", Template: "correctness"})).ID
	compare := strings.Replace(taskPath(id, ""), fmt.Sprint("/tasks/", id), fmt.Sprintf("/compare?before=%d&after=%d", id, later), 1)
	r.analyst.Get(compare).WantText("#verdict .notice", "Prices", warning)
	r.analyst.Get(taskPath(later, "")).WantText("#verdict .notice", warning+" in an earlier task", "Check this judge")
	other := r.RunTask(t, r.Workspace, pricesSpec("Other", eval.Scorer{Model: "keen", Template: "correctness"})).ID
	wantJSON(t, r.summary(other), "trust.0.level", "unchecked")
}

func TestEveryKindOfJudgeCanBeChecked(t *testing.T) {
	for name, judge := range map[string]eval.Scorer{
		"scale":      {Prompt: ownPrompt},
		"categories": {Prompt: ownPrompt, Categories: eval.Categories{{Name: "right", Value: 1}, {Name: "wrong"}}},
		"checklist":  {Checklist: "Says that {{reference}}"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newCheckRig(t)
			judge.Model = "keen"
			id := r.run(judge)
			r.analyst.Get(taskPath(id, "/check")).WantText(".check-start", "Choose the faults").Submit(".checks form", nil).WantStatus(409)
			r.check(id, url.Values{"faults": {"number", "other_answer"}}).WantText(".check-result", "caught 20 of 20", "kept its score on 10 of 10")
			r.check(id, url.Values{"faults": {"invented"}}).WantText(".check-result", "caught 0 of 20")
		})
	}
}

func TestRAGCheckMakesOneCallForEachCopy(t *testing.T) {
	r := newCheckRig(t)
	id := r.run(eval.Scorer{Kind: eval.ScorerRAG, Model: "lax", References: eval.ReferencesIgnore})
	before := r.provider.Calls()
	r.check(id, nil).WantText(".check-result", "faithfulness", "caught 0 of 20", "10 of 10")
	if calls := r.provider.Calls() - before; calls != 30 {
		t.Errorf("it made %d calls", calls)
	}
}

func TestErrorsOfACheckAreNeitherCaughtNorMissed(t *testing.T) {
	r := newCheckRig(t)
	id := r.run(eval.Scorer{Model: "keen", Template: "correctness"})
	r.garbling.Store(true)
	r.check(id, nil).WantText(".check-result", "the check shows nothing", "error on 30 copies")
	wantJSON(t, r.summary(id), "judge_checks.right.planted", "0", "judge_checks.right.errors", "30", "trust.0.level", "unchecked")
	r.garbling.Store(false)
	r.check(id, nil).WantText(".check-result", allCaught)
}

func TestCheckPassesTheCapOnlyWhenAskedTo(t *testing.T) {
	r := newCheckRig(t)
	spec := pricesSpec("Prices", eval.Scorer{Model: "keen", Template: "correctness"})
	spec.Cap.Tokens = r.RunTask(t, r.Workspace, spec).Usage.Tokens() + 1
	spec.Name = "Capped"
	id := r.RunTask(t, r.Workspace, spec).ID
	// The first request may make the calls that start before one is stored. The second may make none.
	var calls [2]int
	for i := range calls {
		r.analyst.API().JSON("POST", fmt.Sprintf("%s/tasks/%d/judge-checks", api.Prefix, id), struct{}{}).WantStatus(200)
		storetest.AwaitJobs(t, r.DB, store.JudgeTryJob)
		calls[i] = r.provider.Calls()
	}
	if calls[0] != calls[1] || calls[0] >= 2*checkRows+30 {
		t.Errorf("the calls so far were %v", calls)
	}
	wantJSON(t, r.summary(id), "trust.0.level", "unchecked")
	r.analyst.Get(taskPath(id, "/check")).WantText(".check-result", "reached the task's cap").WantText(".check-start", "past the task's cap")
	r.check(id, nil).WantText(".check-result", allCaught, "has taken 30 calls")
}

func TestJudgeNearChanceIsWarnedOf(t *testing.T) {
	r := newCheckRig(t)
	spec := pricesSpec("Prices", eval.Scorer{Model: "lax", Template: "correctness"})
	spec.Labels = map[string]string{"right": "human"}
	id := r.RunTask(t, r.Workspace, spec).ID
	r.analyst.Get(taskPath(id, "")).WantText("#verdict .notice", "agrees with people on 12 of 24 outputs", "chance")
	wantJSON(t, r.summary(id), "verdict.warnings.#", "1", "judge_checks", "")
}

func TestTrialIsCheckedOnlyByItsOwner(t *testing.T) {
	r := newCheckRig(t)
	client := r.analyst.API()
	trial := client.JSON("POST", api.Prefix+"/try", pricesSpec("Prices", eval.Scorer{Model: "keen", Template: "correctness"})).WantStatus(200)
	address := api.Prefix + "/try/judge-checks?trial=" + gjson.Get(trial.Body, "id").String()
	r.Member(r.Workspace, "other", store.Analyst).API().Get(address).WantStatus(409)
	priced := client.Get(address).WantStatus(200)
	wantJSON(t, client.JSON("POST", address, struct{}{}), "judges.0.check.caught", gjson.Get(priced.Body, "judges.0.spoiled").String())
	if calls := r.provider.Calls() - 3; int64(calls) != gjson.Get(priced.Body, "judges.0.cost.calls").Int() {
		t.Errorf("it made %d calls after saying %s", calls, priced.Body)
	}
}

func TestTrialIsCheckedFromTheWizard(t *testing.T) {
	r := newCheckRig(t)
	spec := pricesSpec("Prices", eval.Scorer{Model: "lax", Template: "correctness"})
	edit := taskPath(must(r.Workspace.SaveDraft(t.Context(), store.Submission{Spec: spec})), "/edit")
	form := r.analyst.Get(edit).Form("form:has(#trial)")
	trial := r.analyst.Post(edit[:strings.Index(edit, "/tasks/")]+"/tasks/new/try", form).WantStatus(200)
	r.analyst.Get(trial.Find("#check-trial").AttrOr("href", "")).WantText(".check-start", "costing about").
		Submit(".checks form", nil).WantText(".check-result", "caught 0 of").WantText(".check-miss", "A number changed")
}

func TestBrowserPricesTickedFaultsAndFollowsTheCheck(t *testing.T) {
	r := newCheckRig(t)
	id := r.run(eval.Scorer{Model: "keen", Prompt: ownPrompt})
	b := r.analyst.Browser()
	b.Open(taskPath(id, ""))
	b.Audit("trust-unchecked")
	b.Click("#trust a")
	b.WaitText(".check-start", "Choose the faults")
	b.Click("[value=number]")
	b.WaitText(".check-start", "30 calls")
	b.Click("[value=invented]")
	b.Audit("check-price")
	func() {
		r.gate.Lock()
		defer r.gate.Unlock() // or else a failure would leave the provider unable to close
		b.Click(".check-start button")
		b.WaitText(".checks", "Copies judged: 0 of 30")
	}()
	b.WaitText(".check-result", "caught 10 of 20")
	b.Audit("check-misses")
	b.Open(taskPath(id, ""))
	b.WaitText("#trust", "Do not rely on")
	b.Audit("trust-warning")
}

// checkAJudge takes each route of a check once. The model "judge" must give every output a score of 1.
func checkAJudge(t *testing.T, site *webtest.Site, c *contract) {
	site.ImportSet(t, site.Workspace, "prices", pricesCSV())
	spec := pricesSpec("prices", eval.Scorer{Model: "judge", Prompt: ownPrompt})
	task := fmt.Sprint("/tasks/", site.RunTask(t, site.Workspace, spec).ID)
	wantJSON(t, c.send(200, "GET "+task+"/judge-checks?metric=right&faults=number", ""), "judges.0.cost.calls", "30")
	c.send(409, "POST "+task+"/judge-checks", "")
	c.send(422, "POST "+task+"/judge-checks", `{"metric": "right", "faults": ["typo"]}`)
	c.send(422, "POST "+task+"/judge-checks", `{"metric": "wrong"}`)
	const request = `{"metric": "right", "faults": ["number"]}`
	c.send(200, "POST "+task+"/judge-checks", request)
	storetest.AwaitJobs(t, site.DB, store.JudgeTryJob)
	wantJSON(t, c.send(200, "GET "+task+"/judge-checks", ""), "judges.0.misses.#", "20", "judges.0.misses.0.fault", "number")
	wantJSON(t, c.send(200, "GET "+task+"/summary", ""), "judge_checks.right.caught", "0")

	trial := "/try/judge-checks?trial=" + gjson.Get(c.send(200, "POST /try", eval.JSONText(spec)).Body, "id").String()
	wantJSON(t, c.send(200, "GET "+trial, ""), "judges.0.built_in", "false")
	wantJSON(t, c.send(200, "POST "+trial, request), "judges.0.check.failed", "true")
}
