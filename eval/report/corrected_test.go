package report

import (
	"math/rand/v2"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestRowsThatWerePutOffDoNotFlatterTheCorrectedEstimate(t *testing.T) {
	// The judge passes all 100 rows. The review serves them in order, and people pass each one that they score.
	reviewed := func(served int, putOff func(position int) bool) *People {
		x := fixture.Compared(fixture.Repeated(100, 1))
		x.Queued = []eval.Queue{{ID: 1, Metric: "correct"}}
		for position := range 100 {
			x.Queued[0].Positions = append(x.Queued[0].Positions, position)
			if position < served && !putOff(position) {
				rate(x, position, 1, 1, 1)
			}
		}
		return summarize(t, x).Variants[0].Metrics["correct"].People
	}
	whole := reviewed(38, func(int) bool { return false })
	wantJSON(t, whole, map[string]string{"blind": "38", "corrected.mean": "1"})

	gapped := reviewed(40, func(position int) bool { return position == 0 || position == 20 })
	if gapped.Blind != 38 || *gapped.Corrected.Low > *whole.Corrected.Low-2.0/40 {
		t.Errorf("38 rows give %s without gaps, and %d give %s with two", whole.Corrected.Words(), gapped.Blind, gapped.Corrected.Words())
	}
	picked := reviewed(100, func(position int) bool { return position%3 == 2 })
	wantJSON(t, picked, map[string]string{"reviewed": "67", "blind": "2", "corrected": ""})
	pickedLater := reviewed(100, func(position int) bool { return position >= 20 && position%10 != 9 })
	wantJSON(t, pickedLater, map[string]string{"reviewed": "28", "blind": "20"})
}

func TestOnlyAPersonsFirstBlindScoreOnAnOutputCorrectsTheEstimate(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(20, 1))
	for id, score := range []float64{0, 1} {
		queue := eval.Queue{ID: int64(id + 1), Metric: "correct"}
		for position := range 20 {
			queue.Positions = append(queue.Positions, position)
			rate(x, position, 1, queue.ID, score)
		}
		x.Queued = append(x.Queued, queue)
	}
	wantJSON(t, summarize(t, x).Variants[0].Metrics["correct"].People, map[string]string{"blind": "20", "corrected.mean": "0"})
}

func TestTheCorrectedIntervalHoldsThoughEveryWrongRowIsPutOff(t *testing.T) {
	const rows, trials = 400, 200
	random := rand.New(rand.NewPCG(15, 5))
	for _, wrong := range []int{20, 40, 80, 160} {
		truth, missed := 1-float64(wrong)/rows, 0
		for range trials {
			x := fixture.Compared(fixture.Repeated(rows, 1))
			x.Queued = []eval.Queue{{ID: 1, Metric: "correct", Positions: random.Perm(rows)[:200]}}
			for _, position := range x.Queued[0].Positions[:100] {
				if position >= wrong {
					rate(x, position, 1, 1, 1)
				}
			}
			c := summarize(t, x).Variants[0].Metrics["correct"].People.Corrected
			missed += count(c != nil && *c.Low > truth)
		}
		if missed > trials/20 {
			t.Errorf("the interval missed %g in %d of %d reviews", truth, missed, trials)
		}
	}
}

func TestOutputsThatAMetricSkipsAreNotCorrected(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(20, 1))
	x.Queued = []eval.Queue{{ID: 1, Metric: "correct"}}
	for position := range 20 {
		x.Queued[0].Positions = append(x.Queued[0].Positions, position)
		if rate(x, position, 1, 1, float64(position%2)); position%2 == 0 {
			x.Rows[position].Results[0].Verdicts["correct"] = eval.Verdict{Skipped: []string{"correct"}}
		}
	}
	wantJSON(t, summarize(t, x).Variants[0].Metrics["correct"].People, map[string]string{"blind": "10", "corrected.mean": "1"})
}
