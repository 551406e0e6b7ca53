package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/web/webtest"
)

// positionsOn returns the positions of a page's rows, such as "0 3 4".
func positionsOn(page *webtest.Reply) string {
	return strings.Join(page.WantStatus(http.StatusOK).Find("#rows > tbody > tr").Map(func(_ int, row *goquery.Selection) string {
		return strings.TrimPrefix(row.AttrOr("id", ""), "row-")
	}), " ")
}

// smallResult has the qualities in this table, by position and variant. 0 is an application error.
func smallResult(position, variant int) eval.Result {
	quality := [][3]float64{{5, 5, 5}, {4, 1, 5}, {2, 5, 2}, {0, 4, 3}, {5, 3, 4}}[position][variant]
	if quality == 0 {
		return eval.Result{Output: &eval.Output{Error: text.Verbatim("Timed out.")}, Done: true}
	}
	result := answeredResult(position, variant)
	result.Verdicts["quality"].Scores[0].Value = quality
	result.Output.Text = [][3]string{
		{"same", "same", "same"}, {"ΟΔΌΣ", "ΟΔΌΣ", "Straße"}, {"a", "退款需要五天", "a"}, {"", "100%", "100%"}, {"first", "Second", "x"},
	}[position][variant]
	return result
}

func TestGridFiltersSortsAndSearches(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, smallResult, nil)
	me, other := task.site.As(store.Annotator), task.site.As(store.Annotator)
	task.edit(me, 0, 1, "rating", "bad")
	task.edit(other, 2, 0, "tags", "vague")
	task.edit(other, 4, 0, "note", "x")
	task.edit(other, 4, 0, "note", "")
	for query, want := range map[string]string{
		"": "0 1 2 3 4", "page=9": "0 1 2 3 4",
		"review=none": "1 3 4", "review=not-mine": "1 2 3 4", "review=any": "0 2", "review=none&variant=kestrel": "1 2 3 4",
		"score=low": "1 2 3 4", "score=low&variant=baseline": "2", "errors=any": "3", "tag=vague": "2",
		"differ=true": "1 2 4", "differ=true&variant=kestrel": "2 4", "disagree=true": "0 1",
		"versus=better": "1 2", "versus=better&score=low": "", "column=category&value=topic-4": "2",
		"sort=lowest": "1 2 3 4 0", "sort=highest&variant=baseline": "0 4 1 2 3",
		"sort=losses": "1 4 0 2 3", "sort=gains": "2 1 0 4 3",
		"search=οδός": "1", "search=STRAß": "1", "search=需要": "2", "search=%25": "3", "search=Refund+4": "4",
		"search=firstsecond": "", "search=timed": "", "search=s&errors=app": "3",
	} {
		if got := positionsOn(me.Get(task.path + "/rows?" + query)); got != want {
			t.Errorf("%s picks %q, want %q", query, got, want)
		}
	}
	for _, query := range []string{"variant=x", "metric=x", "bin=5", "bin=x", "people=-1", "best=3", "sort=x", "column=x", "outcome=x"} {
		me.Get(task.path+"/rows?"+query).WantStatus(http.StatusUnprocessableEntity).WantText("main", query)
	}
	me.Get(task.path+"/rows").WantText("#review-progress", "2 of 5 reviewed").WantText("#output-3-0", "Timed out.")
	me.Get(task.path+"/rows/figures").WantText("#figures-0", "Quality 4.00 · 75% pass · 1 error")
	me.Get(task.path + "/rows/5").WantStatus(http.StatusNotFound)

	focus := me.Get(task.path + "/rows/2?review=none")
	for rel, want := range map[string]string{"prev": "/rows/1?review=none", "next": "/rows/3?review=none"} {
		if got := focus.Find("a[rel="+rel+"]").AttrOr("href", ""); got != task.path+want {
			t.Errorf("%s leads to %s, want %s", rel, got, want)
		}
	}
}

func TestSearchFindsOutputsThatArriveLater(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 300, func(int, int) eval.Result { return eval.Result{} }, nil)
	person := task.site.As(store.Annotator)
	if got := positionsOn(person.Get(task.path + "/rows?search=late")); got != "" {
		t.Errorf("found %s before there were outputs", got)
	}
	person.Get(task.path+"/rows/299").WantText("#output-299-2", "No output yet.")
	late := eval.Result{Output: &eval.Output{Text: "Late"}}
	webtest.Check(t, task.Save(store.Change{Position: 299, Variant: 2, NewOutput: true, Result: late}))
	for _, text := range []string{"late", "ate", "299"} {
		if got := positionsOn(person.Get(task.path + "/rows?search=" + text)); got != "299" {
			t.Errorf("%s picks %q", text, got)
		}
	}
}

