package eval

import "assay/eval/text"

// The RAG scorer's metrics.
const (
	MetricFaithfulness     = "faithfulness"
	MetricContextPrecision = "context_precision"
	MetricContextRecall    = "context_recall"
	MetricSatisfaction     = "satisfaction"
	MetricContextRelevance = "context_relevance"
	MetricCredibility      = "credibility"
	MetricComprehensive    = "comprehensive"
	MetricClaimsSupported  = "claims_supported"
	MetricAveragePrecision = "average_precision"
	MetricFactsRecalled    = "facts_recalled"
)

// RAGDetail is what the judge reported for the RAG metrics, in the form that is stored and that results files have.
type RAGDetail struct {
	Claims []Claim `json:"claims,omitempty"`
	// NoClaim has the output's other sentences, such as greetings and headings.
	NoClaim []string `json:"no_claim,omitempty"`
	Refusal bool     `json:"refusal,omitempty"`
	// UsefulPassages count from 1.
	UsefulPassages       []int     `json:"useful_passages,omitempty"`
	Facts                []Fact    `json:"facts,omitempty"`
	ContradictsReference bool      `json:"contradicts_reference,omitempty"`
	Diagnosis            Diagnosis `json:"diagnosis"`
}

// Claim is one sentence of an output, checked against the passages.
// A stored claim may have no spans. Its Claim and Evidence are then as the judge wrote them.
type Claim struct {
	Claim     string `json:"claim"`
	Evidence  string `json:"evidence"`
	Supported bool   `json:"supported"`
	// Check is the judge's reason.
	Check         string        `json:"check,omitempty"`
	Span          Span          `json:"span,omitzero"`
	EvidenceSpans []PassageSpan `json:"evidence_spans,omitempty"`
}

// Fact is one statement of a reference, looked for in the passages and the output.
type Fact struct {
	Fact          string        `json:"fact"`
	InPassages    bool          `json:"in_passages"`
	InAnswer      bool          `json:"in_answer"`
	Evidence      string        `json:"evidence,omitempty"`
	EvidenceSpans []PassageSpan `json:"evidence_spans,omitempty"`
}

var (
	claimsTitle, factsTitle = text.New("Claims of the output"), text.New("Facts of the reference")
	supported, notSupported = text.New("Supported"), text.New("Not supported")
	retrieved, notRetrieved = text.New("Retrieved"), text.New("Not retrieved")
	inOutput, leftOut       = text.New("In the output"), text.New("Left out")
)

// asDetail checks each statement twice: is it in the passages, and is it in the output?
func (r *RAGDetail) asDetail() *Detail {
	claims := StatementList{Title: claimsTitle, From: "output"}
	for _, c := range r.Claims {
		claims.Statements = append(claims.Statements, Statement{
			Text: c.Claim, Reason: c.Check, Span: c.Span, Evidence: c.Evidence, EvidenceSpans: c.EvidenceSpans,
			Checks: []Check{NewCheck(c.Supported, supported, notSupported), {Passed: true}},
		})
	}
	facts := StatementList{Title: factsTitle, From: "reference"}
	for _, f := range r.Facts {
		facts.Statements = append(facts.Statements, Statement{
			Text: f.Fact, Evidence: f.Evidence, EvidenceSpans: f.EvidenceSpans,
			Checks: []Check{NewCheck(f.InPassages, retrieved, notRetrieved), NewCheck(f.InAnswer, inOutput, leftOut)},
		})
	}
	return &Detail{Diagnosis: r.Diagnosis, Lists: []StatementList{claims, facts}, UsefulPassages: r.UsefulPassages, NoClaim: r.NoClaim}
}
