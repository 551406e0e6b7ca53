package eval

import (
	"slices"

	"assay/eval/text"
)

// Fault is a way in which code spoils a copy of an output, to see whether a judge notices.
type Fault string

// The faults that can be planted.
const (
	FaultNumber      Fault = "number"
	FaultInvented    Fault = "invented"
	FaultOtherAnswer Fault = "other_answer"
	FaultCut         Fault = "cut"
)

// Faults lists them all.
var Faults = []Fault{FaultNumber, FaultInvented, FaultOtherAnswer, FaultCut}

// Label names the change that was made. The blank Fault stands for a harmless one.
func (f Fault) Label() text.Message {
	switch f {
	case FaultNumber:
		return text.New("A number changed")
	case FaultInvented:
		return text.New("An invented sentence added")
	case FaultOtherAnswer:
		return text.New("Another row's answer")
	case FaultCut:
		return text.New("The answer cut short")
	}
	return text.New("A harmless change")
}

// ParseFaults returns the faults with these names, in the order of Faults.
func ParseFaults(names []string) ([]Fault, error) {
	for _, name := range names {
		if !slices.Contains(Faults, Fault(name)) {
			return nil, Invalid("faults", "No fault is named “%s”. Choose among %s.", name, text.And(Faults))
		}
	}
	return slices.DeleteFunc(slices.Clone(Faults), func(f Fault) bool { return !slices.Contains(names, string(f)) }), nil
}

// PlantedCopy is a copy of an output that passed, which code has spoiled or changed harmlessly.
type PlantedCopy struct {
	// Key is the original's, with Copy set.
	Key OutputKey `json:"key"`
	// Fault is blank if the change is harmless.
	Fault Fault  `json:"fault,omitempty"`
	Text  string `json:"text"`
	// Before is the original's score.
	Before float64 `json:"before"`
	// Request digests all that the judge is asked about the copy. It is equal, in any two tasks, for equal requests.
	Request uint64 `json:"request,omitempty"`
}

// JudgeCheck is a TryPlanted with the verdicts that its copies have had so far.
type JudgeCheck struct {
	JudgeTry
	Verdicts map[OutputKey]Verdict
}
