package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/store"
	"assay/web/webtest"
)

func TestWizardNamesNoKeyOfATaskFile(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	s.ImportSet(t, s.Workspace, "gaps", "question,reference,output,passages\nWhy?,So.,So.,So.\nHow?,,Thus.,Thus.\n")
	page := s.edit(s.analyst.Get(wizardPath+"?set=2"), "do", "add-scorer  rag")
	for _, c := range []struct{ key, value, place, want string }{
		{"app.name", "", "#app-name-problem", "or the outputs recorded in the set."},
		{"scorers[0].model", "big", "#scorers-0-references", "score every row without references."},
	} {
		s.send(page, wizardPath+"/start", c.key, c.value).WantStatus(http.StatusUnprocessableEntity).
			WantText(c.place, c.want).WantText("#wizard-problems", c.want)
	}
}

func TestWizardCountsEmbeddingCallsAndHidesTheirVectors(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	ctx := t.Context()
	base := must(s.Workspace.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "Help", EmbeddingModel: "big"}))
	must(s.Workspace.SaveDocument(ctx, base, 0, knowledge.Document{Name: "Refunds", Text: "Refunds take a week."}))
	must(s.Workspace.SaveApplication(ctx, eval.App{
		Name: "rag", Kind: eval.AppPrompt, Model: "small", System: "{{passages}}", Prompt: "{{query}}",
		Knowledge: &eval.Knowledge{Name: "Help"},
	}, nil))
	page := s.analyst.Get(wizardPath + "?set=1&application=2")
	page.WantText("#summary", "Expected calls8", "4 to applications, 4 to embed the questions")
	trial := s.send(page, wizardPath+"/try").WantText("#estimate", "Calls8").WantText(".verbatim", "Refunds take a week.")
	if shown := trial.Text("#trial"); strings.Contains(shown, "embedding") {
		t.Errorf("the trial shows %s", shown)
	}
}

func TestRightToLeftNamesAreFencedOffFromFigures(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	spec := r.spec("משימה")
	spec.Scorers[0].Name = "دقة"
	spec.Compare.Variants = []eval.Variant{
		{Name: "חדש (2)", App: eval.App{Kind: eval.AppRecorded}},
		{Name: "terse", App: eval.App{System: "Be brief."}},
	}
	page := r.analyst.Get(taskPath(r.run(spec), ""))
	page.WantText("#verdict h2", "\u2068חדש (2)\u2069 and baseline on \u2068دقة\u2069: -20 points", "between terse and")
	if lines := page.Find("#verdict h2 > span").Length(); lines != 2 {
		t.Errorf("the two findings take %d lines", lines)
	}
	if title := page.Find("[data-confirm-url]").AttrOr("data-confirm-title", ""); title != "Delete “\u2068משימה\u2069”?" {
		t.Errorf("deleting asks %q", title)
	}
}

func TestDeadEndsOfferTheNextStep(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	s.analyst.Get("/w/1/applications/1").WantText(".empty a", "Evaluate")
	task := s.RunTask(t, s.Workspace, eval.Spec{Name: "unscored", Sets: []string{"faq"}, App: eval.App{Name: "bot"}})
	s.analyst.Get(taskPath(task.ID, "")).WantText(`#report [href$="rescore=1"]`, "add a scorer")
	s.analyst.Upload("/w/1/sets/new", nil, "file", "cut.xlsx", []byte("PK\x03\x04cut")).
		WantText("#set-preview .primary", "Choose another file")
	s.Stranger().Get("/invitation/spent").WantText("h1", "no longer works")
}

func TestAnEmptyWorkspaceSaysWhoCanAddAModel(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.As(store.Admin).Get("/w/1/applications/new").WantText(`.notice [href="/w/1/models/new"]`, "Add a model")
	site.As(store.Analyst).Get("/w/1/applications/new").WantText(".notice", "Ask an admin")
}

func TestCountsReadPlainly(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	if place := s.analyst.Get("/w/1/sets/1/row?page=2").Text("[aria-label=Pages] > span"); place != "2 of 4" {
		t.Errorf("the second row is at %q", place)
	}
	admin := s.As(store.Admin)
	admin.Post("/w/1/workspaces/new", url.Values{"name": {"Empty"}})
	admin.Get("/w/2/settings").WantText("#delete", "It has no tasks")
}
