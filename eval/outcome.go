package eval

import (
	"fmt"
	"slices"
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
