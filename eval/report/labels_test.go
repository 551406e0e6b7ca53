package report

import (
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestALabelBetweenTwoScoresHasNoCategory(t *testing.T) {
	for _, c := range []struct {
		metric   eval.Metric
		cell     string
		category int
	}{
		{eval.Metric{Max: 1, Step: 1}, "0.5", NoCategory},
		{eval.Metric{Min: 1, Max: 5, Step: 1}, "3.5", NoCategory},
		{eval.Metric{Min: 1, Max: 5, Step: 1}, "3.67", NoCategory},
		{eval.Metric{Max: 1, Step: 1}, "1.0", 1},
		{eval.Metric{Max: 1, Step: 0.5}, "0.5", 1},
		{eval.Metric{Max: 1, Step: 1.0 / 3}, "0.33", 1},
		{eval.Metric{Max: 1}, "0.5", 1},
		{eval.Metric{Max: 100, Step: 1}, "72.5", 1},
	} {
		c.metric.Name = "m"
		x := fixture.New(1, 1, c.metric).Fill(2, c.cell)
		x.Task.Frozen.Labels = map[string]string{"m": "label"}
		reviews, err := LoadReviews(t.Context(), x.Task.Frozen, x)
		if err != nil {
			t.Fatal(err)
		}
		if opinion, ok := reviews.Opinion(0, 0, 0); !ok || opinion.Category != c.category {
			t.Errorf("%s on %+v: got %+v, %v", c.cell, c.metric, opinion, ok)
		}
	}
}

func TestALabelBetweenTwoScoresCountsAsItselfAndNotInAgreement(t *testing.T) {
	x := fixture.Compared(fixture.Repeated(3, 1, 1, 0, 1, fixture.Failed)).Fill(2, "1", "0.5", "0", "", "0.5")
	x.Task.Frozen.Labels = map[string]string{"correct": "label"}
	wantJSON(t, summarize(t, x), map[string]string{
		"variants.0.metrics.correct.people.[reviewed,compared,confusion,reviewed_mean]": "[4,2,[[0,1],[0,1]],0.4]",
		"notes": `["Labels that lie between two scores of correct count in the mean after review, but not in agreement: 2 of 4."]`,
	})
	reviews, err := LoadReviews(t.Context(), x.Task.Frozen, x)
	if err != nil {
		t.Fatal(err)
	}
	measures, err := x.Measures(t.Context())
	if err != nil || reviews.Disagrees(measures[0][1], 1, 0, 0) {
		t.Errorf("a label of 0.5 is listed as a disagreement, or: %v", err)
	}
}
