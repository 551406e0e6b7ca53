package grid

import (
	"slices"
	"strings"
	"unicode"

	"assay/eval"
)

// Evidence is a stretch of a passage that statements point at.
type Evidence struct {
	eval.Span
	// Statements has their indexes.
	Statements []int
	// Supports is false if the judge found that the stretch bears out none of them.
	Supports bool
}

// FindEvidence returns the statements' evidence in a passage, whose number counts from 1.
// The stretches are in order, and those that overlap are joined.
func FindEvidence(number int, passage string, statements []eval.Statement) []Evidence {
	var all []Evidence
	quoted := quoteFinder(passage)
	for i, statement := range statements {
		// The first check says whether the passages have the statement.
		supports := len(statement.Checks) == 0 || statement.Checks[0].Passed
		for _, span := range statement.EvidenceSpans {
			if span.Passage == number && span.End <= len(passage) {
				all = append(all, Evidence{span.Span, []int{i}, supports})
			}
		}
		if statement.EvidenceSpans == nil && statement.Evidence != "" && supports {
			for _, span := range quoted(statement.Evidence) {
				all = append(all, Evidence{span, []int{i}, true})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Evidence) int { return a.Start - b.Start })
	var joined []Evidence
	for _, next := range all {
		if len(joined) == 0 || joined[len(joined)-1].End <= next.Start {
			joined = append(joined, next)
			continue
		}
		last := &joined[len(joined)-1]
		last.End, last.Supports = max(last.End, next.End), last.Supports || next.Supports
		last.Statements = append(last.Statements, next.Statements...)
	}
	return joined
}

// quoteFinder returns a function that finds a judge's own quote in a passage, for stored verdicts that have no spans.
// Judges quote loosely, so case, space and punctuation do not count, and a quote may skip text with an ellipsis.
func quoteFinder(passage string) func(quote string) []eval.Span {
	var letters string
	var starts, ends []int
	return func(quote string) (spans []eval.Span) {
		if starts == nil {
			letters, starts, ends = lettersOf(passage)
		}
		for part := range strings.SplitSeq(strings.ReplaceAll(quote, "...", "…"), "…") {
			wanted, _, _ := lettersOf(part)
			if at := strings.Index(letters, wanted); len(wanted) >= shortestQuote && at >= 0 {
				spans = append(spans, eval.Span{Start: starts[at], End: ends[at+len(wanted)-1]})
			}
		}
		return spans
	}
}

// shortestQuote is in bytes. Anything shorter would be found inside unrelated words.
const shortestQuote = 4

// lettersOf returns a text's letters and digits, folded, and for each byte of those its character's span in text.
func lettersOf(text string) (letters string, starts, ends []int) {
	var kept []byte
	for i, r := range text {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) {
			character := string(r)
			for kept = eval.AppendFolded(kept, []byte(character)); len(starts) < len(kept); {
				starts, ends = append(starts, i), append(ends, i+len(character))
			}
		}
	}
	return string(kept), starts, ends
}
