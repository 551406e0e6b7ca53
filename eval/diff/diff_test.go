package diff_test

import (
	"testing"

	"assay/eval"
	"assay/eval/diff"
)

func task() *eval.Frozen {
	return &eval.Frozen{
		Models: map[string]eval.Model{"bot": {BaseURL: "http://a", Model: "small"}, "judge": {BaseURL: "http://a", Model: "big"}},
		Variants: []eval.Variant{{Name: eval.BaselineName, App: eval.App{
			Kind: eval.AppPrompt, Model: "bot", Prompt: "{{passages}} {{query}}", Knowledge: &eval.Knowledge{Name: "help", TopK: 3, Version: 1},
		}}},
		Scorers: []eval.Scorer{{Name: "right", Kind: eval.ScorerJudge, Model: "judge", Prompt: "{{output}}?"}},
	}
}

func TestFingerprintsAndDifferencesFollowWhatDecidesAResult(t *testing.T) {
	edit := func(name string, change func(*eval.Model)) func(*eval.Frozen) {
		return func(f *eval.Frozen) {
			model := f.Models[name]
			change(&model)
			f.Models[name] = model
		}
	}
	for name, c := range map[string]struct {
		change          func(*eval.Frozen)
		variant, scorer bool
		want            string
	}{
		"key, price and limit": {change: edit("judge", func(m *eval.Model) { m.APIKeyEnv, m.InputPrice, m.Concurrency = "K", new(1.0), 9 })},
		"pass mark":            {change: func(f *eval.Frozen) { f.Scorers[0].Pass = new(1.0) }, want: "Scorer “right”: pass (not set → 1)."},
		"judge's model":        {edit("judge", func(m *eval.Model) { m.Model = "huge" }), false, true, "Model “judge”: model (big → huge)."},
		"parameter":            {edit("bot", func(m *eval.Model) { m.MaxTokens = 9 }), true, false, "Model “bot”: max_tokens (not set → 9)."},
		"top_k": {
			func(f *eval.Frozen) { f.Variants[0].App.Knowledge.TopK = 5 }, true, false,
			"Application (variant “baseline”): knowledge.top_k (3 → 5).",
		},
		"no scorer": {func(f *eval.Frozen) { f.Scorers = nil }, false, true, "Task: scorers (right → not set)."},
	} {
		then, now := task(), task()
		c.change(now)
		got := ""
		for _, change := range diff.Tasks(then, now) {
			got += change.Words().String()
		}
		variant := diff.VariantFingerprint(then, 0) != diff.VariantFingerprint(now, 0)
		scorer := then.ScorerFingerprint("right") != now.ScorerFingerprint("right")
		if got != c.want || variant != c.variant || scorer != c.scorer {
			t.Errorf("%s: got %q, a changed variant %t, a changed scorer %t", name, got, variant, scorer)
		}
	}
}
