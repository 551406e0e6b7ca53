package export

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
	"assay/eval/report"
)

func TestAnySummarySurvivesJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 150 {
		s := summarize(t, fixture.Random(random, 1+random.IntN(1+random.IntN(60)), 1+random.IntN(5)))
		encoded, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		var decoded report.Summary
		if err := json.Unmarshal(encoded, &decoded); err != nil {
			t.Fatal(err)
		}
		// Messages come back as their words, which a run on a server must print as a local run does.
		if eval.JSONText(s) != eval.JSONText(&decoded) || textOf(t, s) != textOf(t, &decoded) {
			t.Fatalf("the summary changed on its way through JSON:\n%s", encoded)
		}
		if text := textOf(t, &decoded); strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			t.Fatal(text)
		}
	}
}

func textOf(t *testing.T, s *report.Summary) string {
	t.Helper()
	var text strings.Builder
	if err := WriteText(t.Context(), &text, s); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTextIsAlignedAndHoldsNoControlCharacters(t *testing.T) {
	x := fixture.New(10, 1, fixture.Correct).Score(0, fixture.Correct, fixture.Repeated(10, 1)...).Fill(1, slices.Repeat([]string{"退货\x1b[2J"}, 10)...)
	x.Task.Frozen.Breakdown = "topic"
	want := `refunds: succeeded, 10 rows

100% correct (68 to 100%). 0 of 10 failed.
10 of 10 rows scored, 0 errors.

Means
  Metric   Variant   Mean  95% low  95% high  Scored  Errors
  correct  baseline  1.00     0.68      1.00      10       0

By topic
  topic     Metric   Variant   Mean  95% low  95% high  Scored  Errors
  退货 [2J  correct  baseline  1.00     0.68      1.00      10       0
`
	if got := textOf(t, summarize(t, x)); got != want {
		t.Errorf("got:\n%s", got)
	}
}
