package report

import (
	"math/rand/v2"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestVerdict(t *testing.T) {
	half := fixture.Repeated(50, 0, 50, 1)
	partial := fixture.Compared(fixture.Repeated(4, 1))
	partial.Rows[3].Results[0] = eval.Result{}
	unscored := fixture.New(3, 2)
	unscored.FailApp(0, 1)
	for name, c := range map[string]struct {
		x        *fixture.Results
		standing Standing
		want     []string
	}{
		"alone": {fixture.Compared(fixture.Repeated(41, 1, 9, 0, 1, fixture.Failed)), NotCompared,
			[]string{"82% correct (69 to 91%). 9 of 50 failed. 50 of 51 rows scored, 1 error."}},
		"alone, with errors that could move it": {fixture.Compared(fixture.Repeated(45, 1, 15, 0, 40, fixture.Failed)), NotCompared,
			[]string{"75% correct (63 to 85%). 15 of 60 failed. With its 40 errors, it could be anywhere from 45% to 85%. 60 of 100"}},
		"errors that could move a difference": {fixture.Compared(fixture.Repeated(60, 1, 30, fixture.Failed, 10, 0), fixture.Repeated(60, 1, 20, 0, 20, fixture.Failed)), Unclear,
			[]string{"With the errors, that difference could be anywhere from -30 points to +20 points. 100 rows."}},
		"a pairwise judge that finds the opposite": {fixture.Compared(fixture.Repeated(20, 0), fixture.Repeated(20, 1)).Prefer(1, strings.Repeat("l", 20)), Better,
			[]string{"big is better than baseline on correct", "But the pairwise judge prefers baseline to big: " +
				"the net win rate of big is -1.00"}},
		"a pairwise judge that finds what the metric does not": {
			fixture.Compared(fixture.Repeated(20, 1), fixture.Repeated(20, 1)).Prefer(1, strings.Repeat("w", 20)), Unclear,
			[]string{"No clear difference", "But the pairwise judge prefers big to baseline"}},
		"a pairwise judge that agrees": {fixture.Compared(fixture.Repeated(20, 0), fixture.Repeated(20, 1)).Prefer(1, strings.Repeat("w", 20)), Better,
			[]string{"to +100). 20 rows."}},
		"nothing scored": {fixture.Compared(fixture.Repeated(2, fixture.Failed)), NotCompared,
			[]string{"Nothing has a score on correct. 0 of 2 rows scored, 2 errors."}},
		"no scorer": {unscored, NotCompared,
			[]string{"5 outputs for 3 rows, with no scorer.", "0 for baseline, 1 for big."}},
		"partial": {partial, NotCompared,
			[]string{"Partial result, 3 of 4 outputs done.", "3 of 4 rows scored, 0 errors."}},
		"better": {fixture.Compared(half, fixture.Repeated(30, 0, 70, 1)), Better,
			[]string{"big is better than baseline on correct: +20 points (95%: +11 to +28). 100 rows. Errors: 0 for baseline, 0 for big."}},
		"worse": {fixture.Compared(half, fixture.Repeated(70, 0, 30, 1)), Worse,
			[]string{"big is worse than baseline on correct: -20 points (95%: -28 to -11)."}},
		"unclear": {fixture.Compared(half, fixture.Repeated(48, 0, 52, 1)), Unclear,
			[]string{"No clear difference between big and baseline on correct: +2 points"}},
		"a lead made of errors": {fixture.Compared(half, fixture.Repeated(35, 0, 45, 1, 20, fixture.Failed)), Unclear,
			[]string{"No clear difference", "+19 points", "the errors could account for", "0 for baseline, 20 for big"}},
		"the baseline's lead made of errors": {fixture.Compared(fixture.Repeated(35, 0, 45, 1, 20, fixture.Failed), half), Unclear,
			[]string{"the errors could account for"}},
		"a lead that outlasts its errors": {fixture.Compared(half, fixture.Repeated(20, 0, 78, 1, 2, fixture.Failed)), Better,
			[]string{"2 for big"}},
		"no shared row": {fixture.Compared(fixture.Repeated(1, 1, 1, fixture.Failed), fixture.Repeated(1, fixture.Failed, 1, 1)), NotCompared,
			[]string{"cannot be compared"}},
		"the best comes first": {fixture.Compared(half, fixture.Repeated(70, 0, 30, 1), fixture.Repeated(30, 0, 70, 1), fixture.Repeated(100, 1)), Better,
			[]string{"warm is better", "terse is better", "big is worse", "3 comparisons"}},
		"pairwise alone": {fixture.New(20, 2).Prefer(1, "wwwwwwwwwwwwwwwwttle"), Better,
			[]string{"big is better than baseline by net win rate: +0.79",
				"0 for big. The judge has no verdict on 1 pair."}},
		"a pairwise lead made of errors": {fixture.New(20, 2).Prefer(1, "wwwwwwwwwwxxxxxxxxxx"), Unclear,
			[]string{"the errors could account for", "10 for big"}},
	} {
		verdict := summarize(t, c.x).Verdict
		rest, ok := verdict.Words().String(), verdict.Standing == c.standing && (verdict.Winner != "") == (c.standing == Better)
		for _, want := range c.want {
			var found bool
			_, rest, found = strings.Cut(rest, want)
			ok = ok && found
		}
		if !ok {
			t.Errorf("%s: got %+v", name, verdict)
		}
	}
}

func TestFourEqualVariantsSeldomShowAClearDifference(t *testing.T) {
	const trials, rows = 1000, 100
	random, f := rand.New(rand.NewPCG(3, 3)), fixture.New(rows, 5, fixture.Correct).Task.Frozen
	scores, measures := [][]float64{{0}, {1}}, make(eval.Measures, 5)
	found := 0
	for range trials {
		for v := range measures {
			measures[v] = measures[v][:0]
			for range rows {
				measures[v] = append(measures[v], eval.Measure{Scores: scores[random.IntN(2)]})
			}
		}
		found += count(new(Memo).summarizeMeasures(f, measures, eval.Clusters{}).Verdict.Standing != Unclear)
	}
	t.Logf("%d false findings in %d", found, trials)
	if found > trials*0.06 {
		t.Error("too many")
	}
}
