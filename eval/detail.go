package eval

import (
	"slices"

	"assay/eval/text"
)

// Detail is what a scorer found in an output, beyond its scores. Pages and files show it in one way for every kind.
type Detail struct {
	Diagnosis Diagnosis       `json:"diagnosis,omitempty"`
	Lists     []StatementList `json:"lists,omitempty"`
	// UsefulPassages count from 1.
	UsefulPassages []int `json:"useful_passages,omitempty"`
	// NoClaim has the sentences of the output in which the judge found nothing to check.
	NoClaim []string `json:"no_claim,omitempty"`
	// Calls pairs the output's tool calls with the expected ones.
	Calls []CallPair `json:"calls,omitempty"`
}

// Public returns a copy whose JSON holds plain strings of English, for other programs to read.
func (d Detail) Public() *Detail {
	d.Lists = slices.Clone(d.Lists)
	for i := range d.Lists {
		list := &d.Lists[i]
		list.Title, list.Statements = text.Verbatim(list.Title.String()), slices.Clone(list.Statements)
		for j := range list.Statements {
			checks := slices.Clone(list.Statements[j].Checks)
			for k := range checks {
				checks[k].Label = text.Verbatim(checks[k].Label.String())
			}
			list.Statements[j].Checks = checks
		}
	}
	return &d
}

// StatementList holds the statements from one place, such as the claims of an output.
type StatementList struct {
	// Title heads the list on a page. From is the place's key in a spreadsheet's data.
	Title      text.Message `json:"title"`
	From       string       `json:"from"`
	Statements []Statement  `json:"statements"`
}

// Statement is one thing that a scorer checked.
type Statement struct {
	Text   string  `json:"text"`
	Checks []Check `json:"checks"`
	// Reason is the judge's, in its own words.
	Reason string `json:"reason,omitempty"`
	// Span is set for a statement that is a sentence of the output.
	Span Span `json:"span,omitzero"`
	// Evidence is text from the passages, and EvidenceSpans says where it is. Without those, it is a judge's own quote.
	Evidence      string        `json:"evidence,omitempty"`
	EvidenceSpans []PassageSpan `json:"evidence_spans,omitempty"`
}

// Span is a stretch of a text, as offsets in bytes of UTF-8.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// PassageSpan is a stretch of one of an output's passages.
type PassageSpan struct {
	// Passage counts from 1.
	Passage int `json:"passage"`
	Span
}

// Check is the answer to one yes-or-no question about a statement.
type Check struct {
	Passed bool `json:"passed"`
	// Label gives the answer in words, such as "Not supported". It is zero for an answer that goes without saying.
	Label text.Message `json:"label,omitzero"`
}

// NewCheck labels an answer with yes or no.
func NewCheck(passed bool, yes, no text.Message) Check {
	if passed {
		return Check{true, yes}
	}
	return Check{false, no}
}

// Holds reports whether the statement passed every check.
func (s Statement) Holds() bool {
	return !slices.ContainsFunc(s.Checks, func(c Check) bool { return !c.Passed })
}

// Details returns what the scorer found beyond its scores, or nil.
func (v Verdict) Details() *Detail {
	if v.RAG != nil {
		return v.RAG.asDetail()
	}
	return v.Detail
}

// Diagnosis returns the diagnosis in Details, without the work of making those.
func (v Verdict) Diagnosis() Diagnosis {
	switch {
	case v.RAG != nil:
		return v.RAG.Diagnosis
	case v.Detail != nil:
		return v.Detail.Diagnosis
	}
	return NoDiagnosis
}
