package eval

import (
	"fmt"
	"slices"

	"assay/eval/text"
)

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

var outcomeLabels = []text.Message{{}, text.New("win"), text.New("tie"), text.New("loss"), text.New("error")}

// Label returns the outcome as people read it.
func (o Outcome) Label() text.Message { return outcomeLabels[o] }

// MarshalText writes String.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads String.
func (o *Outcome) UnmarshalText(key []byte) error { return lookUp(o, outcomeKeys, key) }

func lookUp[T ~uint8](value *T, keys []string, key []byte) error {
	i := slices.Index(keys, string(key))
	if i < 0 {
		return fmt.Errorf("%q is not one of %q", key, keys[1:])
	}
	*value = T(i)
	return nil
}
