package report

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"testing"
	"time"

	"assay/eval"
)

// fixture is a task with its results in memory. It is a Source.
type fixture struct {
	task        eval.Task
	lines       []eval.Line
	spending    []eval.Spending
	annotations []eval.Annotation
	queues      []eval.Queue
	// measures, if set, stands in for those of lines, as a store's cache does.
	measures eval.Measures
	firstID  int
}

var (
	correct = eval.Metric{Name: "correct", Scorer: "correct", Max: 1, Step: 1}
	quality = eval.Metric{Name: "quality", Scorer: "quality", Min: 1, Max: 5, Step: 1, Pass: new(4.0)}
	overlap = eval.Metric{Name: "overlap", Scorer: "overlap", Max: 1}
	// failed is the score that stands for a scorer's error.
	failed = math.NaN()
)

// newFixture returns a finished task whose rows are answered and not yet scored.
func newFixture(rows, variants int, metrics ...eval.Metric) *fixture {
	f := &eval.Frozen{
		Sets: []eval.TaskSet{{File: "faq.xlsx", Rows: rows}}, Rows: rows, Metrics: metrics,
		Columns: []string{"Question", "topic", "label"}, Roles: eval.Roles{Query: "Question"},
	}
	for _, name := range []string{"baseline", "big", "terse", "warm", "cold"}[:variants] {
		f.Variants = append(f.Variants, eval.Variant{Name: name, App: eval.App{Kind: eval.AppRecorded}})
	}
	if len(metrics) > 0 {
		f.Primary = metrics[0].Name
	}
	x, header := &fixture{task: eval.Task{Name: "refunds", Status: eval.Succeeded, Frozen: f}}, f.Header()
	for i := range rows {
		cells := []string{fmt.Sprintf("Question %d?", i), "", ""}
		line := eval.Line{Row: eval.Row{Position: i, Set: "faq.xlsx", Number: i + 2, Header: header, Cells: cells}}
		for range variants {
			line.Results = append(line.Results,
				eval.Result{Output: &eval.Output{Text: "An answer."}, Verdicts: map[string]eval.Verdict{}, Done: true})
		}
		x.lines = append(x.lines, line)
	}
	return x
}

// score gives a variant's first rows their scores on a metric.
func (x *fixture) score(variant int, metric eval.Metric, scores ...float64) *fixture {
	for i, score := range scores {
		verdict := eval.Verdict{Scores: []eval.Score{{Metric: metric.Name, Value: score, Reason: "It agrees."}}}
		if math.IsNaN(score) {
			verdict = eval.Verdict{Error: "no verdict"}
		}
		x.lines[i].Results[variant].Verdicts[metric.Scorer] = verdict
	}
	return x
}

// prefer gives a variant's first rows their pairwise outcomes: win, tie, loss, flipped, identical, judge's error,
// or x for the application's.
func (x *fixture) prefer(variant int, outcomes string) *fixture {
	x.task.Frozen.Judge = &eval.PairwiseJudge{Model: "judge"}
	preferences := map[rune]*eval.Preference{
		'w': {Outcome: eval.Win, Reason: "Clearer."}, 't': {Outcome: eval.Tie}, 'l': {Outcome: eval.Loss},
		'f': {Outcome: eval.Tie, Flipped: true}, 'i': {Outcome: eval.Tie, Identical: true},
	}
	for i, letter := range outcomes {
		switch verdicts := x.lines[i].Results[variant].Verdicts; letter {
		case 'x':
			x.failApp(i, variant)
		case 'e':
			verdicts[eval.NamePairwise] = eval.Verdict{Error: "no verdict"}
		default:
			verdicts[eval.NamePairwise] = eval.Verdict{Preference: preferences[letter]}
		}
	}
	return x
}

func (x *fixture) failApp(position, variant int) {
	x.lines[position].Results[variant] = eval.Result{Output: &eval.Output{Error: "timed out"}, Done: true}
}

func (x *fixture) fill(column int, cells ...string) *fixture {
	for i, cell := range cells {
		x.lines[i].Row.Cells[column] = cell
	}
	return x
}

func (x *fixture) annotate(a eval.Annotation) {
	a.ID, a.User = int64(len(x.annotations)+1), fmt.Sprintf("user%d", a.UserID)
	a.CreatedAt = time.Date(2026, 3, 4, 5, 6, 0, 0, time.UTC)
	x.annotations = append(x.annotations, a)
}

// runs expands pairs of a count and a score: runs(2, 1, 3, 0) is 1, 1, 0, 0, 0.
func runs(pairs ...float64) (scores []float64) {
	for pair := range slices.Chunk(pairs, 2) {
		scores = append(scores, slices.Repeat(pair[1:], int(pair[0]))...)
	}
	return scores
}

func (x *fixture) summarize(t testing.TB) *Summary {
	t.Helper()
	s, err := Summarize(t.Context(), x.task, x)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (x *fixture) Measures(context.Context) (eval.Measures, error) {
	if x.measures != nil {
		return x.measures, nil
	}
	measures := make(eval.Measures, len(x.task.Frozen.Variants))
	for v := range measures {
		for _, line := range x.lines {
			measures[v] = append(measures[v], line.Results[v].Measure(x.task.Frozen, v))
		}
	}
	return measures, nil
}

func (x *fixture) Lines(context.Context) iter.Seq2[eval.Line, error] {
	return func(yield func(eval.Line, error) bool) {
		for _, line := range x.lines {
			if !yield(line, nil) {
				return
			}
		}
	}
}

func (x *fixture) Column(_ context.Context, name string) ([]string, error) {
	cells, index := make([]string, len(x.lines)), slices.Index(x.task.Frozen.Columns, name)
	for i, line := range x.lines {
		cells[i] = line.Row.Cells[index]
	}
	return cells, nil
}

func (x *fixture) RowIDs(context.Context) (ids []int64, _ error) {
	for i := range x.lines {
		ids = append(ids, int64(x.firstID+i))
	}
	return ids, nil
}

func (x *fixture) Spending(context.Context) ([]eval.Spending, error) { return x.spending, nil }

func (x *fixture) Annotations(context.Context) ([]eval.Annotation, error) { return x.annotations, nil }

func (x *fixture) Queues(context.Context) ([]eval.Queue, error) { return x.queues, nil }
