package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

const (
	wizardPath = "/w/1/tasks/new"
	wizardFAQ  = "question,reference,output,second,passages,topic\n" +
		"Refunds?,30 days,Within 30 days,No idea,Refunds take 30 days,money\n" +
		"Shipping?,free,It costs 5,It is free,Shipping is free,post\n" +
		"Hours?,9 to 5,9 to 5,Always,Open 9 to 5,shop\n" +
		"Gifts?,yes,yes,yes,We wrap gifts,shop\n"
)

// wizardSite has the set faq, the models small and big, and the prompt application bot.
type wizardSite struct {
	*webtest.Site
	t        *testing.T
	analyst  *webtest.Client
	provider *llmtest.Server
}

func newWizardSite(t *testing.T) *wizardSite {
	s := &wizardSite{Site: webtest.New(t), t: t}
	s.analyst = s.As(store.Analyst)
	s.provider = llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		switch {
		case strings.Contains(call.User, `"winner"`):
			return llmtest.Response{Text: `{"reason": "Much the same.", "winner": "tie"}`}
		case strings.Contains(call.User, `"score"`):
			return llmtest.Response{Text: `{"reason": "It agrees.", "score": 1}`}
		}
		return llmtest.Response{Text: call.Model + " answers " + call.User}
	})
	s.ImportSet(t, s.Workspace, "faq", wizardFAQ)
	for _, name := range []string{"small", "big"} {
		must(s.Workspace.SaveModel(t.Context(), s.provider.Model(name), nil))
	}
	bot := eval.App{Name: "bot", Kind: eval.AppPrompt, Model: "small", System: "Be brief.", Prompt: "{{query}}"}
	must(s.Workspace.SaveApplication(t.Context(), bot, nil))
	return s
}

// send posts the wizard's form with changes, given as keys and values in turn, to one of its addresses.
func (s *wizardSite) send(page *webtest.Reply, path string, changes ...string) *webtest.Reply {
	s.t.Helper()
	form := page.Form("#wizard")
	for i := 0; i < len(changes); i += 2 {
		form.Set(changes[i], changes[i+1])
	}
	return s.analyst.Post(path, form)
}

func (s *wizardSite) edit(page *webtest.Reply, changes ...string) *webtest.Reply {
	s.t.Helper()
	return s.send(page, wizardPath, changes...)
}

func (s *wizardSite) task(name string) eval.Task {
	s.t.Helper()
	task, err := s.Workspace.TaskNamed(s.t.Context(), name)
	webtest.Check(s.t, err)
	return task
}

func (s *wizardSite) draft(spec eval.Spec) int64 {
	return must(s.Workspace.SaveDraft(s.t.Context(), store.Submission{Spec: spec}))
}

func TestWizardStartsFromItsDefaultsOnce(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	page := s.edit(s.analyst.Get(wizardPath), "do", "add-scorer  rule")
	page.WantText("#summary", "Rows4", "Expected calls0")
	s.send(page, wizardPath+"/start").WantStatus(http.StatusOK)
	task := s.task("faq")
	if task.Status == eval.Draft || task.Frozen.Variants[0].App.Column != "output" || task.OwnerID != s.analyst.User.ID {
		t.Errorf("started %+v", task)
	}
	s.send(page, wizardPath+"/start").WantStatus(http.StatusUnprocessableEntity).WantText("#name-problem", "already named")
	if name := s.analyst.Get(wizardPath).Form("#wizard").Get("name"); name != "faq (2)" {
		t.Errorf("the next task is named %q", name)
	}
}

func TestWizardShowsEachProblemInPlaceAndInTheSummary(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	s.ImportSet(t, s.Workspace, "other", "question,colour\nWhy?,red\n")
	page := s.analyst.Get(wizardPath + "?set=1&application=1")
	page = s.edit(s.edit(page, "do", "add-scorer  judge"), "do", "add-scorer  rule", "scorers[0].model", "big")
	page = s.edit(page, "compare.mode", "models")
	for _, c := range []struct{ key, value, place, want string }{
		{"name", " ", "#name-problem", "Enter a name"},
		{"scorers[0].prompt", "{{output}} {{nope}}", "#scorers-0-prompt-problem", "no variable {{nope}}"},
		{"scorers[0].pass", "high", "#scorers-0-pass-problem", "“high” is not a number"},
		{"scorers[0].lowest", "7", "#scorers-0-scale-problem", "lowest score"},
		{"scorers[0].params", "{", "#scorers-0-params-problem", "JSON object"},
		{"scorers[0].model", "gone", "#scorers-0-model-problem", "no model named “gone”"},
		{"scorers[1].name", "correctness", "#scorers-1-name-problem", "Two scorers"},
		{"scorers[1].rules[0].value", "", "#scorers-1-rules-0-value-problem", "Enter the value"},
		{"scorers[1].kind", "oracle", "#scorers-1 .problem", "no kind of scorer"},
		{"compare.variants[0].app.model", "small", "#compare-variants-0 .problem", "identical"},
		{"primary", "gone", "#primary-problem", "no metric"},
		{"label[0].column", "topic", "#labels-correctness-problem", "Row 2"},
		{"cap.tokens", "0", "#cap-tokens-problem", "above 0"},
	} {
		reply := s.send(page, wizardPath+"/start", c.key, c.value).WantStatus(http.StatusUnprocessableEntity)
		reply.WantText(c.place, c.want).WantText("#wizard-problems", c.want)
		if kept := reply.Form("#wizard").Get(c.key); kept != c.value {
			t.Errorf("%s came back as %q", c.key, kept)
		}
	}
	page.Submit("#wizard", url.Values{"sets": {"faq", "other"}}).WantText("#sets-problem", "only “other” has “colour”")
	if s.provider.Calls() != 0 {
		t.Errorf("%d calls were made", s.provider.Calls())
	}
}

