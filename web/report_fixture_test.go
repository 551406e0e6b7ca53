package web_test

import (
	"encoding/csv"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// reportSite has the models "small", "big" and "judge", whose replies depend on the prompt alone, and the set "faq".
type reportSite struct {
	*webtest.Site
	t       *testing.T
	analyst *webtest.Client
}

const faqRows = 70

func newReportSite(t *testing.T) reportSite {
	s := reportSite{Site: webtest.New(t), t: t}
	s.analyst = s.As(store.Analyst)
	provider := llmtest.New(t, reportReply)
	for _, name := range []string{"small", "big", "judge"} {
		model := provider.Model(name)
		model.Model = name
		if name != "judge" {
			model.InputPrice, model.OutputPrice = new(0.5), new(1.5)
		}
		must(s.Workspace.SaveModel(t.Context(), model, nil))
	}
	var text strings.Builder
	lines := [][]string{{"query", "reference", "passages", "topic & area", "ticket", "human_ok"}}
	topics := []string{"Refunds", "Shipping", "", "الفواتير والدفع", "<b>a&b=c</b> " + strings.Repeat("long", 30)}
	for i := range faqRows {
		lines = append(lines, []string{
			fmt.Sprintf("Can I return order %d?", i), "Yes, within 30 days.", "Returns are free within 30 days.",
			topics[i%len(topics)], fmt.Sprint("T-", i), []string{"", "yes", "no", "yes"}[i%4],
		})
	}
	webtest.Check(t, csv.NewWriter(&text).WriteAll(lines))
	s.ImportSet(t, s.Workspace, "faq", text.String())
	return s
}

func reportReply(call llmtest.Call) llmtest.Response {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, call.Model, call.User)
	dice, asked := rand.New(rand.NewPCG(hash.Sum64(), 1)), call.System+call.User //nolint:gosec // seeded for a test
	often := func(percent int) bool { return dice.IntN(100) < percent }
	say := func(format string, args ...any) llmtest.Response {
		return llmtest.Response{Text: fmt.Sprintf(format, args...)}
	}
	switch {
	case often(3):
		return say("")
	case call.Model == "big" && often(92), call.Model == "small" && often(50):
		return say("Yes, within 30 days. %s", strings.Repeat("Keep the receipt. ", dice.IntN(3)))
	case call.Model != "judge":
		return say("No, all sales are final.")
	case strings.Contains(asked, "winner"):
		return say(`{"reason": "It is clearer.", "winner": %q}`, []string{"A", "B", "tie"}[dice.IntN(5)%3])
	case strings.Contains(asked, "useful_passages"):
		evidence := map[bool]string{true: "1"}[often(80)]
		facts := llmtest.RAGEntries(call, fmt.Sprintf(`"evidence": [%s], "in_answer": %t`, evidence, often(80)))
		return say(`{"useful_passages": [1], "facts": %s, "contradicts_reference": false}`, facts)
	case strings.Contains(asked, "no_claim"):
		verdict := map[bool]string{true: "supported", false: "unsupported"}[often(80)]
		return say(`{"sentences": %s, "refusal": false}`, llmtest.RAGEntries(call, fmt.Sprintf(`"evidence": [1], "verdict": %q`, verdict)))
	}
	return say(`{"reason": "It answers the question.", "score": %d}`, 5-dice.IntN(5)*dice.IntN(3)/2)
}

// plainSpec scores one model's answers by the rule "correct".
func plainSpec(name, model string) eval.Spec {
	return eval.Spec{
		Name: name, Sets: []string{"faq"}, App: eval.App{Kind: eval.AppPrompt, Model: model, Prompt: "{{query}}"},
		Scorers: []eval.Scorer{{Name: "correct", Kind: "rule", Rules: []eval.Rule{{Op: "contains", Value: "{{reference}}"}}}},
	}
}

func (s reportSite) run(spec eval.Spec) eval.Task { return s.RunTask(s.t, s.Workspace, spec) }

func reportPath(task eval.Task) string { return fmt.Sprintf("/w/1/tasks/%d", task.ID) }

// richTask has three variants, every kind of figure, errors, and annotations by two people.
func (s reportSite) richTask() eval.Task {
	spec := plainSpec("Refund answers", "small")
	spec.Scorers = append(spec.Scorers, eval.Scorer{Kind: "rag", Model: "judge"}, eval.Scorer{
		Name: "helpful", Kind: "judge", Model: "judge", Scale: []float64{1, 5}, Pass: new(4.0),
		Prompt: "Rate {{output}} as an answer to {{query}}. " + strings.Repeat("Be strict. ", 30),
	})
	spec.Labels, spec.Breakdown = map[string]string{"correct": "human_ok"}, "topic & area"
	spec.Compare = eval.Compare{Judge: &eval.PairwiseJudge{Model: "judge"}, Variants: []eval.Variant{
		{Name: "big", App: eval.App{Model: "big"}}, {Name: "brief & kind", App: eval.App{Prompt: "Briefly: {{query}}"}},
	}}
	task := s.run(spec)
	results := must(s.Workspace.Results(s.t.Context(), task))
	s.annotate(results, s.analyst.User.ID, 1)
	s.annotate(results, s.As(store.Annotator).User.ID, 2)
	return task
}

func (s reportSite) annotate(results *store.Results, userID int64, seed uint64) {
	ctx, dice := s.t.Context(), rand.New(rand.NewPCG(seed, 1)) //nolint:gosec // seeded for a test
	measures := must(results.Measures(ctx))
	for position := range 16 {
		for variant := range 2 {
			if measures[variant][position].Is(eval.Answered) {
				must(results.Annotate(ctx, eval.Annotation{
					UserID: userID, Position: position, Variant: variant,
					Rating: []eval.Rating{eval.Good, eval.Good, eval.Bad}[dice.IntN(3)],
					Scores: map[string]float64{"helpful": float64(3 + dice.IntN(3))},
					Tags:   []string{[]string{"too long", "tone", "a&b"}[dice.IntN(3)]},
				}))
			}
		}
		if best := dice.IntN(4) - 1; best < 0 || measures[best][position].Is(eval.Answered) {
			must(results.Annotate(ctx, eval.Annotation{UserID: userID, Position: position, Variant: eval.WholeRow, Best: &best}))
		}
	}
	queue := must(results.CreateQueue(ctx, "helpful", 12, 1))
	for range 12 {
		turn := must(results.Turn(ctx, queue, userID, must(results.NextTurn(ctx, queue, userID))))
		for slot, variant := range turn.Slots {
			if variant != store.NoOutput {
				edit := eval.Edit{Field: eval.FieldScore + "helpful", Value: fmt.Sprint(2 + dice.IntN(4))}
				must(results.EditBlind(ctx, turn, slot, edit))
			}
		}
	}
}
