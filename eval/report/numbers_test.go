package report

import (
	"math"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestNumbersNeverRoundToPerfectOrNothing(t *testing.T) {
	for _, c := range [][2]string{
		{FormatScore(0.8214), "0.82"}, {FormatScore(1), "1.00"}, {FormatScore(0.9996), "0.9996"},
		{FormatScore(0.995), "0.995"},
		{FormatScore(-1e-17), "0.00"}, {FormatScore(math.Copysign(0, -1)), "0.00"},
		{FormatDifference(0.07), "+0.07"}, {FormatDifference(-0.0012), "-0.001"}, {FormatDifference(1e-17), "0.00"},
		{FormatValue(100), "100"}, {FormatValue(0), "0"}, {FormatValue(2.0 / 3), "0.667"}, {FormatValue(0.1 + 0.2), "0.3"},
		{FormatPercent(0.824), "82%"}, {FormatPercent(0.99996), "99.996%"}, {FormatPercent(0.0005), "0.05%"},
		{FormatPercent(1), "100%"},
		{FormatMS(0.42).String(), "0.4 ms"}, {FormatMS(412.3).String(), "412 ms"}, {FormatMS(999.7).String(), "1.00 s"},
		{Optional(nil, FormatScore), Missing},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestScale(t *testing.T) {
	percent := eval.Metric{Max: 100, Step: 1, Pass: new(80.0)}
	for _, c := range []struct {
		metric        eval.Metric
		score         float64
		bin, category string
	}{
		{fixture.Correct, 1, "1", "1"},
		{fixture.Quality, 3.6, "4", "4"},
		{eval.Metric{Max: 1, Step: 0.1}, 0.1 + 0.2, "0.3", "0.3"},
		{fixture.Overlap, 0.3, "0.3 to 0.4", "below 0.5"},
		{fixture.Overlap, 1, "0.9 to 1", "0.5 or more"},
		{percent, 79, "70 to 80", "below 80"},
		{percent, 80, "80 to 90", "80 or more"},
	} {
		s := NewScale(c.metric)
		if bin, category := s.Bins()[s.Bin(c.score)].Label.String(), s.Categories()[s.Category(c.score)].String(); bin != c.bin ||
			category != c.category {
			t.Errorf("%v on %+v: bin %q, category %q", c.score, c.metric, bin, category)
		}
	}
}
