package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestGatesAreCheckedBeforeARun(t *testing.T) {
	lone, pair := fixture.Compared(fixture.Repeated(1, 1)).Task.Frozen, fixture.Compared(fixture.Repeated(1, 1), fixture.Repeated(1, 1)).Prefer(1, "w").Task.Frozen
	for _, c := range []struct {
		gates Gates
		f     *eval.Frozen
		want  string
	}{
		{Gates{Min: map[string]float64{"correct": 0.5}, NoRegression: []string{"correct", "pairwise"}}, pair, ""},
		{Gates{Min: map[string]float64{"corect": 0.5}}, lone, "The metrics are: correct."},
		{Gates{Min: map[string]float64{"correct": math.NaN()}}, lone, "must be from 0 to 1"},
		{Gates{Min: map[string]float64{"correct": 80}}, lone, "must be from 0 to 1"},
		{Gates{NoRegression: []string{"nope"}}, pair, `no metric "nope"`},
		{Gates{NoRegression: []string{"correct"}}, lone, "nothing to compare"},
	} {
		got := eval.ProblemsIn(c.gates.Check(c.f)).Error()
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q, want %q", c.gates, got, c.want)
		}
	}
}

func TestMissedGates(t *testing.T) {
	least := func(value float64) Gates { return Gates{Min: map[string]float64{"correct": value}} }
	steady, half, lower := Gates{NoRegression: []string{"correct"}}, fixture.Repeated(50, 0, 50, 1), fixture.Repeated(57, 0, 43, 1)
	for name, c := range map[string]struct {
		gates Gates
		x     *fixture.Results
		want  []string
	}{
		"met but for rounding": {least(0.1), fixture.Compared(fixture.Repeated(10, 0.1)), nil},
		"every variant": {least(0.45), fixture.Compared(half, lower),
			[]string{"big has a mean of 0.43 on correct, below the minimum of 0.45."}},
		"narrowly": {least(0.8), fixture.Compared(fixture.Repeated(1, 0.7996)),
			[]string{"baseline has a mean of 0.7996 on correct, below the minimum of 0.8."}},
		"no mean": {least(0), fixture.Compared(fixture.Repeated(1, fixture.Failed)),
			[]string{"baseline has no score on correct, so it misses the minimum of 0."}},
		"a regression": {steady, fixture.Compared(half, lower),
			[]string{"big is worse than baseline on correct: -7 points (95%: -13 to -0.8)."}},
		"the same among four": {steady, fixture.Compared(half, lower, half, half, half), nil},
	} {
		if got := c.gates.Missed(summarize(t, c.x)); fmt.Sprintf("%q", got) != fmt.Sprintf("%q", c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestManyGatedMetricsSeldomFailByChance(t *testing.T) {
	const trials, rows, gated = 1000, 100, 10
	var metrics []eval.Metric
	var gates Gates
	for i := range gated {
		name := fmt.Sprint("m", i)
		metrics = append(metrics, eval.Metric{Name: name, Scorer: name, Max: 1, Step: 1})
		gates.NoRegression = append(gates.NoRegression, name)
	}
	random, f := rand.New(rand.NewPCG(4, 4)), fixture.New(rows, 2, metrics...).Task.Frozen
	measures := eval.Measures{make([]eval.Measure, rows), make([]eval.Measure, rows)}
	missed, tolerated := 0, 0
	for range trials {
		for _, variant := range measures {
			for row := range variant {
				variant[row].Scores = variant[row].Scores[:0]
				for range gated {
					variant[row].Scores = append(variant[row].Scores, float64(random.IntN(2)))
				}
			}
		}
		summary := new(Memo).summarizeMeasures(f, measures, eval.Clusters{})
		missed += count(len(gates.Missed(summary)) > 0)
		tolerated += count(len(gates.Tolerated(summary)) > 0)
	}
	t.Logf("of %d runs, %d missed a gate and %d had a tolerated fall", trials, missed, tolerated)
	if missed > trials*0.05 || tolerated < trials*0.1 {
		t.Error("the gated metrics do not share the chance of a false alarm")
	}
}

func TestAMetricNamedTwiceIsOneGate(t *testing.T) {
	summary := summarize(t, fixture.Compared(fixture.Repeated(50, 0, 50, 1), fixture.Repeated(57, 0, 43, 1)))
	if got := (Gates{NoRegression: slices.Repeat([]string{"correct"}, 4)}).Missed(summary); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}
