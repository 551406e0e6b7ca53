package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

// noisyTask describes tasks whose failures have nothing to do with their rows.
type noisyTask struct {
	rows, variants int
	// copies is how often each row stands in the set, always with the same score.
	copies   int
	failRate float64
}

// draw gives the rows columns of 2 and 30 values, and queries of many lengths in two scripts.
func (n noisyTask) draw(random *rand.Rand) *fixture.Results {
	x := fixture.New(n.rows, n.variants, fixture.Correct)
	scores := make([][]float64, n.variants)
	for first := 0; first < n.rows; first += n.copies {
		word := []string{"why ", "为什么"}[count(random.IntN(5) == 0)]
		cells := []string{
			fmt.Sprint(strings.Repeat(word, 1+random.IntN(40)), first), fmt.Sprint(random.IntN(30)), fmt.Sprint(random.IntN(2)),
		}
		for v := range scores {
			scores[v] = append(scores[v], slices.Repeat([]float64{float64(count(random.Float64() >= n.failRate))}, n.copies)...)
		}
		for _, line := range x.Rows[first : first+n.copies] {
			copy(line.Row.Cells, cells)
			for _, result := range line.Results {
				result.Output.Text = fmt.Sprint("Answer ", first)
			}
		}
	}
	for v := range scores {
		x.Score(v, fixture.Correct, scores[v]...)
	}
	return x
}

func hasSliceFinding(s *Summary) bool {
	isSlice := func(f Finding) bool { return f.Kind == FailingSlice || f.Kind == LostSlice }
	return slices.ContainsFunc(s.Variants, func(v Variant) bool {
		return slices.ContainsFunc(v.Findings, func(f Finding) bool { return isSlice(f) || slices.ContainsFunc(f.Overlaps, isSlice) })
	})
}

func TestNoiseHasASliceFindingInAtMostOneReportOfTwenty(t *testing.T) {
	t.Parallel()
	const reports = 200
	for i, n := range []noisyTask{
		{40, 1, 1, 0.3}, {200, 1, 1, 0.1}, {200, 1, 1, 0.5}, {800, 1, 1, 0.5}, {200, 3, 1, 0.3}, {400, 1, 10, 0.3}, {200, 2, 5, 0.5},
	} {
		random, found := rand.New(rand.NewPCG(21, uint64(i))), 0
		for range reports {
			found += count(hasSliceFinding(summarize(t, n.draw(random))))
		}
		t.Logf("%+v: %d of %d reports have a slice finding", n, found, reports)
		if found > reports/20 {
			t.Errorf("%+v: too many false findings", n)
		}
	}
}

func TestAWeakSliceIsFoundAmongNoise(t *testing.T) {
	t.Parallel()
	const reports = 50
	random, found := rand.New(rand.NewPCG(21, 100)), 0
	for range reports {
		x := noisyTask{400, 1, 1, 0.2}.draw(random)
		for position, line := range x.Rows[:40] {
			line.Row.Cells[1] = "Team"
			x.Rows[position].Results[0].Verdicts["correct"].Scores[0].Value = float64(count(random.Float64() >= 0.6))
		}
		findings := summarize(t, x).Variants[0].Findings
		found += count(len(findings) > 0 && findings[0].Value == "Team")
	}
	t.Logf("40 of 400 rows that fail 60%% of the time, against 20%%, come first in %d of %d reports", found, reports)
	if found < reports*8/10 {
		t.Error("the slice was missed too often")
	}
}

func TestFindingsKeepTheJSONContract(t *testing.T) {
	x := fixture.New(100, 1, fixture.Correct).Fill(1, runsOf(20, "Team")...)
	x.Score(0, fixture.Correct, fixture.Repeated(16, 0, 4, 1, 6, 0, 72, 1, 2, fixture.Failed)...)
	for position, line := range x.Rows {
		line.Results[0].Output.Text = fmt.Sprint("Answer ", position)
		if position >= 20 && position < 26 {
			line.Results[0].Output.Text = "Please try later."
		}
	}
	s := summarize(t, x)
	wantJSON(t, s, map[string]string{
		"verdict.headline":         `"78% correct (68 to 85%). 22 of 98 failed."`,
		"variants.0.failures.rows": "22", "variants.0.findings.#": "2",
		"variants.0.findings.0.[kind,column,value,rows,failed]": `["slice","topic","Team",20,16]`,
		"variants.0.findings.1.[kind,value,rows,failed]":        `["repeated_output","Please try later.",6,6]`,
		"variants.0.findings.1.examples.#.row":                  "[22,23]",
	})
	if bare := eval.JSONText(s.WithoutFindings()); strings.Contains(bare, "Team") || strings.Contains(bare, "try later") {
		t.Errorf("a summary without findings holds rows' text: %s", bare)
	}
}

func TestARunningTaskHasNoFindings(t *testing.T) {
	x := fixture.New(10, 1, fixture.Correct).Score(0, fixture.Correct, fixture.Repeated(9, 0)...)
	x.Rows[9].Results[0], x.Task.Status = eval.Result{}, eval.Running
	if summarize(t, x).HasFindings() {
		t.Error("a running task has findings")
	}
	if x.Task.Status = eval.Suspended; !summarize(t, x).HasFindings() {
		t.Error("a suspended task has none")
	}
}
