package report

import (
	"assay/eval"
	"assay/eval/text"
)

// Standing says how one thing stands to another: a row's score to the baseline's, or a variant to the baseline.
type Standing string

// The standings. Of a variant, Better and Worse mean clearly so, and Same is never said.
const (
	NotCompared Standing = ""
	Better      Standing = "better"
	Same        Standing = "same"
	Worse       Standing = "worse"
	Unclear     Standing = "unclear"
)

// Versus says how an output's score on the metric of that index stands to the baseline's on the same row.
func Versus(baseline, variant eval.Measure, metric int) Standing {
	before, ok := baseline.Score(metric)
	after, also := variant.Score(metric)
	if !ok || !also {
		return NotCompared
	}
	return [...]Standing{Worse, Same, Better}[1+sign(after-before)]
}

func sign(difference float64) int { return count(difference > noise) - count(difference < -noise) }

// Conclusion is what the rows show of a variant's lead over the baseline. Its bounds are widened for the number of
// variants and of looks at a sample that grew, so that more of either makes a false conclusion no likelier.
type Conclusion struct {
	AdjustedLow  *float64 `json:"adjusted_low"`
	AdjustedHigh *float64 `json:"adjusted_high"`
	Standing     Standing `json:"standing,omitempty"`
	// ErrorsCouldExplain says that the bounds exclude 0, but the leader's errors could account for its lead.
	// The standing is then Unclear.
	ErrorsCouldExplain bool `json:"errors_could_explain,omitempty"`
	// PValue is the chance of so clear a lead where there is no real one, before any allowance for several comparisons.
	PValue *float64 `json:"p_value,omitempty"`
	// ErrorRange is nil unless the errors could move the lead out of the adjusted bounds.
	ErrorRange *ErrorRange `json:"error_range,omitempty"`
	// RowsNeeded is about how many rows would detect five points. It is 0 unless the adjusted bounds hold 0.
	RowsNeeded int `json:"rows_needed,omitempty"`
}

// Difference is a variant's score less the baseline's, over the rows that both have scored.
type Difference struct {
	Difference *float64 `json:"difference"`
	Low        *float64 `json:"low"`
	High       *float64 `json:"high"`
	// Paired is Better + Same + Worse, which count rows by Versus.
	Paired int `json:"paired"`
	Better int `json:"better"`
	Same   int `json:"same"`
	Worse  int `json:"worse"`
	Conclusion
	// newErrors says that errors keep the variant from being compared, or compared in full, on rows that the baseline scored.
	newErrors bool
}

// formatLead reads like "+0.07 (95%: +0.02 to +0.12)".
func formatLead(lead, low, high *float64) text.Message {
	return formatInterval(lead, low, high, FormatDifference)
}

func differences(f *eval.Frozen, baseline, variant []eval.Measure, clusters eval.Clusters) map[string]Difference {
	metrics := f.Metrics
	if len(metrics) == 0 {
		return nil
	}
	contests := make([]contest, len(metrics))
	for position, cluster := range clusters.Rows(len(variant)) {
		old, own := &baseline[position], &variant[position]
		for i := range contests {
			lowest, highest := metrics[i].Min, metrics[i].Max
			before, hasBefore := old.Score(i)
			switch after, hasAfter := own.Score(i); {
			case hasBefore && hasAfter && old.LostPercent+own.LostPercent == 0:
				contests[i].add(cluster, after-before)
			case hasBefore && hasAfter:
				forfeit := (after-lowest)*(1-lost(own)) - (before-lowest)*(1-lost(old))
				contests[i].addLosing(cluster, after-before, forfeit, old, own)
			case hasBefore && own.Failed(i):
				contests[i].variantFailed(cluster, lowest-before, highest-before)
			case hasAfter && old.Failed(i):
				contests[i].baselineFailed(cluster, after-highest, after-lowest)
			case old.Failed(i) && own.Failed(i):
				contests[i].unpaired.add(1, lowest-highest, highest-lowest)
			case old.Skipped(i) || own.Skipped(i):
				contests[i].skipped++
			}
		}
	}
	found := make(map[string]Difference, len(metrics))
	for i, c := range contests {
		found[metrics[i].Name] = c.difference(newTestTerms(f, metrics[i].Max-metrics[i].Min, metrics[i].Step))
	}
	return found
}

var standingLabels = map[Standing]text.Message{
	Better:      text.New("Clearly better"),
	Worse:       text.New("Clearly worse"),
	Unclear:     text.New("No clear difference"),
	NotCompared: text.New("Not compared"),
}

// Label names a standing in a table or a badge.
func (s Standing) Label() text.Message { return standingLabels[s] }