func TestGridWithoutScorersAndOfADraft(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	person := site.As(store.Analyst)
	site.ImportSet(t, site.Workspace, "plain", "query,output\nOpen on Sunday?,No.\n")
	site.RunTask(t, site.Workspace, eval.Spec{Name: "plain", Sets: []string{"plain"}, App: eval.App{Kind: eval.AppRecorded}})
	must(site.Workspace.SaveDraft(t.Context(), store.Submission{Spec: eval.Spec{Name: "draft"}}))
	person.Post("/w/1/tasks/1/rows/0/annotation?variant=0", url.Values{"field": {"rating"}, "value": {"good"}})
	for _, path := range []string{"/rows", "/rows/0", "/rows?rating=good"} {
		person.Get("/w/1/tasks/1"+path).WantText(".markdown", "No.").WantText("[aria-pressed=true]", "Good")
	}
	person.Get("/w/1/tasks/1/rows?disagree=true").WantText("main", "No rows match")
	person.Get("/w/1/tasks/1/rows?score=low").WantStatus(http.StatusUnprocessableEntity)
	person.Get("/w/1/tasks/1/reviews").WantText("main", "No metric to review")
	person.Get("/w/1/tasks/2/rows").WantText("main", "This task is a draft")
	person.Get("/w/1/tasks/2/reviews").WantText("main", "This task is a draft")
}

func TestMarkdownLoadsAndRunsNothing(t *testing.T) {
	t.Parallel()
	const text = "**bold** <script>alert(1)</script>\n\n<div onclick=x>block</div>\n\n![pic](https://example.com/a.png) " +
		"[bad](javascript:alert(1)) [here](/sign-out) <javascript:alert(2)> [fine](https://example.com/\"x)\n\n|a|\n|-:|\n|b|\n\n[1]: a.pdf"
	task := newScoredTask(t, 1, func(int, int) eval.Result { return eval.Result{Output: &eval.Output{Text: text}} }, nil)
	person := task.site.As(store.Annotator)
	page := person.Get(task.path+"/rows").WantText("#output-0-0 strong", "bold").
		WantText("#output-0-0", "<script>alert(1)</script>", "<div onclick=x>block</div>", "javascript:alert(2)", "[1]: a.pdf")
	if found := page.Find(".markdown").Find("script, img, div, [style], a:not([href^='https://example.com/'])"); found.Length() > 0 {
		t.Errorf("the output holds a %s", goquery.NodeName(found))
	}
	if links := page.Text("#output-0-0 .markdown a"); links != "Image: pic fine" {
		t.Errorf("the links are %q", links)
	}
	if raw := person.Get(task.path + "/rows/0?raw=true").Find("#output-0-0 .focus-text .text").Text(); raw != text {
		t.Errorf("the raw text is %q", raw)
	}
}

func TestSaveAsSetTakesCorrectedAnswersAsReferences(t *testing.T) {
	t.Parallel()
	for name, reference := range map[string]string{"with references": "reference", "without": ""} {
		t.Run(name, func(t *testing.T) {
			task := newScoredTask(t, 5, smallResult, func(f *eval.Frozen) { f.Roles.Reference = reference })
			analyst := task.site.As(store.Analyst)
			task.edit(analyst, 1, 0, "correction", "Older")
			task.edit(analyst, 1, 2, "correction", "=Ten days\n<b>")
			form := analyst.Staying().Get(task.path+"/rows/set?versus=better").WantText("form.card", "2 of 5 rows")
			form.Submit("form.card", url.Values{"name": {" "}}).WantStatus(http.StatusUnprocessableEntity)
			form.Submit("form.card", url.Values{"name": {"Hard/ones"}}).WantStatus(http.StatusSeeOther)

			set := must(task.site.Workspace.SetsNamed(t.Context(), []string{"Hard/ones"}))[0]
			rows, kept := must(task.site.Workspace.SetRows(t.Context(), set, 0, 9)), map[string]string{"reference": "Five working days."}
			if len(rows) != 2 || rows[0].Reference() != "=Ten days\n<b>" || rows[1].Reference() != kept[reference] ||
				rows[1].Query() != "How long does refund 2 take?" || rows[1].Cell("category") != "topic-4" {
				t.Errorf("the set has %+v", rows)
			}
			analyst.Post(task.path+"/rows/set?tag=none", url.Values{"name": {"Empty"}}).WantText(".problems", "the filter picks 0")
		})
	}
}

func TestASearchFollowsAnOutputThatWasReplaced(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.ImportSet(t, site.Workspace, "one", "query,output\nWhen?,Monday\n")
	task := site.RunTask(t, site.Workspace, eval.Spec{Name: "one", Sets: []string{"one"}, App: eval.App{Kind: eval.AppRecorded}})
	results := must(site.Workspace.TaskResults(t.Context(), task.ID))
	before := must(results.Search(t.Context(), "friday"))[0]
	webtest.Check(t, results.Save(store.Change{Replaced: true}))
	webtest.Check(t, results.Save(store.Change{NewOutput: true, Result: eval.Result{Output: &eval.Output{Text: "Friday"}, Done: true}}))
	if after := must(results.Search(t.Context(), "friday"))[0]; before || !after {
		t.Errorf("found before: %t, and after: %t", before, after)
	}
}
