package web_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// repeatedAnswers has each question's answer under the seeds 7, 8 and 9. A blank one is refused.
var repeatedAnswers = map[string][3]string{
	"steady": {"yes", "yes", "yes"},
	"shaky":  {"yes", "no, walrus", "yes indeed"},
	"wrong":  {"no", "never", "no"},
	"broken": {"yes", "yes", ""},
}

const repeatedSpec = `{"name": "thrice", "sets": ["faq"], "repeats": 3, "app": {"model": "bot"},
	"scorers": [{"name": "right", "kind": "rule", "rules": [{"op": "contains", "value": "{{reference}}"}]}]%s}`

// repeatedSite has a model with the fixed seed 7, whose answers depend on the seed alone.
type repeatedSite struct {
	*contract
	site     *webtest.Site
	analyst  *webtest.Client
	provider *llmtest.Server
}

func newRepeatedSite(t *testing.T) repeatedSite {
	t.Parallel()
	s := repeatedSite{site: webtest.New(t)}
	s.provider = llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		answer := repeatedAnswers[strings.TrimSuffix(call.User, "?")][gjson.GetBytes(call.Body, "seed").Int()-7]
		if answer == "" {
			return llmtest.Response{Status: http.StatusBadRequest, Text: "Past the context length."}
		}
		return llmtest.Response{Text: answer}
	})
	model := s.provider.Model("bot")
	model.Params = eval.Params{"seed": 7}
	must(s.site.Workspace.SaveModel(t.Context(), model, nil))
	s.site.ImportSet(t, s.site.Workspace, "faq", "query,reference,output\nsteady,yes,a\nshaky,yes,b\nwrong,yes,c\nbroken,yes,d\n")
	s.analyst = s.site.As(store.Analyst)
	s.contract = newContract(t, s.site, s.analyst)
	return s
}

// run runs repeatedSpec with more keys, and returns the task's path in the API.
func (s repeatedSite) run(more string) string {
	task := apiTask(s.send(201, "POST /tasks", fmt.Sprintf(repeatedSpec, more)))
	wantJSON(s.t, s.send(200, "GET "+task+"?wait=50", ""), "status", "succeeded")
	return task
}

func TestRepeatsGetTheirOwnSeedsAndLines(t *testing.T) {
	s := newRepeatedSite(t)
	wantJSON(t, s.send(200, "POST /try?rows=2", fmt.Sprintf(repeatedSpec, "")), "tried.#", "2", "estimate.app.calls", "12", "estimate.repeats", "3")
	task := s.run("")
	wantJSON(t, s.send(200, "GET "+task, ""), "progress", `{"total":12,"done":12,"errors":1}`)
	wantJSON(t, s.send(200, "GET "+task+"/results?per_page=2", ""), "total", "4", "items.#.position", "[0,0,0,1,1,1]",
		"items.#.repeat", "[1,2,3,1,2,3]", "items.#.output", `["yes","yes","yes","yes","no, walrus","yes indeed"]`)
	if summary := s.analyst.Get("/w/1" + task).Body; !strings.Contains(summary, "The seed parameter goes up by one") {
		t.Errorf("the report does not tell of the seeds: %.300s", summary)
	}

	wantJSON(t, s.send(422, "POST "+task+"/annotations", `{"position": 1, "rating": "bad"}`), "problems.0.field", "repeat")
	wantJSON(t, s.send(422, "POST "+task+"/annotations", `{"position": 1, "repeat": 4, "rating": "bad"}`), "problems.0.field", "repeat")
	wantJSON(t, s.send(200, "POST "+task+"/annotations", `{"position": 1, "repeat": 2, "rating": "bad"}`), "output", "no, walrus")

	lines := "[" + strings.ReplaceAll(strings.TrimSpace(s.send(200, "GET "+task+"/export?format=jsonl", "").Body), "\n", ",") + "]"
	wantJSON(t, &webtest.Reply{Body: lines}, "#.repeat", "[1,2,3,1,2,3,1,2,3,1,2,3]", "#(annotations)#.output", `["no, walrus"]`)
	table := must(csv.NewReader(strings.NewReader(s.send(200, "GET "+task+"/export?format=csv", "").Body)).ReadAll())
	var got []string
	for _, record := range table[4:7] {
		got = append(got, record[1]+"/"+record[slices.Index(table[0], "repeat")]+" "+record[slices.Index(table[0], "rating")])
	}
	if want := []string{"3/1 ", "3/2 bad", "3/3 "}; len(table) != 13 || !slices.Equal(got, want) {
		t.Errorf("the CSV file has %d lines, with %q", len(table), got)
	}
	if workbook := unpacked(s.send(200, "GET "+task+"/export?format=xlsx", "").Body); !strings.Contains(workbook, "yes indeed") {
		t.Error("the workbook lacks the third repeat")
	}

	calls := s.provider.Calls()
	again := apiTask(s.send(201, "POST "+task+"/rescore", `{"scorers": [{"kind": "rule", "rules": [{"op": "contains", "value": "no"}]}]}`))
	wantJSON(t, s.send(200, "GET "+again+"?wait=50", ""), "progress.done", "12")
	if s.provider.Calls() != calls {
		t.Error("the re-score called the application")
	}
}

