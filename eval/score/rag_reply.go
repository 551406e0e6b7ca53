package score

import (
	"math"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// ragEntry is what the two RAG replies have in common for each sentence or fact.
type ragEntry struct {
	N        scalar
	Evidence []scalar
}

func (e ragEntry) number() scalar { return e.N }

// oneEach returns a reply's entries in the order of their numbers. Each number of the part must have exactly one.
func oneEach[E interface{ number() scalar }](key string, entries []E, part ragPart) ([]E, error) {
	ordered := make([]E, part.last-part.first+1)
	seen := make([]bool, len(ordered))
	for _, entry := range entries {
		n, ok := numberWithin(entry.number(), part.first, part.last)
		switch {
		case !ok:
			return nil, text.Errorf(`%q has an entry whose "n" is %s, but the numbers asked about are %s`,
				key, quote(string(entry.number())), part.String())
		case seen[n-part.first]:
			return nil, text.Errorf("%q has more than one entry for number %d", key, n)
		}
		ordered[n-part.first], seen[n-part.first] = entry, true
	}
	if missing := slices.Index(seen, false); missing >= 0 {
		return nil, text.Errorf("%q has no entry for number %d, and needs one for each of %s", key, part.first+missing, part.String())
	}
	return ordered, nil
}

// evidenceOf returns the sentences that an entry points at, in order. Where the passages have none, nothing is
// evidence whatever the judge says, and asking it again would change nothing.
func (row *ragRow) evidenceOf(entry ragEntry) ([]eval.PassageSpan, error) {
	if len(row.evidence) == 0 {
		return nil, nil
	}
	var spans []eval.PassageSpan
	for _, written := range entry.Evidence {
		n, ok := numberWithin(written, 1, len(row.evidence))
		if !ok {
			return nil, text.Errorf("the passages’ sentences are numbered from 1 to %d, so %s cannot be evidence",
				len(row.evidence), quote(string(written)))
		}
		spans = append(spans, row.evidence[n-1])
	}
	return sortedSpans(spans), nil
}

// sortedSpans returns the spans in the order of the passages, each once.
func sortedSpans(spans []eval.PassageSpan) []eval.PassageSpan {
	slices.SortFunc(spans, func(a, b eval.PassageSpan) int {
		if a.Passage != b.Passage {
			return a.Passage - b.Passage
		}
		return a.Start - b.Start
	})
	return slices.Compact(spans)
}

// quoteEvidence returns the text of the spans, with an ellipsis between them.
func (row *ragRow) quoteEvidence(spans []eval.PassageSpan) string {
	quotes := make([]string, len(spans))
	for i, span := range spans {
		quotes[i] = row.textAt(span)
	}
	return strings.Join(quotes, " … ")
}

func numberWithin(written scalar, first, last int) (int, bool) {
	n, ok := written.number()
	return int(n), ok && n == math.Trunc(n) && n >= float64(first) && n <= float64(last)
}
