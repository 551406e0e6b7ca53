package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/store"
	"assay/web/webtest"
)

// secondRun pins a first task. The second has another model, prompt and document, and a new file of the set in which
// one reference is fixed and a row is added.
func (s reportSite) secondRun() (first, second eval.Task) {
	ctx := s.t.Context()
	base := must(s.Workspace.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "help"}))
	must(s.Workspace.SaveDocument(ctx, base, 0, knowledge.Document{Name: "returns.md", Text: "You can return an order."}))
	app := eval.App{
		Name: "bot", Kind: eval.AppPrompt, Model: "big", Prompt: "{{query}}", Knowledge: &eval.Knowledge{Name: "help"},
		System: "Answer kindly, and only from these passages: {{passages}}",
	}
	app.ID = must(s.Workspace.SaveApplication(ctx, app, nil))
	spec := plainSpec("March", "")
	spec.App = eval.App{Name: "bot"}
	first = s.run(spec)
	s.analyst.Post(reportPath(first)+"/pin", nil)

	app.Model, app.System = "small", strings.Replace(app.System, "kindly", "briefly", 1)
	must(s.Workspace.SaveApplication(ctx, app, nil))
	must(s.Workspace.SaveDocument(ctx, base, 0, knowledge.Document{Name: "sales.md", Text: "An order on sale is final."}))
	file := "Question,reference\nIs this new?,Yes.\n"
	for i := faqRows - 1; i > 0; i-- {
		file += fmt.Sprintf("Can I return order %d?,\"Yes, within 30 days.\"\n", i)
	}
	s.ImportSet(s.t, s.Workspace, "faq 2", file+"Can I return order 0?,\"Yes, within 14 days.\"\n")
	spec.Name, spec.Sets = "April", []string{"faq 2"}
	return first, s.run(spec)
}

func TestAReportOpensAgainstTheReference(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	first, second := s.secondRun()
	page := s.analyst.Get(reportPath(second))
	page.WantText("#report > :first-child", "April is worse than March on correct", "69 rows")
	page.WantText("#since", "Against the reference, “March”", "big → small", "Documents added: sales.md.", "Rows: 1 row edited and 1 row added.")
	page.WantText(".changed-settings del", "kindly").WantText(".changed-settings ins", "briefly")
	page.WantText("#worse-rows del", "within 30 days").WantText("#worse-rows ins", "all sales are final")
	followCounts(t, s.analyst, s.analyst.Get(fmt.Sprint("/w/1/compare?after=", second.ID)), "#change-count")
	edited := s.analyst.Get(page.Find("#since a[href*=edited]").AttrOr("href", ""))
	edited.WantText("#changes", "1 row was edited.", "Can I return order 0?").WantText("#changes ins", "14")
	if s.analyst.Get(reportPath(first)).WantText("#task-header", "Pinned").Find("#against").Length() > 0 {
		t.Error("the reference is compared with something")
	}
	trend := s.analyst.HTMX().Get(fmt.Sprintf("/w/1/applications/%d/trend", first.Frozen.Variants[0].App.ID))
	if trend.Find(".step.edited").Length() != 1 || trend.Find(".trend-dates time").Length() != 2 {
		t.Errorf("the trend has no dashed line, or no dates: %s", trend.Body)
	}

	wantListed := func(want bool) {
		t.Helper()
		if row := s.analyst.Get("/w/1/tasks?q=April").Text(".task-row"); strings.Contains(row, "Worse") != want {
			t.Errorf("the list reads %q", row)
		}
	}
	wantListed(true)
	s.analyst.Post(reportPath(first)+"/unpin", nil)
	wantListed(false)
	if s.analyst.Get(reportPath(second)).Find("#against").Length() > 0 {
		t.Error("the comparison outlasts the pin")
	}
	s.analyst.Post(reportPath(first)+"/pin", nil)
	s.analyst.Get(reportPath(second)).WantText("#against", "April is worse than March")
	wantListed(true)

	s.analyst.Post(reportPath(first)+"/delete", nil)
	wantListed(false)
	gone := s.analyst.Get(reportPath(second)).WantText("#against", "“March” has been deleted").Find("#against").Text()
	if strings.ContainsAny(gone, "0123456789") {
		t.Errorf("a figure outlasts the earlier task: %s", gone)
	}
}