func TestRepeatsAreRefusedWhereTheyMeanNothing(t *testing.T) {
	s := newRepeatedSite(t)
	for keys, want := range map[string]string{
		`"repeats": 0, "app": {"model": "bot"}`:                                                                 "between 1 and 10",
		`"repeats": 11, "app": {"model": "bot"}`:                                                                "between 1 and 10",
		`"repeats": 2, "app": {"kind": "recorded"}`:                                                             "“baseline” are recorded",
		`"repeats": 2, "app": {"model": "bot"}, "compare": {"variants": [{"app": {"kind": "recorded"}}]}`:       "“B” are recorded",
		`"repeats": 2, "app": {"url": "http://service.invalid", "body": "{\"q\": \"{{query}}\", \"seed\": 1}"}`: "fixed seed",
	} {
		problem := gjson.Get(s.send(422, "POST /check", `{"name": "n", "sets": ["faq"], `+keys+"}").Body, "problems.0")
		if problem.Get("field").Str != "repeats" || !strings.Contains(problem.Get("message").Str, want) {
			t.Errorf("%s gave %s", keys, problem)
		}
	}
	wantJSON(t, s.send(200, "POST /check", `{"name": "n", "sets": ["faq"], "repeats": 1, "app": {"kind": "recorded"}}`), "repeats", "")
}

func TestGridFindsRowsByAnyRepeat(t *testing.T) {
	s := newRepeatedSite(t)
	task := "/w/1" + s.run("")
	for _, edit := range []string{"1/annotation?variant=0&repeat=2", "1/annotation?variant=0&repeat=3"} {
		s.analyst.HTMX().Post(task+"/rows/"+edit, url.Values{"field": {"rating"}, "value": {"bad"}}).WantStatus(http.StatusOK)
	}
	message := s.analyst.Get(task).Find(`a[href*="message="]`).AttrOr("href", "?none")
	for query, want := range map[string]string{
		"stability=unstable": "shaky", "stability=always": "steady", "varies=true": "shakywrong", "search=WALRUS": "shaky",
		"errors=any": "broken", "errors=metric": "", message[strings.Index(message, "?")+1:]: "broken",
		"rating=bad": "shaky", "disagree=true": "shaky", "sort=lowest": "wrongshakysteadybroken",
	} {
		if got := s.analyst.Get(task + "/rows?" + query).WantStatus(http.StatusOK).Find(".rows-query").Text(); got != want {
			t.Errorf("%s lists %q, want %q", query, got, want)
		}
	}
	page := s.analyst.Get(task+"/rows?rating=bad").WantText("#outputs-count", "2 outputs").WantText("#row-1 th", "Mean 0.67", "Unstable")
	page.WantText("#output-1-0-2", "Repeat 2", "no, walrus").WantText("#output-1-0-2 [aria-pressed=true]", "Bad")
	if page.Find("#output-1-0 [aria-pressed=true]").Length() > 0 {
		t.Error("the first repeat shows the rating of another")
	}
	s.analyst.Get(task+"/rows/1?differences=true").WantText("#output-1-0-3 ins", "indeed")
	s.analyst.Get(task+"/rows/1/history").WantText("body", "Repeat 2", "Repeat 3")
	s.analyst.Get(task + "/rows/1/details?repeat=4").WantStatus(http.StatusNotFound)
}

func TestRepeatsAreRatedSideBySide(t *testing.T) {
	s := newRepeatedSite(t)
	task := s.run(`, "compare": {"variants": [{"name": "asking", "app": {"prompt": "{{query}}?"}}]}`)
	b := s.analyst.Browser()
	b.Open("/w/1" + task + "/rows")
	b.Audit("repeats-grid")
	b.Click("#output-1-0-2 .rows-excerpt")
	b.Keys("jb")
	b.WaitText("#review-progress", "1 of 4")
	wantJSON(t, s.send(200, "GET "+task+"/results", ""), "items.#(annotations)#.[position,variant,repeat]", `[[1,"asking",2]]`)
	b.Open("/w/1" + task + "/rows/1")
	b.WaitText("#output-1-1-2 [aria-pressed=true]", "Bad")
	b.Audit("repeats-focus")
}

func TestBlindReviewShowsTheFirstRepeatAndWithholdsThemAll(t *testing.T) {
	s := newRepeatedSite(t)
	task := "/w/1" + s.run("")
	must(must(s.site.Workspace.TaskResults(t.Context(), 1)).CreateQueue(t.Context(), "right", 4, 1))
	person := s.site.As(store.Annotator)
	person.Get(task + "/rows/1/details?repeat=2").WantStatus(http.StatusConflict)
	var seen []string
	for range 4 {
		page := person.Get(task + "/reviews/1")
		seen = append(seen, strings.TrimSpace(page.Text(".focus-text")))
		score := url.Values{"field": {eval.FieldScore + "right"}, "value": {"1"}}
		person.HTMX().Post(page.Find("[data-output]").AttrOr("data-save", ""), score).WantStatus(http.StatusOK)
	}
	if slices.Sort(seen); !slices.Equal(seen, []string{"no", "yes", "yes", "yes"}) {
		t.Errorf("the reviewer saw %q", seen)
	}
}

func TestReportSaysWhenRepeatsNeverDiffer(t *testing.T) {
	s := newRepeatedSite(t)
	task := s.run(`, "compare": {"variants": [{"name": "parrot", "app": {"system": "{{query}}", "prompt": "steady"}}]}`)
	page := s.analyst.Get("/w/1"+task).WantText("main", "parrot gave the same text in every repeat")
	if strings.Contains(page.Body, "baseline gave the same text") {
		t.Error("the baseline's repeats differ")
	}
}
