package report

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// Missing stands where a figure does not exist.
const Missing = "–"

// FormatScore writes a mean or a bound with two decimals, or more where two would make 0.999 read as perfect
// or 0.001 as nothing.
func FormatScore(value float64) string { return unrounded(value, 2) }

// FormatDifference is FormatScore with a sign.
func FormatDifference(value float64) string {
	if value > noise {
		return "+" + FormatScore(value)
	}
	return FormatScore(value)
}

// FormatValue writes a single score, or a point on a scale, without trailing zeros: "4", "0.5", "0.667".
func FormatValue(value float64) string {
	return strings.TrimSuffix(strings.TrimRight(unrounded(value, 3), "0"), ".")
}

// FormatOn writes one output's score so that a metric's scores look alike: as a point on its scale if it has steps,
// and otherwise as a mean is written.
func FormatOn(metric eval.Metric, value float64) string {
	if metric.Step > 0 {
		return FormatValue(value)
	}
	return FormatScore(value)
}

// FormatGiven is FormatOn for a score that may have a category, which is written by its name.
func FormatGiven(metric eval.Metric, score eval.Score) string {
	return cmp.Or(score.Category, FormatOn(metric, score.Value))
}

// FormatPercent writes a share as "82%". Only none reads as 0% and only all as 100%.
func FormatPercent(share float64) string {
	percent := 100 * share
	if percent > noise && percent < 1 || percent > 99 && percent < 100-noise {
		return unrounded(percent, 1) + "%"
	}
	return fixed(percent, 0) + "%"
}

// FormatMS writes milliseconds as "0.4 ms", "412 ms" or "1.25 s".
func FormatMS(ms float64) text.Message {
	switch {
	case ms < 10:
		return text.New("%.1f ms", ms)
	case ms < 999.5:
		return text.New("%.0f ms", ms)
	}
	return text.New("%.2f s", ms/1000)
}

// Optional writes a figure in the given format, or Missing if it is nil.
func Optional(value *float64, format func(float64) string) string {
	if value == nil {
		return Missing
	}
	return format(*value)
}

// FormatRange writes a part of a scale, or the whole, as "1 to 5".
func FormatRange(low, high float64) text.Message {
	return text.New("%s to %s", FormatValue(low), FormatValue(high))
}

func formatBounds(low, high *float64, format func(float64) string) text.Message {
	if low == nil {
		return text.Verbatim(Missing)
	}
	return text.New("%s to %s", format(*low), format(*high))
}

func formatInterval(value, low, high *float64, format func(float64) string) text.Message {
	if value == nil {
		return text.Verbatim(Missing)
	}
	return text.New("%s (95%%: %s)", format(*value), formatBounds(low, high, format))
}

func countRows(n int) text.Message { return text.Plural(n, "%d row", "%d rows") }

// unrounded adds decimals until a value that is not whole no longer looks it.
func unrounded(value float64, decimals int) string {
	gap := math.Abs(value - math.Round(value))
	if gap <= noise {
		value = math.Round(value) + 0 // adding 0 turns -0 into 0
	}
	for gap > noise && gap <= 0.5*math.Pow10(-decimals)+noise/10 {
		decimals++
	}
	return fixed(value, decimals)
}

// fixed rounds a half away from zero, as a spreadsheet does, so that the page and the workbook show the same digits.
func fixed(value float64, decimals int) string {
	return strconv.FormatFloat(value*(1+1e-12), 'f', decimals, 64)
}

// defined adapts a statistic that may not exist to the summary's nil.
func defined(value float64, ok bool) *float64 {
	if !ok {
		return nil
	}
	return &value
}