func TestOnlyTasksThatShareAQuestionAreOfferedForComparison(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	run := func(name, file string) eval.Task {
		s.ImportSet(t, s.Workspace, name, "query,reference,output\n"+file)
		spec := plainSpec(name, "")
		spec.Sets, spec.App = []string{name}, eval.App{Kind: eval.AppRecorded}
		return s.run(spec)
	}
	run("old", "One?,1,1\nTwo?,2,2\n")
	run("unrelated", "Three?,3,3\n")
	after := run("new", "Two?,2,wrong\nOne?,1,1\n")
	page := s.analyst.Get(fmt.Sprint("/w/1/compare?after=", after.ID)).WantText("#change-count", "1 row changed.")
	if got := page.Find("[name=before] option").Text(); got != "Pick a tasknewold" || page.Find("#edited-rows").Length() > 0 {
		t.Errorf("the choices are %q, or a recorded output counts as an edit", got)
	}
	s.analyst.Get(fmt.Sprint("/w/1/compare?after=", run("edited", "One?,one,1\n").ID)).
		WantText("main", "Every row that the two tasks share has been edited", "1 row was edited.")
}

func TestAReportWithholdsWorseRowsThatAreToBeReviewedBlind(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	first, second := s.secondRun()
	results := must(s.Workspace.Results(t.Context(), first))
	queue := must(results.CreateQueue(t.Context(), "correct", faqRows-1, 1))
	must(results.NextTurn(t.Context(), queue, s.analyst.User.ID))
	if shown := s.analyst.Get(reportPath(second)).Find("#worse-rows .change").Length(); shown > 0 {
		t.Errorf("%d rows of the sample are shown", shown)
	}
	s.As(store.Annotator).Post(reportPath(second)+"/pin", nil).WantStatus(http.StatusForbidden)
}

func TestAReportOpensAgainstAFileThatNoListShows(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	ctx, api, spec := t.Context(), s.analyst.API(), plainSpec("main", "big")
	spec.Repeats = new(2)
	first := s.run(spec)
	file := api.Get(fmt.Sprintf("/api/v1/tasks/%d/export?format=jsonl", first.ID)).Body
	s.analyst.Post(reportPath(first)+"/delete", nil)

	sub := store.Submission{Spec: plainSpec("branch", "small")}
	frozen := must(s.Jobs.Runner.Check(ctx, s.Workspace, sub))
	sub.AgainstFile = must(s.Jobs.Imports.EarlierResults(ctx, s.Workspace, "main.jsonl", strings.NewReader(file), frozen))
	second := must(s.Jobs.Wait(ctx, s.Workspace, must(s.Jobs.Start(ctx, s.Workspace, sub))))
	webtest.Check(t, s.DB.Purge(ctx, func() []int64 { return nil }))

	page := s.analyst.Get(reportPath(second))
	page.WantText("#against", "branch is worse than main.jsonl").WantText("#since", "does not record", "The mean of 2 repeats.")
	s.analyst.Get(page.Find("#worse-rows p a").AttrOr("href", "")).WantText("#change-count", "rows got worse")
	s.analyst.Get(fmt.Sprint("/w/1/tasks/", sub.AgainstFile)).WantStatus(http.StatusNotFound)
	wantJSON(t, api.Get("/api/v1/tasks"), "items.#.name", `["branch"]`)
	wantJSON(t, api.Get("/api/v1/sets"), "items.#.name", `["faq"]`)
}

func TestFilesAndTheSummaryFollowTheEarlierTasksDeletion(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	first, second := s.secondRun()
	api, path := s.analyst.API(), fmt.Sprint("/api/v1/tasks/", second.ID)
	wantInWorkbook := func(wants ...string) {
		workbook := unpacked(api.Get(path + "/export?format=xlsx").Body)
		for _, want := range wants {
			if !strings.Contains(workbook, want) {
				t.Errorf("the workbook lacks %q", want)
			}
		}
	}
	wantJSON(t, api.Get(path+"/summary"), "against.[task,paired,edited,metrics.correct.standing]", `["March",69,1,"worse"]`)
	wantInWorkbook("April is worse than March", "model (big → small)", "Against “March”")
	s.analyst.Get(reportPath(first)+"/losses").WantText("body", "the comparison with it in 1 later task's report")
	s.analyst.Post(reportPath(first)+"/delete", nil)
	wantJSON(t, api.Get(path+"/summary"), "against.paired", "", "against.metrics", "{}")
	wantInWorkbook("“March” has been deleted")
}

