package score

import (
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

var faultsKey = Key{
	Name: "faults", Type: Names, Label: text.New("Faults that must lower the score"),
	Hint: text.New("One on each line. They are planted when the judge is checked."),
}

// Planting says how a judge can be checked on planted faults.
type Planting struct {
	// Metric is the one that the faults must lower.
	Metric string
	Faults []eval.Fault
	// BuiltIn says that Assay wrote the prompt, and so knows the faults. Otherwise its user chooses them.
	BuiltIn bool
	// PassagesOnly says that the metric sets an output against its passages, whatever else the scorer reads.
	PassagesOnly bool
}

// PlantingFor reports false for a checked scorer that is no judge. A template is known by its prompt, since a scorer
// can name one and yet have a prompt of its own.
func PlantingFor(spec eval.Scorer) (Planting, bool) {
	switch spec.Kind {
	case eval.ScorerRAG:
		faults := []eval.Fault{eval.FaultNumber, eval.FaultInvented, eval.FaultOtherAnswer}
		return Planting{Metric: eval.MetricFaithfulness, Faults: faults, BuiltIn: true, PassagesOnly: true}, true
	case eval.ScorerJudge:
		faults, _ := eval.ParseFaults(spec.Faults) // the spec has been checked
		for _, t := range Templates() {
			if len(faults) == 0 && spec.Checklist == t.Checklist && slices.Equal(strings.Fields(t.Prompt), strings.Fields(spec.Prompt)) {
				return Planting{Metric: spec.Name, Faults: t.Faults, BuiltIn: true}, true
			}
		}
		return Planting{Metric: spec.Name, Faults: faults}, true
	}
	return Planting{}, false
}
