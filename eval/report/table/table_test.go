package table

import (
	"math/rand/v2"
	"slices"
	"testing"

	"assay/eval/internal/fixture"
	"assay/eval/report"
)

func summarize(t *testing.T, x *fixture.Results) *report.Summary {
	t.Helper()
	s, err := report.Summarize(t.Context(), x.Task, x)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryRowOfATableHasTheSameColumns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sameColumn := func(a, b Cell) bool { return a.Heading == b.Heading && a.Kind == b.Kind && a.Kind < KindInterval }
	for range 50 {
		for _, table := range All(t.Context(), summarize(t, fixture.Random(random, 1+random.IntN(30), 1+random.IntN(4)))) {
			rows := table.Rows()
			for _, row := range rows {
				if !slices.EqualFunc(row, rows[0], sameColumn) {
					t.Fatalf("%s has %v under %v", table.Title, row, rows[0])
				}
			}
		}
	}
}

func TestThePageLeavesOutAMetricOnlyIfNoVariantHasResults(t *testing.T) {
	means := Means(t.Context(), summarize(t, fixture.New(2, 2, fixture.Correct, fixture.Quality).Score(1, fixture.Quality, 2, 5)))
	if groups := means.Groups(); len(groups) != 1 || groups[0].Name != "quality" || len(groups[0].Lines) != 2 {
		t.Errorf("the page shows %+v", groups)
	}
	if rows := means.Rows(); len(rows) != 4 {
		t.Errorf("the files have %d rows, want one for each metric and variant", len(rows))
	}
}
