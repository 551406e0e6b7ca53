package report

import (
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// ParseLabel reads a label cell as a person's score on a metric. ok is false for a blank cell.
// Yes and true are the top of the scale; no and false, the bottom.
// A metric with categories takes their names, and a number or word that leaves no doubt which one is meant.
func ParseLabel(metric eval.Metric, cell string) (score float64, ok bool, err error) {
	if i := metric.Categories.Index(cell); i >= 0 {
		return metric.Categories[i].Value, true, nil
	}
	score, ok, err = parseScore(metric, cell)
	if len(metric.Categories) > 0 && (err != nil || ok && len(withValue(metric.Categories, score)) > 1) {
		return 0, false, text.Errorf("%q does not name a category of %s. Use one of these, or leave the cell empty: %s.",
			eval.Shorten(cell, 40), metric.Name, text.Commas(metric.Categories.Names()))
	}
	return score, ok, err
}

func parseScore(metric eval.Metric, cell string) (score float64, ok bool, err error) {
	label := strings.ToLower(strings.TrimSpace(cell))
	switch label {
	case "":
		return 0, false, nil
	case "true", "yes", "是":
		return metric.Max, true, nil
	case "false", "no", "否":
		return metric.Min, true, nil
	}
	if score, err := strconv.ParseFloat(label, 64); err == nil && metric.InRange(score) {
		return score, true, nil
	}
	return 0, false, text.Errorf("%q is not a label for %s. Use a number from %s to %s, yes or no, or leave the cell empty.",
		eval.Shorten(cell, 40), metric.Name, FormatValue(metric.Min), FormatValue(metric.Max))
}

// ParsePairwiseLabel reads a label cell as the index of the best variant, or eval.BestTie. ok is false for a blank
// cell. "a" is the baseline and "b" the next variant, unless a variant has that name.
func ParsePairwiseLabel(variants []eval.Variant, cell string) (best int, ok bool, err error) {
	label := strings.TrimSpace(cell)
	for i, variant := range variants {
		if strings.EqualFold(variant.Name, label) {
			return i, true, nil
		}
	}
	switch label = strings.ToLower(label); {
	case label == "":
		return 0, false, nil
	case label == "a":
		return 0, true, nil
	case label == "b" && len(variants) > 1:
		return 1, true, nil
	case label == "tie":
		return eval.BestTie, true, nil
	}
	return 0, false, text.Errorf("%q is not a pairwise label. Use a for the baseline, b, tie or a variant's name, "+
		"or leave the cell empty.", eval.Shorten(cell, 40))
}

// CheckLabel says why a cell cannot be read as a label under a key of Frozen.Labels, or returns nil.
func CheckLabel(f *eval.Frozen, key, cell string) (err error) {
	switch i := f.MetricIndex(key); {
	case key == eval.NamePairwise:
		_, _, err = ParsePairwiseLabel(f.Variants, cell)
	case i >= 0:
		_, _, err = ParseLabel(f.Metrics[i], cell)
	default:
		err = unknownMetric(f, key)
	}
	return err
}