func TestRowsPairAcrossTheVersionsOfASet(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	first, api := s.run(plainSpec("before", "big")), s.analyst.API()
	api.JSON(http.MethodPatch, fmt.Sprint("/api/v1/sets/", first.Frozen.Sets[0].ID), object{"version": 0, "change": []object{
		{"row": 2, "cells": object{"reference": "Never."}},
		{"row": 3, "cells": object{"ticket": "read by nothing"}},
		{"row": 4, "cells": object{"query": "Another question?"}},
	}}).WantStatus(http.StatusOK)
	second := s.run(plainSpec("after", "big"))
	s.analyst.Get(fmt.Sprint("/w/1/compare?after=", second.ID)).WantText("#change-count", "0 rows changed.").
		WantText("main", "the 68 rows that both tasks have. Left out: 1 row edited, 1 row added and 1 row removed.")
}

// runAgainst runs a task as the API does with ?against=.
func (s reportSite) runAgainst(earlier eval.Task, spec eval.Spec) eval.Task {
	ctx := s.t.Context()
	return must(s.Jobs.Wait(ctx, s.Workspace, must(s.Jobs.Start(ctx, s.Workspace, store.Submission{Spec: spec, Against: earlier.Name}))))
}

func TestAVariantThatGotWorseOpensTheReport(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	withVariant := func(name, model string) eval.Spec {
		spec := plainSpec(name, "big")
		spec.Compare.Variants = []eval.Variant{{Name: "brief", App: eval.App{Model: model, Prompt: "Briefly: {{query}}"}}}
		return spec
	}
	second := s.runAgainst(s.run(withVariant("March", "big")), withVariant("April", "small"))
	page := s.analyst.Get(reportPath(second)).WantText("#against h2 span:first-child", "April (brief) is worse than March (brief)")
	page.WantText("#against", "allow for 2 comparisons").WantText("#worse-rows ins", "all sales are final")
	s.analyst.Get(page.Find("#worse-rows p a").AttrOr("href", "")).WantText("#change-count", "rows got worse")

	against := gjson.Get(s.analyst.API().Get(fmt.Sprintf("/api/v1/tasks/%d/summary", second.ID)).Body, "against")
	if d := against.Get("metrics.correct"); against.Get("verdict.standing").Str != "worse" || d.Get("adjusted_low").Num >= d.Get("low").Num {
		t.Errorf("the verdict overlooks the variant, or is not adjusted for it: %s", against.Raw)
	}
}

func TestASampleGrowsAgainstTheSameEarlierTask(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	spec := plainSpec("sampled", "small")
	spec.Sample = 20
	sampled := s.runAgainst(s.run(plainSpec("whole", "small")), spec)
	s.analyst.Get(reportPath(sampled)).WantText("#against", "No clear difference").WantText("#more-rows", "Run 50 more rows")

	other := plainSpec("other rows", "small")
	other.Sample, other.Seed = 30, 5
	if page := s.analyst.Get(reportPath(s.runAgainst(sampled, other))); page.Find("#more-rows").Length() > 0 {
		t.Errorf("against a sample with another seed, the report offers: %s", page.Text("#more-rows"))
	}

	api := s.analyst.API()
	grown := apiTask(api.JSON(http.MethodPost, fmt.Sprintf("/api/v1/tasks/%d/again?rows=70&reuse=true", sampled.ID), nil))
	api.Get("/api/v1" + grown + "?wait=50")
	wantJSON(t, api.Get("/api/v1"+grown+"/summary"), "[looks,against.task,against.paired]", `[2,"whole",70]`)

	spec.Name = "same sample"
	if s.analyst.Get(reportPath(s.runAgainst(sampled, spec))).Find("#more-rows").Length() > 0 {
		t.Error("rows are offered that the earlier task lacks")
	}
}
