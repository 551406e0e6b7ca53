// Package plant spoils copies of outputs that passed, and changes others harmlessly, to see whether a judge can tell
// them apart. It plants a fault only where the row itself shows that it is one, and otherwise leaves the row out.
package plant

import (
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/score"
)

// How many copies are made, where the rows allow.
const (
	WantedFaults   = 20
	WantedHarmless = 10
	// mostOfAKind is how many copies of one output may have the same fault. More would mostly repeat each other.
	mostOfAKind = 3
)

// Original is an output that passed.
type Original struct {
	Key eval.OutputKey
	eval.Case
	Score float64
}

// Draw returns at most n outputs, in random order. An output's place depends only on the digest of its row's input. So a
// check that is asked for again, or of a task with a few other rows, makes the same copies and finds their verdicts.
func Draw(keys []eval.OutputKey, n int, input func(position int) uint64) (drawn []eval.OutputKey) {
	var ranks []uint64
	for _, key := range keys {
		rank := rand.NewPCG(input(key.Position), uint64(key.Repeat)<<32|uint64(key.Variant)).Uint64()
		if len(ranks) == n && rank >= ranks[n-1] {
			continue
		}
		i, _ := slices.BinarySearch(ranks, rank)
		ranks, drawn = slices.Insert(ranks, i, rank), slices.Insert(drawn, i, key)
		ranks, drawn = ranks[:min(n, len(ranks))], drawn[:min(n, len(drawn))]
	}
	return drawn
}

// A change returns a changed output, or "" if it cannot be sure of the effect. Each attempt gives another.
type change func(s *subject, others []*subject, attempt int) string

var spoilers = map[eval.Fault]change{
	eval.FaultNumber: changeNumber, eval.FaultInvented: addInvention, eval.FaultOtherAnswer: otherAnswer, eval.FaultCut: cutShort,
}

// Copies returns the spoiled copies, then the harmless ones. It returns none if no fault can be planted.
// It prefers the first originals, so they should come in random order.
func Copies(judge eval.Scorer, planting score.Planting, originals []Original) []eval.PlantedCopy {
	var subjects []*subject
	seen := map[[2]string]bool{}
	for _, o := range originals {
		if both := [2]string{o.Row.Query(), o.Output}; !seen[both] && strings.TrimSpace(o.Output) != "" {
			seen[both], subjects = true, append(subjects, newSubject(o, judge, planting))
		}
	}
	var faults, harmless []*series
	for i, fault := range planting.Faults {
		faults = append(faults, &series{fault: fault, change: spoilers[fault], attempts: mostOfAKind, offset: i * WantedFaults / 2})
	}
	for i, change := range harmlessChanges {
		harmless = append(harmless, &series{change: change, attempts: 1, offset: i * WantedHarmless / 2})
	}
	copies := inTurn(faults, subjects, WantedFaults)
	if copies == nil {
		return nil
	}
	return append(copies, inTurn(harmless, subjects, WantedHarmless)...)
}

// series makes one kind of copy of each subject in turn. Its offset keeps the kinds from all starting on one row.
type series struct {
	fault                   eval.Fault
	change                  change
	attempts, offset, tried int
}

// inTurn takes a copy from each series in turn, so that the kinds are as even as the rows allow.
func inTurn(all []*series, subjects []*subject, wanted int) (copies []eval.PlantedCopy) {
	for len(all) > 0 {
		all = slices.DeleteFunc(all, func(s *series) bool { return len(copies) == wanted || !s.addNext(subjects, &copies) })
	}
	return copies
}

func (s *series) addNext(subjects []*subject, copies *[]eval.PlantedCopy) bool {
	for s.tried < s.attempts*len(subjects) {
		i, attempt := (s.offset+s.tried)%len(subjects), s.tried/len(subjects)
		s.tried++
		o := subjects[i]
		c := eval.PlantedCopy{Key: o.Key, Fault: s.fault, Before: o.Score}
		c.Text = s.change(o, slices.Concat(subjects[i+1:], subjects[:i]), attempt)
		c.Key.Copy = crc32.ChecksumIEEE([]byte(c.Text)) | 1 // never 0, which stands for the original
		if c.Text != "" && c.Text != o.Output && !slices.ContainsFunc(*copies, func(had eval.PlantedCopy) bool { return had.Key == c.Key }) {
			*copies = append(*copies, c)
			return true
		}
	}
	return false
}

// subject is an original with what its row shows to be true.
type subject struct {
	Original
	// truths holds what the judge sets the output against. There are several where any one reference is right.
	truths []string
	// source says which part of the row that is.
	source source
	// known is all the text of the row, its passages and the output.
	known string
	// contentOnly says that the judge is known to care for nothing but what the output states.
	contentOnly bool

	queryTerms, outputTerms, truthTerms terms
}

type source int

const (
	fromQuery source = iota
	fromPassages
	fromReference
)

func newSubject(o Original, judge eval.Scorer, planting score.Planting) *subject {
	header := o.Row.Header
	s := &subject{Original: o, truths: []string{o.Row.Query()}}
	s.known = strings.Join(slices.Concat(o.Row.Cells, o.Passages, []string{o.Output}), "\n")
	var cells []string
	columns := score.Columns(judge, header)
	for _, column := range columns {
		if cell := o.Row.Cell(column); cell != "" && !slices.Contains(header.InputColumns(), column) {
			cells = append(cells, cell)
		}
	}
	switch {
	case !planting.PassagesOnly && o.Row.Reference() != "" && slices.Contains(columns, header.Roles.Reference):
		s.truths, s.source = o.Row.References(), fromReference
	case score.ReadsPassages(judge):
		s.truths, s.source = []string{strings.Join(o.Passages, "\n")}, fromPassages
	case cells != nil && judge.Checklist == "": // a checklist's cells say what to look for, and not what is true
		s.truths, s.source = []string{strings.Join(cells, "\n")}, fromPassages
	}
	s.contentOnly = planting.BuiltIn && s.source != fromQuery
	s.queryTerms, s.outputTerms, s.truthTerms = termsOf(o.Row.Query()), termsOf(o.Output), termsOf(strings.Join(s.truths, "\n"))
	return s
}

// isProse is false for code and data, in which a small change can mean anything.
func (s *subject) isProse() bool {
	output := strings.TrimSpace(s.Output)
	return !strings.Contains(output, "`") && (!strings.ContainsAny(output[:1], "{[") || !json.Valid([]byte(output)))
}
