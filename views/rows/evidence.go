package rows

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/text"
	"assay/views/kit"
)

// A statement's number on a page is its index in statementsIn. static/js/evidence.js pairs the elements by it.

// statementsIn returns the statements of all the lists. The detail may be nil.
func statementsIn(detail *eval.Detail) (all []eval.Statement) {
	if detail == nil {
		return nil
	}
	for _, list := range detail.Lists {
		all = append(all, list.Statements...)
	}
	return all
}

// sentenceHighlights marks each sentence that failed a check, in an output that may have been shortened.
// The other sentences that were checked get an element that shows nothing until it is pointed at.
func sentenceHighlights(ctx context.Context, shown string, detail *eval.Detail) (highlights []kit.Highlight) {
	// No sentence may start or end inside the ellipsis of a shortened output.
	at, cut := 0, len(strings.TrimSuffix(shown, "…"))
	for number, statement := range statementsIn(detail) {
		start, end := statement.Span.Start, statement.Span.End
		if start < at || start >= min(end, cut) {
			continue
		}
		if end > cut {
			end = len(shown)
		}
		h := kit.Highlight{Start: start, End: end, Tag: "span", Attrs: map[string]string{"data-statement": strconv.Itoa(number)}}
		if failed := slices.IndexFunc(statement.Checks, func(c eval.Check) bool { return !c.Passed }); failed >= 0 {
			title := text.Lines(statement.Checks[failed].Label, text.Verbatim(statement.Reason))
			h.Tag, h.Attrs["class"], h.Attrs["title"] = "mark", "unsupported", title.In(ctx)
		}
		highlights, at = append(highlights, h), end
	}
	return highlights
}

// evidenceHighlights marks the statements' evidence in a passage, whose number counts from 1.
func evidenceHighlights(number int, passage string, statements []eval.Statement) (highlights []kit.Highlight) {
	for _, found := range grid.FindEvidence(number, passage, statements) {
		numbers := make([]string, len(found.Statements))
		for i, statement := range found.Statements {
			numbers[i] = strconv.Itoa(statement)
		}
		attrs := map[string]string{"data-evidence": strings.Join(numbers, " "), "class": "evidence"}
		if !found.Supports {
			attrs["class"] = "evidence against"
		}
		highlights = append(highlights, kit.Highlight{Start: found.Start, End: found.End, Tag: "mark", Attrs: attrs})
	}
	return highlights
}
