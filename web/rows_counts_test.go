package web_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/store"
	"assay/web/webtest"
)

// annotateAtRandom has three people give every kind of verdict on some of the outputs.
func (s scoredTask) annotateAtRandom(t testing.TB, count int) {
	random, f := rand.New(rand.NewPCG(1, 2)), s.Task().Frozen
	people := []*webtest.Client{s.site.As(store.Annotator), s.site.As(store.Annotator), s.site.As(store.Annotator)}
	for range count {
		a := eval.Annotation{Position: random.IntN(f.Rows), Variant: random.IntN(4) - 1, UserID: people[random.IntN(3)].User.ID}
		if f.RepeatCount() > 1 {
			a.Repeat = random.IntN(f.RepeatCount())
		}
		if a.Variant == eval.WholeRow {
			a.Best = new(random.IntN(4) - 1)
		} else {
			a.Rating, a.Tags = []eval.Rating{eval.Good, eval.Bad, ""}[random.IntN(3)], []string{"long", "rude"}[random.IntN(3):]
			a.Scores = map[string]float64{"quality": float64(1 + random.IntN(5)), "overlap": random.Float64()}
			a.Note, a.Correction = []string{"", "Too vague."}[random.IntN(2)], []string{"", "", "Five days."}[random.IntN(3)]
		}
		// An output that is missing takes no verdict.
		if _, err := s.Annotate(t.Context(), a); eval.ProblemsIn(err) == nil {
			webtest.Check(t, err)
		}
	}
}

// counter checks filters against the report's counts, each after a trip through its address.
type counter struct {
	t    *testing.T
	task scoredTask
	// base is the variant and the metric at hand.
	base grid.Filter
	// found has the keys of the filters that picked a row.
	found map[string]bool
}

func (c counter) want(count int, f grid.Filter) {
	c.t.Helper()
	query := c.base.And(f).Query()
	parsed := must(grid.Parse(query))
	rows := len(must(parsed.Select(c.t.Context(), c.task, grid.Person{})))
	if got := cmp.Or(must(parsed.CountOutputs(c.t.Context(), c.task, grid.Person{})), rows); got != count {
		c.t.Errorf("%s picks %d rows, and the report counts %d", query.Encode(), got, count)
	}
	if len(f.Query()) > 0 && len(parsed.Conditions(c.task.Task().Frozen)) != 1 {
		c.t.Errorf("%s is not one condition", query.Encode())
	}
	for key := range f.Query() {
		c.found[key] = c.found[key] || count > 0
	}
}

func (c counter) wantAgreement(a *report.Agreement, on grid.Agreement) {
	c.t.Helper()
	c.want(a.Disagreements, grid.Filter{Agreement: on, Disagree: true})
	for people, line := range a.Confusion {
		for judge, count := range line {
			c.want(count, grid.Filter{Agreement: on, People: &people, Judge: &judge})
		}
	}
}

func (c counter) wantMetric(variant report.Variant, name string) {
	c.base.Metric = name
	metric := variant.Metrics[name]
	c.want(metric.Scored, grid.Filter{Score: grid.Scored})
	c.want(metric.Errors, grid.Filter{Errors: grid.MetricError})
	for i, bin := range metric.Distribution {
		c.want(bin.Count, grid.Filter{Bin: &i})
	}
	if metric.Pass != nil {
		c.want(metric.Pass.Passed, grid.Filter{Score: grid.Passed})
		c.want(metric.Pass.Failed, grid.Filter{Score: grid.Failed})
	}
	if metric.People != nil {
		c.want(metric.People.Reviewed, grid.Filter{Review: grid.PeopleScored})
		c.wantAgreement(&metric.People.Agreement, grid.OnScore)
	}
	if repeats := metric.Repeats; repeats != nil {
		c.want(repeats.Unstable, grid.Filter{Stability: grid.Unstable})
		if repeats.EveryTime != nil {
			c.want(repeats.EveryTime.Passed, grid.Filter{Stability: grid.AlwaysPassed})
		}
	}
	difference := variant.VersusBaseline[name]
	c.want(difference.Better, grid.Filter{Versus: report.Better})
	c.want(difference.Same, grid.Filter{Versus: report.Same})
	c.want(difference.Worse, grid.Filter{Versus: report.Worse})
}

func (c counter) wantVariant(variant report.Variant) {
	c.base.Variant = variant.Name
	c.want(variant.Errors, grid.Filter{Errors: grid.AnyError})
	c.want(variant.AppErrors, grid.Filter{Errors: grid.AppError})
	c.want(variant.Diagnoses.Retrieval, grid.Filter{Stage: eval.Retrieval})
	c.want(variant.Diagnoses.Generation, grid.Filter{Stage: eval.Generation})
	for _, diagnosis := range variant.Diagnoses.Counts {
		c.want(diagnosis.Count, grid.Filter{Diagnosis: diagnosis.Diagnosis})
	}
	c.want(variant.Ratings.Good, grid.Filter{Rating: eval.Good})
	c.want(variant.Ratings.Bad, grid.Filter{Rating: eval.Bad})
	c.wantAgreement(variant.Ratings.VersusPrimary, grid.OnRating)
	c.want(variant.Noted, grid.Filter{Has: report.Note})
	c.want(variant.Corrected, grid.Filter{Has: report.Correction})
	for _, tag := range variant.Tags {
		c.want(tag.Count, grid.Filter{Tag: tag.Tag})
	}
	if p := variant.Pairwise; p != nil {
		for outcome, count := range map[eval.Outcome]int{eval.Win: p.Wins, eval.Tie: p.Ties, eval.Loss: p.Losses, eval.Undecided: p.Errors} {
			c.want(count, grid.Filter{Outcome: outcome})
		}
		c.want(p.Flipped, grid.Filter{Flipped: true})
		c.want(p.Identical, grid.Filter{Identical: true})
		c.wantAgreement(p.People, grid.OnPairwise)
	}
	for name := range variant.Metrics {
		c.wantMetric(variant, name)
	}
}

func TestFiltersPickTheRowsBehindEachCountOfTheReport(t *testing.T) {
	t.Parallel()
	for _, repeats := range []int{0, 3} {
		t.Run(fmt.Sprint(repeats, " repeats"), func(t *testing.T) {
			t.Parallel()
			// The first rows fail in every repeat, and the others only in some.
			result := func(position, variant int) eval.Result {
				if position%150 < 20 {
					position %= 150
				}
				return mixedResult(position, variant)
			}
			wantFiltersToAgree(t, newScoredTask(t, 150, result, func(f *eval.Frozen) { f.Repeats = repeats }))
		})
	}
}

func wantFiltersToAgree(t *testing.T, task scoredTask) {
	task.annotateAtRandom(t, 150)
	summary := must(report.Summarize(t.Context(), task.Task(), task))
	c := counter{t: t, task: task, found: map[string]bool{}}
	for _, variant := range summary.Variants {
		c.wantVariant(variant)
	}
	for variant, count := range slices.Concat([]int{summary.Preferences.Ties}, summary.Preferences.Best) {
		c.want(count, grid.Filter{Best: new(variant - 1)})
	}
	for _, group := range summary.Breakdown.Groups {
		c.want(group.Rows, grid.Filter{Column: "category", Value: group.Value, Others: group.Others > 0})
	}
	for key, found := range c.found {
		if !found && key != "identical" {
			t.Errorf("no filter on %s picked a row, so it was not tested", key)
		}
	}
}
