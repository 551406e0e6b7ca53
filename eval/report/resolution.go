package report

import (
	"math"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// fivePoints is the share of a metric's scale, or the net win rate, that a Resolution gives the rows for.
const fivePoints = 0.05

// Resolution says what "no clear difference" leaves open. With several such variants, each figure is the largest.
type Resolution struct {
	// Hidden is the largest difference, either way, that the verdict's intervals allow.
	Hidden float64 `json:"could_hide"`
	// RowsNeeded is about how many rows would show a real difference of Detects four times out of five.
	Detects    float64 `json:"detects"`
	RowsNeeded int     `json:"rows_needed"`
	// GrowTo is the sample to run next: RowsNeeded, or all that the sets hold if that is less.
	// It is 0 if the task has that many rows already, or is not finished.
	GrowTo int `json:"grow_to,omitempty"`
}

func (s *Summary) resolutionSentences(r *Resolution) text.Message {
	hidden, points := text.Verbatim(FormatScore(r.Hidden)), text.New("five points (%s)", FormatScore(r.Detects))
	if IsRate(s.Metric(s.Primary)) {
		hidden, points = text.New("%s points", strings.TrimPrefix(FormatPoints(r.Hidden), "+")), text.New("five points")
	}
	needed := text.New("It takes about %d rows to detect %s.", text.Count(r.RowsNeeded), points)
	if s.Clusters > 0 {
		needed = text.New("It takes about %d rows to detect %s, if no row is copied more often than here.", text.Count(r.RowsNeeded), points)
	}
	return text.Sentences(text.New("A difference of up to %s could still be hiding.", hidden), needed)
}

// resolution is nil unless chance keeps some variant's lead on a metric, or on eval.NamePairwise, from being clear.
func (s *Summary) resolution(f *eval.Frozen, metric string) *Resolution {
	r := Resolution{Detects: fivePoints}
	if i := f.MetricIndex(metric); i >= 0 {
		r.Detects *= f.Metrics[i].Max - f.Metrics[i].Min
	}
	for _, v := range s.Variants[1:] {
		if _, conclusion := v.lead(metric); conclusion.RowsNeeded > 0 {
			r.Hidden = max(r.Hidden, -*conclusion.AdjustedLow, *conclusion.AdjustedHigh)
			r.RowsNeeded = max(r.RowsNeeded, conclusion.RowsNeeded)
		}
	}
	if r.RowsNeeded == 0 {
		return nil
	}
	if rows := min(r.RowsNeeded, f.SetRows()); rows > f.Rows && !s.Partial {
		r.GrowTo = rows
	}
	return &r
}

// rowsNeeded returns about how many rows would detect five points, if as many of them could be compared as now.
func (c *contest) rowsNeeded(t testTerms) int {
	done := float64(c.paired.N + c.unpaired.rows + c.skipped)
	needed := func() float64 {
		return c.paired.Needed(fivePoints*t.span, t.span, t.step, t.alpha()) * done / float64(c.paired.N)
	}
	rows := needed()
	if rows > done {
		t.looks++ // running more rows is another look
		rows = needed()
	}
	// Two digits are as many as the estimate deserves.
	unit := math.Pow10(max(0, int(math.Log10(rows))-1))
	return int(math.Ceil(rows/unit) * unit)
}

// MoreRows returns the Resolution that asks for the largest sample: of the task's own verdict, or of that against an
// earlier task. It is nil if neither has more rows to offer.
func (s *Summary) MoreRows() (largest *Resolution) {
	resolutions := []*Resolution{s.Verdict.Resolution}
	if s.Against != nil {
		resolutions = append(resolutions, s.Against.Verdict.Resolution)
	}
	for _, r := range resolutions {
		if r != nil && r.GrowTo > 0 && (largest == nil || r.GrowTo > largest.GrowTo) {
			largest = r
		}
	}
	return largest
}
