package score

import (
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/text"
)

// ragReport is what the judge has reported on one output, with what is known without it.
type ragReport struct {
	eval.RAGDetail
	passages   int
	references bool
	// unanswerable says that no document holds the row's answer.
	unanswerable bool
}

// diagnose names the first stage of the pipeline that failed.
func (r ragReport) diagnose() eval.Diagnosis {
	switch {
	case r.unanswerable:
		return r.diagnoseUnanswerable()
	case r.references && len(r.unretrieved()) > 0, !r.references && len(r.UsefulPassages) == 0:
		return eval.DiagnosisMissed
	case len(r.unsupported()) > 0:
		return eval.DiagnosisInvented
	case r.references && len(r.unanswered()) == 0 && !r.ContradictsReference, !r.references && !r.declines():
		return eval.DiagnosisFine
	case r.declines():
		return eval.DiagnosisRefused
	}
	return eval.DiagnosisLeftOut
}

// declines reports whether the output gives no answer: it refuses, or claims nothing.
func (r ragReport) declines() bool { return r.Refusal || len(r.Claims) == 0 }

func (r ragReport) unsupported() []eval.Claim {
	return slices.DeleteFunc(slices.Clone(r.Claims), func(c eval.Claim) bool { return c.Supported })
}

func (r ragReport) unretrieved() []eval.Fact {
	return slices.DeleteFunc(slices.Clone(r.Facts), func(f eval.Fact) bool { return f.InPassages })
}

func (r ragReport) unanswered() []eval.Fact {
	return slices.DeleteFunc(slices.Clone(r.Facts), func(f eval.Fact) bool { return f.InAnswer })
}

var (
	reasonUnfaithful = text.New("The output makes a claim that the passages do not support.")
	reasonNoClaims   = text.New("The output claims nothing.")
)

func (r ragReport) faithfulness() (float64, text.Message) {
	switch unsupported := r.unsupported(); {
	case len(r.Claims) == 0:
		return 1, reasonNoClaims
	case len(unsupported) > 0:
		return 0, oneOrMore(len(unsupported),
			text.New("The passages do not support %s.", quote(unsupported[0].Claim)),
			text.New("The passages do not support %s and %d more.", quote(unsupported[0].Claim), len(unsupported)-1))
	}
	return 1, text.New("The passages support every claim.")
}

// usefulness is context precision where there is a reference, and context relevance where there is none.
func (r ragReport) usefulness() (float64, text.Message) {
	numbers := make([]string, len(r.UsefulPassages))
	for i, n := range r.UsefulPassages {
		numbers[i] = strconv.Itoa(n)
	}
	switch {
	case r.passages == 0:
		return 0, text.New("No passage was retrieved.")
	case len(numbers) == 0 && r.references:
		return 0, text.New("No passage is in support of the reference.")
	case len(numbers) == 0:
		return 0, text.New("No passage is relevant to the query.")
	case r.references:
		return 1, text.New("Passages in support of the reference: %s (of %d).", text.Commas(numbers), r.passages)
	}
	return 1, text.New("Passages relevant to the query: %s (of %d).", text.Commas(numbers), r.passages)
}

func (r ragReport) recall() (float64, text.Message) {
	if missing := r.unretrieved(); len(missing) > 0 {
		return 0, oneOrMore(len(missing),
			text.New("The passages lack %s.", quote(missing[0].Fact)),
			text.New("The passages lack %s and %d more.", quote(missing[0].Fact), len(missing)-1))
	}
	return 1, text.New("The passages hold every fact of the reference.")
}

func (r ragReport) satisfaction() (float64, text.Message) {
	switch missing := r.unanswered(); {
	case r.unanswerable:
		return r.rightRefusal()
	case len(r.unsupported()) > 0:
		return 0, reasonUnfaithful
	case r.ContradictsReference:
		return 0.5, text.New("The output keeps to the passages, but contradicts the reference.")
	case len(missing) > 0:
		return 0.5, oneOrMore(len(missing),
			text.New("The output leaves out %s.", quote(missing[0].Fact)),
			text.New("The output leaves out %s and %d more.", quote(missing[0].Fact), len(missing)-1))
	}
	return 1, text.New("The output has every fact of the reference and contradicts none.")
}

func (r ragReport) credibility() (float64, text.Message) {
	switch relevant := len(r.UsefulPassages) > 0; {
	case r.unanswerable:
		return r.rightRefusal()
	case len(r.unsupported()) > 0:
		return 0, reasonUnfaithful
	case r.declines() && relevant:
		return 0.5, text.New("The output declines to answer although a passage is relevant.")
	case r.declines():
		return 1, text.New("The output rightly declines to answer: no passage is relevant.")
	case relevant:
		return 1, text.New("The output answers from relevant passages.")
	}
	return 0.5, text.New("The output answers from passages that are not relevant to the query.")
}

func (r ragReport) comprehensive() (float64, text.Message) {
	var sum float64
	var parts []text.Message
	for _, m := range ragTable(r.references) {
		if !r.applies(m.name) {
			continue
		}
		value, _ := m.formula(r)
		sum, parts = sum+value, append(parts, text.New("%s %s", eval.MetricLabel(m.name), decimal(value)))
	}
	return sum / float64(len(parts)), text.New("The mean of %s.", text.Commas(parts))
}

func (r ragReport) claimsSupported() (float64, text.Message) {
	if len(r.Claims) == 0 {
		return 1, reasonNoClaims
	}
	supported := len(r.Claims) - len(r.unsupported())
	return float64(supported) / float64(len(r.Claims)), text.New("Claims that the passages support: %d of %d.", supported, len(r.Claims))
}

func (r ragReport) factsRecalled() (float64, text.Message) {
	held := len(r.Facts) - len(r.unretrieved())
	return float64(held) / float64(len(r.Facts)), text.New("Facts of the reference that the passages hold: %d of %d.", held, len(r.Facts))
}

// averagePrecision is 1 when the useful passages come first, and falls as they sink in the ranking.
func (r ragReport) averagePrecision() (float64, text.Message) {
	var mean float64
	for i, rank := range r.UsefulPassages {
		mean += (float64(i+1)/float64(rank) - mean) / float64(i+1)
	}
	_, reason := r.usefulness()
	return mean, reason
}

func oneOrMore(count int, one, more text.Message) text.Message {
	if count > 1 {
		return more
	}
	return one
}
