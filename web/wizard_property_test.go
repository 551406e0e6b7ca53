package web_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"reflect"
	"testing"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/score"
)

// Each spec goes through the page's own HTML, a redrawing and the handler that saves it.
func TestWizardGivesBackTheSpecThatItWasGiven(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	s.ImportSet(t, s.Workspace, "more", wizardFAQ+"And?,a,b,c,d,e\n")
	for seed := range uint64(60) {
		spec := specMaker{rand.New(rand.NewPCG(seed, 1))}.spec(fmt.Sprint("task ", seed))
		page := s.analyst.Get(fmt.Sprintf("/w/1/tasks/%d/edit", s.draft(spec)))
		s.analyst.Staying().Post(wizardPath+"/draft", s.edit(page).Form("#wizard")).WantStatus(http.StatusSeeOther)
		if got := s.task(spec.Name).Spec; !reflect.DeepEqual(got, spec) {
			t.Fatalf("seed %d gave\n%s\nfor\n%s", seed, draft.JSONValue(got), draft.JSONValue(spec))
		}
	}
}

// specMaker makes specs, valid or not.
type specMaker struct{ *rand.Rand }

func oneOf[T any](m specMaker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m specMaker) text() string {
	return oneOf(m, "{{output}}", "\n two\nlines \n", `"</textarea><b>&amp;`, "مرحبا 你好", `["a"]`, " {{gone}} ")
}

func (m specMaker) yes() bool     { return m.IntN(2) == 0 }
func (m specMaker) model() string { return oneOf(m, "small", "big", "gone") }
func (m specMaker) number() *float64 {
	return oneOf(m, nil, new(0.0), new(-2.5), new(m.Float64()), new(1e21))
}
func (m specMaker) params() eval.Params {
	return oneOf(m, nil, eval.Params{"seed": 7.0, "stop": []any{"<"}})
}

func (m specMaker) spec(name string) eval.Spec {
	spec := eval.Spec{
		Name: name, Sets: oneOf(m, []string{"faq"}, []string{"faq", "more"}, []string{"more", "gone", "faq"}),
		App: m.app(), Primary: oneOf(m, "", "s0", "gone"), Breakdown: oneOf(m, "", "topic", "gone"),
		Labels:  oneOf(m, nil, map[string]string{"s0": "topic", "a.b [c]": "gone"}),
		Repeats: oneOf(m, nil, new(0), new(1), new(3)),
		Cap:     eval.Cap{Cost: oneOf(m, 0, 0.25), Tokens: oneOf[int64](m, 0, 1<<60+1)},
	}
	if m.yes() {
		spec.Sample, spec.Seed = 1+m.IntN(9), oneOf(m, 0, m.Int64())
	}
	for i := range m.IntN(4) {
		spec.Scorers = append(spec.Scorers, m.scorer(oneOf(m, "", fmt.Sprint("s", i))))
	}
	change := oneOf(m,
		func() eval.Variant { return eval.Variant{App: eval.App{Model: m.model()}} },
		func() eval.Variant {
			return eval.Variant{App: eval.App{Prompt: m.text(), System: oneOf(m, "", m.text())}}
		},
		func() eval.Variant { return eval.Variant{App: eval.App{Prompt: m.text()}, Clear: []string{"system"}} },
		func() eval.Variant {
			return eval.Variant{App: eval.App{Model: m.model(), Prompt: m.text(), Knowledge: m.knowledge()}}
		},
		func() eval.Variant {
			return eval.Variant{App: eval.App{Knowledge: cmp.Or(m.knowledge(), &eval.Knowledge{Name: "docs"})}}
		},
		func() eval.Variant { return eval.Variant{App: m.app(), Clear: oneOf(m, nil, []string{"knowledge"})} },
	)
	for range m.IntN(eval.MaxVariants + 1) {
		variant := change()
		variant.Name = oneOf(m, "", "B", "new <one>")
		spec.Compare.Variants = append(spec.Compare.Variants, variant)
		spec.Compare.Judge = oneOf(m, nil, &eval.PairwiseJudge{
			Model: m.model(), Params: m.params(), Prompt: m.text(), Template: oneOf(m, "", "better_answer"),
		})
	}
	return spec
}

func (m specMaker) knowledge() *eval.Knowledge {
	return oneOf(m, nil, &eval.Knowledge{Name: oneOf(m, "docs", "gone"), TopK: oneOf(m, 3, 8), EmbeddingModel: oneOf(m, "", "", "", "big")})
}

func (m specMaker) app() eval.App {
	return oneOf(m,
		eval.App{Name: "bot"}, eval.App{Name: "bot"}, eval.App{Name: "gone"}, eval.App{Name: "bot", Model: m.model()},
		eval.App{Kind: eval.AppRecorded, Column: oneOf(m, "", "second", "gone"), PassagesColumn: oneOf(m, "", "topic")},
		eval.App{Model: m.model(), System: "Own.", Prompt: "Q", Params: m.params(), Knowledge: &eval.Knowledge{Name: "docs"}},
		eval.App{Kind: eval.AppHTTP, HTTP: eval.HTTP{URL: "http://service.invalid/ask", Body: m.text()}},
	)
}

func (m specMaker) scorer(name string) eval.Scorer {
	scale, step := []float64{-1, 0.5 * float64(m.IntN(9))}, oneOf(m, 0, 0.5)
	rules := eval.Scorer{Name: name, Kind: eval.ScorerRule, Combine: oneOf(m, "", "all", "any", "mean")}
	for range 1 + m.IntN(5) {
		rules.Rules = append(rules.Rules, m.rule(rules.Combine))
	}
	return oneOf(m, rules, rules,
		eval.Scorer{
			Name: name, Kind: eval.ScorerJudge, Model: m.model(), Params: m.params(), Prompt: m.text(),
			Template: oneOf(m, "", "tone", "gone"), Scale: scale, Step: step, Pass: m.number(),
		},
		// Blank code keeps the sandbox out of this test.
		eval.Scorer{Name: name, Kind: eval.ScorerPython, Code: "\n\t \n", Scale: oneOf(m, nil, scale), Step: step, Pass: m.number()},
		eval.Scorer{Kind: eval.ScorerRAG, Model: m.model(), Params: m.params(), References: oneOf(m, "", "ignore")},
	)
}

func (m specMaker) rule(combine string) eval.Rule {
	op := oneOf(m, score.Ops...)
	rule := eval.Rule{
		Op: op.Op, Not: m.yes(), Value: m.text(), Values: oneOf(m, nil, []string{"a", " b"}, []string{m.text()}),
		Weight: m.number(), MatchCase: m.yes(), MatchSpace: m.yes(), MatchUnicode: m.yes(), IgnoreCase: m.yes(),
		Pick: oneOf(m, append([]string{""}, score.Picks...)...), Unit: oneOf(m, append([]string{""}, op.Units...)...),
		Min: m.number(), Max: m.number(), Tolerance: oneOf(m, 0, 0.1), Threshold: m.number(), Path: "a[0].b",
		Schema: oneOf[any](m, nil, `{"type": "object"}`),
	}
	for field, value := range reflect.ValueOf(&rule).Elem().Fields() {
		key := field.Tag.Get("yaml")
		if key != "op" && key != "not" && !op.Takes(key) && (key != "weight" || combine != "mean") {
			value.SetZero()
		}
	}
	return rule
}
