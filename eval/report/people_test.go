package report

import (
	"math/rand/v2"
	"slices"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func rate(x *fixture.Results, position int, user, queue int64, score float64) {
	x.Annotate(eval.Annotation{Position: position, UserID: user, QueueID: queue,
		Scores: map[string]float64{"correct": score}})
}

func TestPeoplesScoresStandBesideTheJudges(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(4, 1, 3, 0, 1, fixture.Failed))
	rate(x, 0, 1, 0, 1)
	rate(x, 0, 2, 0, 1)
	rate(x, 1, 1, 0, 0) // a draw goes to the first vote
	rate(x, 1, 2, 0, 1)
	rate(x, 4, 1, 9, 1) // the same person again: only the later score counts
	rate(x, 4, 1, 0, 0)
	rate(x, 7, 1, 0, 1) // the judge failed here
	wantJSON(t, summarize(t, x).Variants[0].Metrics["correct"], map[string]string{
		"mean": "0.571428…", "people.[reviewed,compared,disagreements,coverage]": "[4,3,1,0.5]",
		"people.reviewed_mean": "0.5625", "people.confusion": "[[1,1],[0,1]]", "people.agreement": "0.666666…",
		"people.kappa": "0.4", "people.balanced_accuracy.mean": "0.75", "people.[alpha,overlap]": "[0,2]",
		"people.corrected": "",
	})
}

func TestOnlyBlindScoresCorrectTheJudge(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(100, 1))
	x.Queued = []eval.Queue{{ID: 1, Metric: "correct", Positions: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 99}}, {ID: 2, Metric: "quality"}}
	for position := range MinBlindRows - 1 {
		rate(x, position, 1, 1, float64(position%2))
	}
	for position := range 40 {
		rate(x, position, 1, 0, 0)
		rate(x, position, 2, 2, 0)
	}
	people := func() *People { return summarize(t, x).Variants[0].Metrics["correct"].People }
	wantJSON(t, people(), map[string]string{"reviewed": "40", "blind": "9", "corrected": ""})
	rate(x, 99, 1, 1, 1)
	wantJSON(t, people(), map[string]string{"blind": "10", "corrected.mean": "0.5"})
}

func TestCorrectedEstimateUndoesAGenerousJudge(t *testing.T) {
	random, scores := rand.New(rand.NewPCG(5, 5)), fixture.Repeated(1500, 1, 400, 0, 100, fixture.Failed)
	x := fixture.Compared(scores)
	x.Queued = []eval.Queue{{ID: 1, Metric: "correct", Positions: random.Perm(len(scores))[:300]}}
	for _, position := range x.Queued[0].Positions {
		rate(x, position, 1, 1, float64(count(position < 1200)))
	}
	m := summarize(t, x).Variants[0].Metrics["correct"]
	if c := m.People.Corrected; *c.Low > 0.6 || *c.High < 0.6 || *c.High > *m.Low || m.People.Blind != 300 {
		t.Errorf("people would give 0.6; the judge gave %s, corrected to %s", m.Words(), c.Words())
	}
}

func TestLabelColumnsGiveAgreement(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(3, 1, 2, 0), fixture.Repeated(5, 1)).Prefer(1, "wwlte")
	x.Fill(2, "YES", " 0 ", "", "false", "1").Fill(1, "b", "A", "baseline", "tie", "big")
	x.Task.Frozen.Labels = map[string]string{"correct": "label", "pairwise": "topic"}
	rate(x, 4, 1, 0, 0)
	wantJSON(t, summarize(t, x), map[string]string{
		"variants.0.metrics.correct.people.[reviewed,agreement,kappa,confusion]": "[4,0.75,0.5,[[2,1],[0,1]]]",
		"variants.1.metrics.correct.people":                                      "",
		"variants.1.pairwise.people.[reviewed,agreement,confusion]":              "[5,0.75,[[1,0,1],[0,1,0],[0,0,1]]]",
		"preferences": `{"rows":5,"best":[2,2],"ties":1}`,
	})
}

func TestUnreadableLabelsAreRefused(t *testing.T) {
	f := fixture.New(1, 2, fixture.Correct, fixture.Quality).Task.Frozen
	for key, cells := range map[string][2][]string{
		"correct":  {{"", "1", "0.0", "True", "no", "是"}, {"2", "-1", "NaN", "maybe"}},
		"quality":  {{"1", "3.0", "3.5", "5", "yes"}, {"0", "6", "Inf"}},
		"pairwise": {{" ", "A", "b", "Tie", "BIG"}, {"c", "1"}},
		"nope":     {nil, {"1"}},
	} {
		for _, cell := range slices.Concat(cells[0], cells[1]) {
			if err := CheckLabel(f, key, cell); (err == nil) != slices.Contains(cells[0], cell) {
				t.Errorf("%s %q: got %v", key, cell, err)
			}
		}
	}
}

// The pages link each count to a filter, which must select exactly that many rows.
func TestPredicatesSelectTheRowsBehindEachCount(t *testing.T) {
	x := fixture.Random(rand.New(rand.NewPCG(9, 9)), 400, 3)
	s := summarize(t, x)
	measures, _ := x.Measures(t.Context())
	r, err := LoadReviews(t.Context(), x.Task.Frozen, x)
	if err != nil {
		t.Fatal(err)
	}
	for v, variant := range s.Variants {
		check := func(name string, want int, selects func(m eval.Measure, position int) bool) {
			got := 0
			for position, m := range measures[v] {
				got += count(selects(m, position))
			}
			if got != want || want == 0 {
				t.Errorf("%s, %s: the filter selects %d rows, the summary counts %d", variant.Name, name, got, want)
			}
		}
		for i, metric := range s.Metrics {
			summary, scale := variant.Metrics[metric.Name], NewScale(metric)
			check("errors", summary.Errors, func(m eval.Measure, _ int) bool { return m.Failed(i) })
			for b, bin := range summary.Distribution {
				check(bin.Label.String(), bin.Count, func(m eval.Measure, _ int) bool {
					score, ok := m.Score(i)
					return ok && scale.Bin(score) == b && score >= bin.Low && score <= bin.High
				})
			}
			if d, ok := variant.VersusBaseline[metric.Name]; ok {
				check("better", d.Better,
					func(m eval.Measure, p int) bool { return Versus(measures[0][p], m, i) == Better })
				check("worse", d.Worse, func(m eval.Measure, p int) bool { return Versus(measures[0][p], m, i) == Worse })
			}
			if people := summary.People; people != nil {
				check("disagrees", people.Disagreements,
					func(m eval.Measure, p int) bool { return r.Disagrees(m, p, v, i) })
			}
		}
		check("generation", variant.Diagnoses.Generation,
			func(m eval.Measure, _ int) bool { return m.Diagnoses.Blames(eval.Generation) })
		check("good", variant.Ratings.Good, func(_ eval.Measure, p int) bool { return r.Rating(p, v) == eval.Good })
		check("rating disagrees", variant.Ratings.VersusPrimary.Disagreements,
			func(m eval.Measure, p int) bool { return r.RatingDisagrees(m, p, v) })
		check("tag", variant.Tags[0].Count,
			func(_ eval.Measure, p int) bool { return slices.Contains(r.Tags(p, v), variant.Tags[0].Tag) })
		if v > 0 {
			check("outcome disagrees", variant.Pairwise.People.Disagreements,
				func(m eval.Measure, p int) bool { return r.OutcomeDisagrees(m, p, v) })
		}
	}
}
