package report

import (
	"math"

	"assay/eval"
	"assay/eval/text"
)

const (
	// noise is the distance within which two figures are equal.
	noise = eval.ScoreNoise
	// maxLevels is the most possible scores that get a bin each; a finer scale is cut into equal ranges.
	maxLevels = 11
	ranges    = 10
)

// Passes reports whether a score reaches the metric's pass mark. Without a mark, only the top score passes.
func Passes(metric eval.Metric, score float64) bool {
	if metric.Pass == nil {
		return score >= metric.Max-noise
	}
	return score >= *metric.Pass-noise
}

// Bin is one bar of a distribution: a single score, or those from Low up to High. Only the last includes its High.
type Bin struct {
	Label text.Public `json:"label"`
	Low   float64     `json:"low"`
	High  float64     `json:"high"`
	Count int         `json:"count"`
}

// Scale sorts a metric's scores into bins, for distributions, and into categories, for agreement.
type Scale struct {
	lowest, width float64
	bins          int
	// levels says that each bin, and each category, is one possible score.
	levels bool
	// split parts the two categories of a scale without levels.
	split float64
}

// NewScale returns a metric's scale.
func NewScale(metric eval.Metric) Scale {
	span := metric.Max - metric.Min
	if steps := math.Round(span / metric.Step); metric.Step > 0 && steps < maxLevels {
		return Scale{lowest: metric.Min, width: metric.Step, bins: int(steps) + 1, levels: true}
	}
	s := Scale{lowest: metric.Min, width: span / ranges, bins: ranges, split: metric.Min + span/2}
	if metric.Pass != nil {
		s.split = *metric.Pass
	}
	return s
}

// Bin returns the index of a score's bin.
func (s *Scale) Bin(score float64) int {
	place := (score-s.lowest)/s.width + noise
	if s.levels {
		place += 0.5
	}
	return max(0, min(s.bins-1, int(place)))
}

// Bins returns the bins, empty, from lowest to highest.
func (s *Scale) Bins() []Bin {
	edge := func(i int) float64 { return math.Round((s.lowest+float64(i)*s.width)*1e9) / 1e9 }
	bins := make([]Bin, s.bins)
	for i := range bins {
		bins[i] = Bin{Label: public(text.Verbatim(FormatValue(edge(i)))), Low: edge(i), High: edge(i)}
		if !s.levels {
			bins[i].High = edge(i + 1)
			bins[i].Label = public(FormatRange(bins[i].Low, bins[i].High))
		}
	}
	return bins
}

// Category returns the index of a score's category. Two scores agree if they share one. On a fine scale, where exact
// agreement would mean nothing, the categories are the two sides of the pass mark, or else of the middle.
func (s *Scale) Category(score float64) int {
	if s.levels {
		return s.Bin(score)
	}
	return count(score >= s.split-noise)
}

// Categories names the categories from lowest to highest.
func (s *Scale) Categories() []text.Message {
	if !s.levels {
		return []text.Message{text.New("below %s", FormatValue(s.split)), text.New("%s or more", FormatValue(s.split))}
	}
	names := make([]text.Message, s.bins)
	for i, bin := range s.Bins() {
		names[i] = bin.Label.Message
	}
	return names
}
