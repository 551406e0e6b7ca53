package draft_test

import (
	"net/url"
	"reflect"
	"testing"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/plan"
	"assay/eval/score"
)

// A key of a type that the form cannot read would be lost on saving a draft.
func TestFormGivesBackEveryKeyOfAScorer(t *testing.T) {
	samples := []any{
		"text", 0.5, new(0.0), []float64{1, 5}, []string{"a", "b"}, eval.Params{"seed": 7.0}, []eval.Rule{{Op: "json", Not: true}},
		eval.Categories{{Name: "z: so, so", Value: 0.5}, {Name: "错", Value: -1}}, eval.Checklist("- a\n- {{b}}"),
	}
	every := eval.Scorer{Kind: eval.ScorerJudge}
	for key, field := range score.Fields(&every) {
		for _, sample := range samples {
			if reflect.TypeOf(sample) == field.Type() {
				field.Set(reflect.ValueOf(sample))
			}
		}
		if field.IsZero() {
			t.Errorf("there is no sample for %s, of the type %s", key, field.Type())
		}
	}
	// The form has no fields for a scale beside categories or a checklist.
	scaled, named := every, every
	scaled.Categories, scaled.Checklist, named.Scale, named.Step = nil, "", nil, 0
	for _, want := range []eval.Scorer{scaled, named} {
		d := draft.New(draft.Form{}, plan.Catalog{})
		d.Fill(eval.Spec{Scorers: []eval.Scorer{want}})
		if got := draft.New(d.Form, plan.Catalog{}).Spec.Scorers[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestTextThatIsNoNumberIsKeptAsTyped(t *testing.T) {
	form := draft.Form{Scorers: []draft.ScorerForm{{Kind: eval.ScorerJudge}}}
	form.TakeText(url.Values{"scorers[0].lowest": {"one"}, "scorers[0].pass": {"1,5"}})
	reopened := draft.New(draft.Form{}, plan.Catalog{})
	reopened.Fill(draft.New(form, plan.Catalog{}).Spec)
	if text := reopened.Form.Scorers[0].Text; text["lowest"] != "one" || text["pass"] != "1,5" {
		t.Errorf("got %v", text)
	}
}

func TestUneditedComparisonReopensInItsMode(t *testing.T) {
	for _, mode := range []string{
		draft.CompareModels, draft.ComparePrompts, draft.CompareRetrieval, draft.CompareSeveral, draft.CompareApplications,
	} {
		for _, prompt := range []string{"Answer {{query}}", ""} {
			catalog := plan.Catalog{Applications: []eval.App{{Name: "bot", Kind: eval.AppPrompt, Model: "small", Prompt: prompt}}}
			saved := draft.New(draft.Form{App: draft.AppForm{From: draft.FromSaved + "bot"}, Compare: draft.CompareForm{Mode: mode}}, catalog)
			saved.ApplyDefaults()
			saved.Read()
			reopened := draft.New(draft.Form{}, catalog)
			reopened.Fill(saved.Spec)
			got, want := reopened.Form.Compare, saved.Form.Compare
			if got.Mode != mode || got.Variants[0].App != want.Variants[0].App {
				t.Errorf("%s with the prompt %q reopened as %s, with %+v", mode, prompt, got.Mode, got.Variants)
			}
		}
	}
}
