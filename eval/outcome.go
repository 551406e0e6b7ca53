package eval

import (
	"fmt"
	"slices"
)

// Diagnosis says where a RAG pipeline failed on a row. Its numbers are stored: add new ones at the end.
type Diagnosis uint8

// The diagnoses.
const (
	NoDiagnosis Diagnosis = iota
	DiagnosisFine
	DiagnosisMissed
	DiagnosisInvented
	DiagnosisLeftOut
	DiagnosisRefused
)

// Diagnoses lists every diagnosis in the pipeline's order.
var Diagnoses = []Diagnosis{DiagnosisMissed, DiagnosisInvented, DiagnosisLeftOut, DiagnosisRefused, DiagnosisFine}

var (
	diagnosisKeys   = []string{"", "fine", "retrieval_missed", "invented", "left_out", "wrongly_refused"}
	diagnosisLabels = []string{
		"", "Fine", "Retrieval missed it", "The answer invented it", "The answer left it out", "Wrongly refused",
	}
)

// String returns the diagnosis as results and URLs spell it.
func (d Diagnosis) String() string { return diagnosisKeys[d] }

// Label returns the diagnosis as people read it.
func (d Diagnosis) Label() string { return diagnosisLabels[d] }

// MarshalText writes String.
func (d Diagnosis) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads String.
func (d *Diagnosis) UnmarshalText(text []byte) error { return lookUp(d, diagnosisKeys, text) }

// Outcome is how a variant fared against the baseline before the pairwise judge. Its numbers are stored.
type Outcome uint8

// The outcomes. Undecided is an error of the judge or of either application.
const (
	NoOutcome Outcome = iota
	Win
	Tie
	Loss
	Undecided
)

var outcomeKeys = []string{"", "win", "tie", "loss", "error"}

func (o Outcome) String() string { return outcomeKeys[o] }

// MarshalText writes String.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads String.
func (o *Outcome) UnmarshalText(text []byte) error { return lookUp(o, outcomeKeys, text) }

func lookUp[T ~uint8](value *T, keys []string, text []byte) error {
	i := slices.Index(keys, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not one of %q", text, keys[1:])
	}
	*value = T(i)
	return nil
}
