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

// Bin is one bar of a distribution: a named category, a single score, or those from Low up to High. Only the last includes its High.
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
	// named is set if the metric has categories of its own. They are then the bins too, in the order written.
	named eval.Categories
}

// NewScale returns a metric's scale.
func NewScale(metric eval.Metric) Scale {
	if len(metric.Categories) > 0 {
		return Scale{named: metric.Categories, bins: len(metric.Categories), levels: true}
	}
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

// BinOf returns the index of the bin of a measure's score on the metric of that index, which must have one.
func (s *Scale) BinOf(m *eval.Measure, metric int) int {
	if s.named != nil {
		category, _ := m.Category(metric)
		return category
	}
	return s.Bin(m.Scores[metric])
}

// Bin returns the index of a score's bin, on a scale without named categories.
func (s *Scale) Bin(score float64) int {
	place := (score-s.lowest)/s.width + noise
	if s.levels {
		place += 0.5
	}
	return max(0, min(s.bins-1, int(place)))
}

// Bins returns the bins, empty: named categories as written, and others from lowest to highest.
func (s *Scale) Bins() []Bin {
	edge := func(i int) float64 { return math.Round((s.lowest+float64(i)*s.width)*1e9) / 1e9 }
	bins := make([]Bin, s.bins)
	for i := range bins {
		if s.named != nil {
			bins[i] = Bin{Label: public(text.Verbatim(s.named[i].Name)), Low: s.named[i].Value, High: s.named[i].Value}
			continue
		}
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
// Among named categories it is NoCategory unless exactly one has that value: use CategoryOf or Given where possible.
func (s *Scale) Category(score float64) int {
	if s.named != nil {
		if found := withValue(s.named, score); len(found) == 1 {
			return s.named.Index(found[0])
		}
		return NoCategory
	}
	if s.levels {
		return s.Bin(score)
	}
	return count(score >= s.split-noise)
}

// Given returns the index of the category of a score that comes with its category's name, if the metric has names.
func (s *Scale) Given(score float64, name string) int {
	if s.named != nil {
		return s.named.Index(name)
	}
	return s.Category(score)
}

// withValue names the categories that have a value.
func withValue(categories eval.Categories, value float64) (names []string) {
	for _, category := range categories {
		if math.Abs(category.Value-value) <= noise {
			names = append(names, category.Name)
		}
	}
	return names
}

// Categories names the categories, in the order of Bins.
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
