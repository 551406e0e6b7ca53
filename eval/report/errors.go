package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"assay/eval"
)

// CommonError is the outputs on which one step failed with one message.
type CommonError struct {
	// Source is a scorer's name, eval.NameApp or eval.NamePairwise.
	Source  string `json:"source"`
	Message string `json:"message"`
	// Positions lists, for each variant, the rows with this error in order. Count is how many they are in all.
	Positions [][]int `json:"-"`
	Count     int     `json:"count"`
}

// String describes the error for a terminal.
func (e CommonError) String() string {
	return printable(fmt.Sprintf("Error in %s, on %s: %s", e.Source, eval.Plural(e.Count, "output"), e.Message))
}

// Key names the error in an address, for which its message may be too long.
func (e CommonError) Key() string {
	sum := sha256.Sum256([]byte(e.Source + "\x00" + e.Message))
	return hex.EncodeToString(sum[:8])
}

// MaxCommonErrors is how many different errors an ErrorTally reports.
const MaxCommonErrors = 8

// ErrorTally groups a task's errors by their source and message.
type ErrorTally struct {
	variants int
	groups   map[[2]string]*CommonError
}

// NewErrorTally returns an empty tally for a task with that many variants.
func NewErrorTally(variants int) ErrorTally {
	return ErrorTally{variants, map[[2]string]*CommonError{}}
}

// Add counts one output's errors, which are keyed by source. A variant's rows must come in order.
func (t ErrorTally) Add(position, variant int, errors map[string]string) {
	for source, message := range errors {
		key := [2]string{source, message}
		group := t.groups[key]
		if group == nil {
			group = &CommonError{Source: source, Message: message, Positions: make([][]int, t.variants)}
			t.groups[key] = group
		}
		group.Positions[variant] = append(group.Positions[variant], position)
		group.Count++
	}
}

// Commonest returns up to MaxCommonErrors errors, the commonest first.
func (t ErrorTally) Commonest() []CommonError {
	list := make([]CommonError, 0, len(t.groups))
	for _, group := range t.groups {
		list = append(list, *group)
	}
	slices.SortFunc(list, func(a, b CommonError) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Source, b.Source), cmp.Compare(a.Message, b.Message))
	})
	return slices.Clone(list[:min(len(list), MaxCommonErrors)])
}

// printable keeps users' text from moving a terminal's cursor or changing its colours.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
