package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/web/webtest"
)

// withLibrarian adds the knowledge bases docs and wiki, and an application on the first. It returns its wizard's path.
func (s *wizardSite) withLibrarian() string {
	ctx := s.t.Context()
	for _, name := range []string{"docs", "wiki"} {
		base := must(s.Workspace.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: name}))
		must(s.Workspace.SaveDocument(ctx, base, 0, knowledge.Document{Name: "a.md", Text: "Refunds are in the " + name}))
	}
	id := must(s.Workspace.SaveApplication(ctx, eval.App{
		Name: "librarian", Kind: eval.AppPrompt, Model: "small", System: "{{passages}}", Prompt: "{{query}}",
		Knowledge: &eval.Knowledge{Name: "docs", TopK: 2},
	}, nil))
	return fmt.Sprint(wizardPath, "?set=1&application=", id)
}

func TestWizardVariesSeveralSettingsAndReopensAsSaved(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	path := s.withLibrarian()
	const at = "compare.variants[0].app."
	for i, c := range []struct {
		mode    string
		changes []string
		want    string
	}{
		{"retrieval", []string{at + "knowledge.top_k", "8"}, "top_k 8: small {{query}} docs 8"},
		{"retrieval", []string{at + "knowledge.name", "wiki"}, "wiki: small {{query}} wiki 2"},
		{"several", []string{at + "model", "big"}, "B: big {{query}} docs 2"},
		{"several", []string{at + "model", "big", at + "prompt", "Q: {{query}}", at + "knowledge.top_k", "1"}, "B: big Q: {{query}} docs 1"},
	} {
		name := fmt.Sprint(c.mode, i)
		page := s.edit(s.edit(s.analyst.Get(path), "compare.mode", c.mode, "name", name, "repeats", "2"), c.changes...)
		page.WantText("#summary", "Repeats2", "Expected calls16")
		s.send(page, wizardPath+"/draft").WantStatus(http.StatusOK)
		reopened := s.analyst.Get(fmt.Sprintf("/w/1/tasks/%d/edit", s.task(name).ID))
		for _, key := range []string{"repeats", "compare.mode", at + "model", at + "prompt", at + "knowledge.name", at + "knowledge.top_k"} {
			if got, want := reopened.Form("#wizard").Get(key), page.Form("#wizard").Get(key); got != want {
				t.Errorf("%s: %s reopened as %q, want %q", name, key, got, want)
			}
		}
		s.send(reopened, wizardPath+"/start").WantStatus(http.StatusOK)
		v := s.task(name).Frozen.Variants[1]
		if got := fmt.Sprint(v.Name, ": ", v.App.Model, " ", v.App.Prompt, " ", v.App.Knowledge.Name, " ", v.App.Knowledge.TopK); got != c.want {
			t.Errorf("%s started %q, want %q", name, got, c.want)
		}
	}
}

func TestWizardShowsProblemsOfRepeatsAndRetrievalInPlace(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	page := s.edit(s.analyst.Get(s.withLibrarian()), "compare.mode", "retrieval")
	const topK, place = "compare.variants[0].app.knowledge.top_k", "#compare-variants-0-app-knowledge-top_k-problem"
	for _, c := range []struct{ key, value, place, want string }{
		{"repeats", "few", "#repeats-problem", "not a whole number"},
		{"repeats", "0", "#repeats-problem", "between 1 and 10"},
		{topK, "0", place, "above 0"},
		{topK, "101", place, "between 1 and 100"},
		{topK, "2", "#compare-variants-0 .problem", "identical"},
	} {
		s.send(page, wizardPath+"/start", c.key, c.value).WantStatus(http.StatusUnprocessableEntity).WantText(c.place, c.want)
	}
	wantNone := func(page *webtest.Reply, selector string) {
		if page.Find(selector).Length() > 0 {
			t.Errorf("%s is offered where it means nothing", selector)
		}
	}
	wantNone(s.analyst.Get(wizardPath+"?set=1"), "[name=repeats], [value=several], [value=retrieval]")
	wantNone(s.analyst.Get(wizardPath+"?set=1&application=1"), "[value=retrieval]")
}