func TestWizardDraftKeepsWhatCannotBeRead(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	typed := []string{"name", "later", "sample", "ten", "scorers[0].pass", "4,5", "scorers[0].params", "{oops", "cap.cost", "$5"}
	page := s.edit(s.analyst.Get(wizardPath), "do", "add-scorer  judge", "sampled", "true")
	s.send(page, wizardPath+"/draft", typed...).WantText("#flash", "“later” has been saved")
	id := s.task("later").ID
	form := s.analyst.Get(fmt.Sprintf("/w/1/tasks/%d/edit", id)).Form("#wizard")
	for i := 0; i < len(typed); i += 2 {
		if form.Get(typed[i]) != typed[i+1] {
			t.Errorf("%s came back as %q", typed[i], form.Get(typed[i]))
		}
	}
	if err := s.Jobs.StartDraft(t.Context(), s.Workspace, id); !eval.ProblemsIn(err).Has("sample") {
		t.Errorf("starting the draft gave %v", err)
	}
}

func TestWizardSendsOnlyTheKeysOfTheChosenOp(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	const rule = "scorers[0].rules[0]."
	page := s.edit(s.analyst.Get(wizardPath), "do", "add-scorer  rule")
	page = s.edit(page, rule+"match_case", "true", rule+"op", "length", rule+"max", "9", rule+"unit", "words")
	page = s.edit(page, rule+"op", "number")
	s.send(page, wizardPath+"/draft")
	want := eval.Rule{Op: "number", Value: "{{reference}}"}
	if got := s.task("faq").Spec.Scorers[0].Rules[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("saved %+v", got)
	}
	if form := s.edit(page, rule+"op", "length").Form("#wizard"); form.Get(rule+"max") != "9" {
		t.Errorf("going back to the op lost its limit: %v", form)
	}
}

func TestWizardOffersAWayPastMixedReferences(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	set := s.ImportSet(t, s.Workspace, "mixed", "query,reference,output,passages\na,b,c,d\ne,,f,g\n")
	page := s.edit(s.analyst.Get(fmt.Sprintf("%s?set=%d", wizardPath, set.ID)), "do", "add-scorer  rag")
	page.WantText("#scorers-0", "row 3", "context_recall")
	way := page.Find("#scorers-0-references button").AttrOr("value", "")
	page = s.edit(page, "do", way, "scorers[0].model", "big").WantText("#scorers-0", "credibility")
	if problems := page.WantText("#summary", "Expected calls4").Text("#wizard-problems"); problems != "" {
		t.Error(problems)
	}
}

func TestWizardSavesUsesAndDeletesATemplate(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	page := s.edit(s.analyst.Get(wizardPath), "do", "add-scorer  judge")
	save := func(name string) *webtest.Reply {
		return s.send(page, "/w/1/templates", "judge", "scorers[0]", "scorers[0].save_as", name,
			"scorers[0].prompt", "Is {{output}} {{colour}}?", "scorers[0].scale", "3")
	}
	save("tone").WantText("#scorers-0-save_as-problem", "Assay’s own")
	save("My colour").WantText("#wizard-status", "saved").WantText(".wizard-library", "Needs colour")
	save("My colour").WantText("#scorers-0-save_as-problem", "already named")
	used := s.edit(page, "do", "use-template scorers[0] My colour")
	if form := used.Form("#wizard"); form.Get("scorers[0].scale") != "3" || form.Get("scorers[0].name") != "My colour" {
		t.Errorf("using it gave %v", form)
	}
	library := s.analyst.Get("/w/1/templates").WantText("main", "Is {{output}} {{colour}}?", "Correctness")
	if text := library.Submit("main form", nil).Text("main"); strings.Contains(text, "My colour") {
		t.Error("the template is still listed")
	}
}

func TestWizardTrialReportsABadKey(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	refusing := llmtest.New(t, func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Status: http.StatusUnauthorized, Text: "Incorrect API key"}
	})
	must(s.Workspace.SaveModel(t.Context(), refusing.Model("locked"), nil))
	page := s.edit(s.analyst.Get(wizardPath), "do", "add-scorer  judge")
	s.send(page, wizardPath+"/try", "scorers[0].model", "locked").WantText("#trial", "The trial stopped", "key")
}
