package score

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"assay/eval"
)

// ragReport is what the judge has reported on one output, with what is known without it.
type ragReport struct {
	eval.RAGDetail
	passages   int
	references bool
}

// groundingSchema has a check that is never read: a small judge that goes straight from a quote to its verdict takes
// any quote on the topic for proof.
func groundingSchema() json.RawMessage {
	claim := objectSchema(field{"claim", stringSchema}, field{"evidence", stringSchema}, field{"check", stringSchema},
		field{"supported", booleanSchema})
	return objectSchema(field{"claims", listSchema(claim)}, field{"refusal", booleanSchema})
}

func retrievalSchema(references bool) json.RawMessage {
	useful := field{"useful_passages", listSchema(integerSchema)}
	if !references {
		return objectSchema(useful)
	}
	fact := objectSchema(field{"fact", stringSchema}, field{"in_passages", booleanSchema}, field{"in_answer", booleanSchema})
	// The facts come first, since they are the reason why a passage is useful.
	return objectSchema(field{"facts", listSchema(fact)}, useful, field{"contradicts_reference", booleanSchema})
}

// withGrounding adds the first call's verdict. Where there are no passages nothing is supported, whatever it says.
func (r ragReport) withGrounding(verdict json.RawMessage) (eval.RAGDetail, error) {
	var reply struct {
		Claims  []struct{ Claim, Evidence, Supported scalar }
		Refusal scalar
	}
	err := decodeVerdict(verdict, &reply)
	if err != nil {
		return r.RAGDetail, err
	}
	for _, claim := range reply.Claims {
		supported, err := claim.Supported.truth("supported")
		if err != nil {
			return r.RAGDetail, err
		}
		r.Claims = append(r.Claims, eval.Claim{
			Claim: string(claim.Claim), Evidence: string(claim.Evidence), Supported: supported && r.passages > 0,
		})
	}
	if r.Refusal, err = reply.Refusal.truth("refusal"); err == nil && !r.Refusal && len(r.Claims) == 0 {
		err = errors.New("an answer that is not a refusal has at least one claim, but none was listed")
	}
	return r.RAGDetail, err
}

// withRetrieval adds the second call's verdict.
func (r ragReport) withRetrieval(verdict json.RawMessage) (eval.RAGDetail, error) {
	var reply struct {
		Useful []scalar `json:"useful_passages"`
	}
	err := decodeVerdict(verdict, &reply)
	if err != nil {
		return r.RAGDetail, err
	}
	if r.UsefulPassages, err = passageNumbers(reply.Useful, r.passages); err != nil || !r.references {
		return r.RAGDetail, err
	}
	return r.withFacts(verdict)
}

func (r ragReport) withFacts(verdict json.RawMessage) (eval.RAGDetail, error) {
	var reply struct {
		Facts []struct {
			Fact       scalar
			InPassages scalar `json:"in_passages"`
			InAnswer   scalar `json:"in_answer"`
		}
		Contradicts scalar `json:"contradicts_reference"`
	}
	err := decodeVerdict(verdict, &reply)
	if err != nil {
		return r.RAGDetail, err
	}
	if len(reply.Facts) == 0 {
		return r.RAGDetail, errors.New("the reference has at least one fact, but none was listed")
	}
	for _, fact := range reply.Facts {
		inPassages, passagesErr := fact.InPassages.truth("in_passages")
		inAnswer, answerErr := fact.InAnswer.truth("in_answer")
		if err := cmp.Or(passagesErr, answerErr); err != nil {
			return r.RAGDetail, err
		}
		r.Facts = append(r.Facts, eval.Fact{
			Fact: string(fact.Fact), InPassages: inPassages && r.passages > 0, InAnswer: inAnswer,
		})
	}
	r.ContradictsReference, err = reply.Contradicts.truth("contradicts_reference")
	return r.RAGDetail, err
}

// passageNumbers returns the numbers in order, each once.
func passageNumbers(written []scalar, passages int) ([]int, error) {
	switch {
	case written == nil:
		return nil, errors.New(`"useful_passages" must be a list`)
	case passages == 0 && len(written) > 0:
		return nil, errors.New(`there are no passages, so "useful_passages" must be empty`)
	}
	var numbers []int
	for _, item := range written {
		n, ok := item.number()
		if !ok || n != math.Trunc(n) || n < 1 || n > float64(passages) {
			return nil, fmt.Errorf("passages are numbered from 1 to %d, so there is no passage %s", passages, quote(string(item)))
		}
		numbers = append(numbers, int(n))
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}
