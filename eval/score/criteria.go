package score

import (
	"regexp"
	"strings"

	"assay/eval"
)

// fencing matches the blocks of a judge's prompt that hold the row, and the line that warns the judge about them.
var fencing = regexp.MustCompile(`(?s:<data_\w+>.*?</data_\w+>)|.*<data_…>.*`)

// Criteria returns what a judge was told about a metric, for people who score the same thing.
// Worked examples are left out, since they hold people's scores. It is "" for a metric that no prompt defines.
func Criteria(f *eval.Frozen, metric eval.Metric) string {
	for _, scorer := range f.Scorers {
		if scorer.Name == metric.Scorer && scorer.Kind == eval.ScorerJudge {
			return strings.TrimSpace(fencing.ReplaceAllString(workedExample.ReplaceAllString(scorer.Prompt, ""), ""))
		}
	}
	return ""
}
