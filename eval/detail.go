package eval

import "slices"

// Detail is what a scorer found in an output, beyond its scores. Pages and files show it in one way for every kind.
type Detail struct {
	Diagnosis Diagnosis       `json:"diagnosis,omitempty"`
	Lists     []StatementList `json:"lists,omitempty"`
	// UsefulPassages count from 1.
	UsefulPassages []int `json:"useful_passages,omitempty"`
}

// StatementList holds the statements from one place, such as the claims of an output.
type StatementList struct {
	// Title heads the list on a page. From names the place in a word, for a spreadsheet.
	Title      string      `json:"title"`
	From       string      `json:"from"`
	Statements []Statement `json:"statements"`
}

// Statement is one thing that a scorer checked.
type Statement struct {
	Text   string  `json:"text"`
	Checks []Check `json:"checks"`
	// Evidence is quoted from the passages. Pages show it only if the statement Holds.
	Evidence string `json:"evidence,omitempty"`
}

// Check is the answer to one yes-or-no question about a statement.
type Check struct {
	Passed bool `json:"passed"`
	// Label gives the answer in words, such as "Not supported". It is "" for an answer that goes without saying.
	Label string `json:"label,omitempty"`
}

// NewCheck labels an answer with yes or no.
func NewCheck(passed bool, yes, no string) Check {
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
