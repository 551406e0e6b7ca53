package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

// copied returns a task that has ten questions so many times over, with every kind of interval.
func copied(copies int) *fixture.Results {
	x := fixture.New(10*copies, 2, fixture.Correct, fixture.Quality).Prefer(1, strings.Repeat("wwwwwwwwtl", copies))
	x.Score(0, fixture.Correct, slices.Repeat(fixture.Repeated(7, 1, 3, 0), copies)...)
	x.Score(1, fixture.Correct, slices.Repeat(fixture.Repeated(1, fixture.Failed, 9, 1), copies)...)
	x.Score(0, fixture.Quality, slices.Repeat(fixture.Repeated(4, 2, 6, 5), copies)...)
	x.Task.Frozen.Breakdown = "topic"
	for i, line := range x.Rows {
		line.Row.Cells[0], line.Row.Cells[1] = fmt.Sprint("Question ", i%10), fmt.Sprint("topic ", i%2)
	}
	return x
}

func TestCopiedRowsGetTheIntervalsOfTheOriginals(t *testing.T) {
	figures := func(x *fixture.Results) []float64 {
		s := summarize(t, x)
		c, err := CompareVariants(t.Context(), Side{x.Task, x, 0}, Side{x.Task, x.After(x), 1})
		if err != nil {
			t.Fatal(err)
		}
		baseline, d, p := s.Variants[0].Metrics, s.Variants[1].VersusBaseline["correct"], s.Variants[1].Pairwise
		return []float64{
			*baseline["correct"].Low, *baseline["correct"].High, *baseline["quality"].Pass.Low, *d.Low, *d.AdjustedHigh, *d.PValue,
			*p.Low, *p.PValue, *s.Breakdown.Groups[1].Variants[0]["correct"].Low, *s.Means()[0].Low,
			*c.Variants[1].VersusBaseline["correct"].Low,
		}
	}
	if got, want := figures(copied(20)), figures(copied(1)); !slices.EqualFunc(got, want, func(a, b float64) bool { return sign(a-b) == 0 }) {
		t.Errorf("got %v, want %v", got, want)
	}
	s := summarize(t, copied(20))
	wantJSON(t, s, map[string]string{"clusters": "10", "variants.0.metrics.correct.[mean,scored]": "[0.7,200]"})
	wantDetail(t, s, "the intervals count 10 independent rows, not 200.")
	wantJSON(t, summarize(t, copied(1)), map[string]string{"[clusters,repeats,looks]": "[]"})
}

func wantDetail(t *testing.T, s *Summary, want string) {
	t.Helper()
	if got := s.Verdict.Detail.String(); !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
}

func TestCopiedLabelsDoNotNarrowAgreement(t *testing.T) {
	low := func(copies int) float64 {
		x := copied(copies).Fill(2, slices.Repeat(strings.Fields("1 1 1 1 1 1 0 0 0 1"), copies)...)
		x.Task.Frozen.Labels = map[string]string{"correct": "label"}
		return *summarize(t, x).Variants[0].Metrics["correct"].People.BalancedAccuracy.Low
	}
	if got, original := low(20), low(1); got > original {
		t.Errorf("the interval starts at %v, and at %v without copies", got, original)
	}
}

func TestNoClearDifferenceSaysWhatItLeavesOpen(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(40, 1, 10, 0), fixture.Repeated(3, 0, 41, 1, 6, 0))
	s := summarize(t, x)
	wantDetail(t, s, "A difference of up to 14 points could still be hiding. It takes about 740 rows to detect five points.")
	for inSet, want := range map[int]string{50: "", 300: "300", 5000: "740"} {
		x.Task.Frozen.Sets[0].Rows = inSet
		wantJSON(t, summarize(t, x), map[string]string{"verdict.resolution.grow_to": want})
	}
	better := fixture.Compared(fixture.Repeated(50, 0), fixture.Repeated(50, 1))
	wantJSON(t, summarize(t, better), map[string]string{"verdict.resolution": ""})
}

func TestGrownSampleNeedsAClearerLead(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(100, 1), fixture.Repeated(7, 0, 93, 1))
	gates := Gates{NoRegression: []string{"correct"}}
	if s := summarize(t, x); s.Verdict.Standing != Worse || gates.Missed(s) == nil {
		t.Fatalf("at the first look: %s", s.Verdict.Words())
	}
	x.Task.Frozen.Looks = 3
	s := summarize(t, x)
	if s.Verdict.Standing != Unclear || gates.Missed(s) != nil {
		t.Errorf("at the third look: %s", s.Verdict.Words())
	}
	wantDetail(t, s, "widened to allow for 3 looks")
}

