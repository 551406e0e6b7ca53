package web_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
	"assay/store"
	"assay/web/webtest"
)

// scoredTask is a task whose results were written straight to the store, so that a test decides each of them.
type scoredTask struct {
	*store.Results
	site *webtest.Site
	// path is the task's address.
	path string
}

var gridMetrics = []eval.Metric{
	{Name: "quality", Scorer: "quality", Min: 1, Max: 5, Step: 1, Pass: new(4.0)},
	{Name: "overlap", Scorer: "overlap", Max: 1},
	{Name: "faithfulness", Scorer: "rag", Max: 1, Step: 1},
	{Name: "context_recall", Scorer: "rag", Max: 1, Step: 1},
	{Name: "satisfaction", Scorer: "rag", Max: 1, Step: 0.5},
}

// newScoredTask makes a task of three variants. adjust, if not nil, changes its spec first.
// result sees the rows of any later repeats as further positions.
func newScoredTask(t testing.TB, rows int, result func(position, variant int) eval.Result, adjust func(*eval.Frozen)) scoredTask {
	site := webtest.New(t)
	site.Jobs.Close() // or it would run the task
	var csv strings.Builder
	csv.WriteString("query,reference,category,human\n")
	for i := range rows {
		fmt.Fprintf(&csv, "How long does refund %d take?,Five working days.,topic-%d,%s\n", i, i*i%211, []string{"", "2", "", "5"}[i%4])
	}
	set := site.ImportSet(t, site.Workspace, "faq", csv.String())
	frozen := &eval.Frozen{
		Sets:    []eval.TaskSet{{ID: set.ID, Name: set.Name, File: set.FileName, Rows: rows}},
		Columns: set.Columns, Roles: set.Roles, Rows: rows, Metrics: gridMetrics, Primary: "quality",
		Variants: []eval.Variant{{Name: "baseline"}, {Name: "kestrel"}, {Name: "osprey"}},
		Scorers:  []eval.Scorer{{Name: "quality", Kind: "judge"}, {Name: "overlap", Kind: "rule"}, {Name: "rag", Kind: "rag"}},
		Judge:    &eval.PairwiseJudge{}, Labels: map[string]string{"quality": "human"}, Breakdown: "category",
	}
	if adjust != nil {
		adjust(frozen)
	}
	return runScoredTask(t, site, "Refunds", frozen, result)
}

// runScoredTask starts a task and ends it with the results.
func runScoredTask(
	t testing.TB, site *webtest.Site, name string, frozen *eval.Frozen, result func(position, variant int) eval.Result,
) scoredTask {
	ctx, workspace, rows := t.Context(), site.Workspace, frozen.Rows
	id := must(workspace.StartTask(ctx, store.Submission{Spec: eval.Spec{Name: name}}, frozen))
	must(workspace.BeginRun(ctx, id))
	results := must(workspace.TaskResults(ctx, id))
	var changes []store.Change
	for position := range rows {
		for variant := range frozen.Variants {
			for repeat := range frozen.RepeatCount() {
				changes = append(changes, store.Change{
					Position: position, Variant: variant, Repeat: repeat, Result: result(repeat*rows+position, variant), NewOutput: true,
				})
			}
		}
		if len(changes) > 3000 || position == rows-1 {
			webtest.Check(t, results.Save(changes...))
			changes = changes[:0]
		}
	}
	webtest.Check(t, workspace.EndRun(ctx, id, store.Ending{Status: eval.Succeeded}))
	return scoredTask{must(workspace.TaskResults(ctx, id)), site, fmt.Sprint("/w/1/tasks/", id)}
}

var gridWords = strings.Fields(`the refund reaches your card within five working days after we receive parcel
	and check that nothing is missing please keep receipt until then Support can trace a late payment 退款 需要 五个工作日`)

// answeredResult is a seeded result with an output of about 600 characters and every kind of verdict.
func answeredResult(position, variant int) eval.Result {
	random := rand.New(rand.NewPCG(uint64(position), uint64(variant)))
	var content strings.Builder
	for content.Len() < 600 {
		content.WriteString(gridWords[random.IntN(len(gridWords))] + " ")
	}
	score := func(metric string, value float64) eval.Score {
		return eval.Score{Metric: metric, Value: value, Reason: text.Verbatim("The judge found that it gives the number of days.")}
	}
	verdicts := map[string]eval.Verdict{
		"quality": {Scores: []eval.Score{score("quality", float64(1+random.IntN(5)))}},
		"overlap": {Scores: []eval.Score{{Metric: "overlap", Value: random.Float64()}}},
		"rag": {
			Scores: []eval.Score{
				{Metric: "faithfulness", Value: float64(random.IntN(2))}, {Metric: "context_recall", Value: float64(random.IntN(2))},
				{Metric: "satisfaction", Value: float64(random.IntN(3)) / 2},
			},
			RAG: &eval.RAGDetail{
				Diagnosis: ragDiagnoses[random.IntN(len(ragDiagnoses))], UsefulPassages: []int{1},
				Claims: []eval.Claim{{Claim: "It takes five days.", Evidence: "within FIVE days", Supported: true}, {Claim: "It is free."}},
			},
		},
	}
	if outcome := eval.Outcome(1 + random.IntN(3)); variant > 0 {
		flipped := outcome == eval.Tie && random.IntN(2) == 0
		verdicts["pairwise"] = eval.Verdict{Preference: &eval.Preference{Outcome: outcome, Flipped: flipped, Reason: text.Verbatim("Clearer.")}}
	}
	output := &eval.Output{Text: content.String(), Passages: []string{"We pay refunds within five days."}, Latency: time.Second}
	return eval.Result{Output: output, Verdicts: verdicts, Done: true}
}

// mixedResult is answeredResult with some errors, and some rows on which every variant says the same.
func mixedResult(position, variant int) eval.Result {
	result := answeredResult(position, variant)
	switch {
	case position%11 == 7 && position%3 == variant:
		return eval.Result{Output: &eval.Output{Error: text.Verbatim("The model timed out.")}, Done: true}
	case position%13 == 5 && position%3 == variant:
		result.Verdicts["quality"] = eval.Verdict{Error: text.Verbatim("The judge gave no score.")}
	case position%10 == 9:
		result.Output.Text = "Five days."
	}
	return result
}

// edit sends one edit as the page's script does.
func (s scoredTask) edit(client *webtest.Client, position, variant int, field, value string) *webtest.Reply {
	address := fmt.Sprintf("%s/rows/%d/annotation?variant=%d", s.path, position, variant)
	return client.HTMX().Post(address, url.Values{"field": {field}, "value": {value}})
}

// said returns what counts of a person's annotations, a line for each: "position/variant field=value …".
func (s scoredTask) said(t testing.TB, client *webtest.Client) string {
	var lines []string
	for _, a := range must(s.Annotations(t.Context())) {
		line := fmt.Sprintf("%d/%d", a.Position, a.Variant)
		for _, field := range s.Task().Frozen.Fields() {
			if value := a.Field(field); value != "" {
				line += " " + field + "=" + value
			}
		}
		if a.UserID == client.User.ID {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (s scoredTask) wantSaid(t testing.TB, client *webtest.Client, lines ...string) {
	t.Helper()
	if got, want := s.said(t, client), strings.Join(lines, "\n"); got != want {
		t.Errorf("%s has said\n%s\nwant\n%s", client.User.Name, got, want)
	}
}

var ragDiagnoses = score.KindOf(eval.ScorerRAG).Diagnoses.List
