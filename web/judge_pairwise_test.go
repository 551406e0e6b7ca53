package web_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
)

func TestThePairwiseJudgeIsImprovedFromPeoplesChoices(t *testing.T) {
	r := newJudgeRig(t, 1)
	// The model calls every pair a tie, unless it is told to be strict. It then prefers the true answer.
	picker := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		winner := "tie"
		if strings.Contains(call.User, "Be strict.") {
			winner = map[bool]string{true: "A", false: "B"}[strings.Contains(call.User, "First: A true")]
		}
		return llmtest.Response{Text: fmt.Sprintf(`{"reason": "So.", "winner": %q}`, winner)}
	})
	must(r.Workspace.SaveModel(t.Context(), picker.Model("picker"), nil))
	csv := "query,old,new,human\n"
	for i := range 40 {
		csv += fmt.Sprintf("Question %d?,An invented answer %[1]d.,A true answer %[1]d.,b\n", i)
	}
	r.ImportSet(t, r.Workspace, "pairs", csv)
	const prompt = "Which?\n\n{{query}}\nFirst: {{output_a}}\nSecond: {{output_b}}"
	id := r.RunTask(t, r.Workspace, eval.Spec{
		Name: "pairs", Sets: []string{"pairs"}, App: eval.App{Kind: eval.AppRecorded, Column: "old"}, Labels: map[string]string{"pairwise": "human"},
		Compare: eval.Compare{
			Variants: []eval.Variant{{Name: "new", App: eval.App{Column: "new"}}}, Judge: &eval.PairwiseJudge{Model: "picker", Prompt: prompt},
		},
	}).ID
	held, _ := countRows(40, true)

	page := r.analyst.Get(taskPath(id, "/judge")).WantText("#disagreements", "An invented answer", "A true answer", "People: win", "Judge: tie")
	page = r.press(page, url.Values{"prompt": {"Be strict. " + prompt}, "example": {page.Find("[name=example]").AttrOr("value", "")}})
	page.WantText("textarea", "as people gave it: B").WantText("#price-held_back", fmt.Sprint(2*held, " calls"))
	page = r.press(page, url.Values{"kind": {"held_back"}}).WantText("#held-back", "from 0% to 100%")
	if r.wantNothingHeldBack(page.Body); picker.Calls() != 80+2*held {
		t.Errorf("%d calls were made", picker.Calls())
	}
	page.Submit("#save-template", url.Values{"name": {"strict"}})
	if saved := must(r.Workspace.JudgeTemplates(t.Context()))[0]; !saved.Pairwise || saved.Measured.Labels != held {
		t.Errorf("the template is %+v", saved)
	}
}