func TestRepeatsCountOnceForTheirRow(t *testing.T) {
	repeat := func(correct, quality []float64) *fixture.Results {
		return fixture.New(5, 1, fixture.Correct, fixture.Quality, fixture.Overlap).Score(0, fixture.Correct, correct...).
			Score(0, fixture.Quality, quality...).Score(0, fixture.Overlap, correct...)
	}
	x := repeat([]float64{1, 1, 0, 1, fixture.Failed}, []float64{4, 5, 1}).
		WithRepeats(repeat([]float64{1, 0, 0, fixture.Failed, fixture.Failed}, []float64{5, 3, 2}))
	x.Annotate(eval.Annotation{UserID: 1, Position: 1, Repeat: 1, Scores: map[string]float64{"correct": 0}})
	s := summarize(t, x)
	wantJSON(t, s, map[string]string{
		"[repeats,progress.total,progress.done,progress.errors]": "[2,10,10,3]",

		"variants.0.metrics.correct.[mean,scored,errors]":                        "[0.625,4,1]",
		"variants.0.metrics.correct.distribution.#.count":                        "[1,0,0,0,0,1,0,0,0,2]",
		"variants.0.metrics.correct.repeats.[complete,unstable,errors]":          "[3,1,3]",
		"variants.0.metrics.correct.repeats.passed_every_time.[passed,failed]":   "[1,2]",
		"variants.0.metrics.correct.people.[compared,disagreements]":             "[1,0]",
		"variants.0.metrics.quality.repeats.[unstable,passed_every_time.passed]": "[1,1]",
		"variants.0.metrics.overlap.repeats.[unstable,passed_every_time]":        "[1]",

		"notes.0": `"baseline gave the same text in every repeat…`,
	})
	wantDetail(t, s, "Each row was asked 2 times, and counts once. The mean of a scored row leaves out 1 repeat with an error.")
	alone := summarize(t, fixture.New(4, 1, fixture.Correct).Score(0, fixture.Correct, 1, 0.5, 0, 1))
	if got, want := s.Variants[0].Metrics["correct"].Words(), alone.Variants[0].Metrics["correct"].Words(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRepeatedPairsAreWonByMajority(t *testing.T) {
	repeat := func(outcomes string) *fixture.Results { return fixture.New(6, 2).Prefer(1, outcomes) }
	x := repeat("wwleif").WithRepeats(repeat("wlteit"), repeat("lfeeit"))
	wantJSON(t, summarize(t, x), map[string]string{
		"variants.1.pairwise.[wins,ties,losses,errors,flipped,identical]": "[1,3,1,1,2,1]",
		"variants.1.pairwise.flip_rate":                                   "0.1818…",
	})
}

func TestFailingOnTheHardRepeatsIsNoLead(t *testing.T) {
	easy := fixture.Compared(fixture.Repeated(60, 1), fixture.Repeated(60, 1))
	hard := fixture.Compared(fixture.Repeated(60, 0), fixture.Repeated(60, 0))
	for position := range hard.Rows {
		hard.FailApp(position, 1)
	}
	wantJSON(t, summarize(t, easy.WithRepeats(hard)), map[string]string{
		"variants.1.versus_baseline.correct.[difference,standing,errors_could_explain]": `[0.5,"unclear",true]`,
	})
}

// A row that changes may well change in every repeat, so repeats that have agreed so far promise no smaller sample.
func TestRepeatsDoNotLowerTheRowsNeededAgainstAnEarlierTask(t *testing.T) {
	task := func() *fixture.Results {
		x := fixture.New(50, 1, fixture.Correct).Score(0, fixture.Correct, fixture.Repeated(50, 1)...)
		x.Task.Progress = eval.Progress{Total: 50, Done: 50}
		return x
	}
	needed := func(x *fixture.Results) int {
		return summarize(t, x.After(task())).Against.Verdict.Resolution.RowsNeeded
	}
	if got, want := needed(task().WithRepeats(task())), needed(task()); got != want {
		t.Errorf("got %d rows, and %d without repeats", got, want)
	}
}
