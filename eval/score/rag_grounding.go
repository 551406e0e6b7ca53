package score

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// The verdicts on a sentence of the output.
const (
	verdictSupported   = "supported"
	verdictUnsupported = "unsupported"
	verdictNoClaim     = "no_claim"
)

// groundingSchema puts a check before the verdict: a small judge that goes straight from the evidence to its verdict
// takes any sentence on the topic for proof.
func groundingSchema() json.RawMessage {
	verdicts := fmt.Sprintf(`{"type":"string","enum":[%q,%q,%q]}`, verdictSupported, verdictUnsupported, verdictNoClaim)
	entry := objectSchema(field{"n", integerSchema}, field{"evidence", listSchema(integerSchema)},
		field{"check", stringSchema}, field{"verdict", verdicts})
	return objectSchema(field{"sentences", listSchema(entry)}, field{"refusal", booleanSchema})
}

// checkOutput has each sentence of the output checked against the passages, a part at a time.
// The output is a refusal if every part is one, so a blank output is one and costs no call.
func (r *rag) checkOutput(ctx context.Context, row *ragRow, memo Memo) (eval.RAGDetail, error) {
	if paid, ok := copiedClaims(memo, len(row.passages)); ok {
		return paid, nil
	}
	all := eval.RAGDetail{Refusal: true}
	for _, part := range partsOf(len(row.answer)) {
		found, err := r.grounding.askOnce(ctx, memo, fmt.Sprintf("sentences %d-%d", part.first, part.last), row.groundingMessage(part),
			func(verdict json.RawMessage) (eval.RAGDetail, error) { return row.readGrounding(verdict, part) })
		if err != nil {
			return all, err
		}
		all.Claims, all.NoClaim = append(all.Claims, found.Claims...), append(all.NoClaim, found.NoClaim...)
		all.Refusal = all.Refusal && found.Refusal
	}
	return all, nil
}

func (row *ragRow) readGrounding(verdict json.RawMessage, part ragPart) (found eval.RAGDetail, err error) {
	var reply struct {
		Sentences []struct {
			ragEntry
			Check, Verdict scalar
		}
		Refusal scalar
	}
	if err := decodeVerdict(verdict, &reply); err != nil {
		return found, err
	}
	entries, err := oneEach("sentences", reply.Sentences, part)
	if err != nil {
		return found, err
	}
	for i, entry := range entries {
		n := part.first + i
		spans, err := row.evidenceOf(entry.ragEntry)
		if err != nil {
			return found, err
		}
		switch s, said := row.answer[n-1], strings.ToLower(string(entry.Verdict)); {
		case said == verdictNoClaim:
			found.NoClaim = append(found.NoClaim, s.Text)
		case said != verdictSupported && said != verdictUnsupported:
			return found, text.Errorf(`the verdict on sentence %d must be "supported", "unsupported" or "no_claim"`, n)
		case said == verdictSupported && spans == nil && len(row.evidence) > 0:
			return found, text.Errorf(`sentence %d is called supported, but its "evidence" names no sentence of the passages`, n)
		default:
			found.Claims = append(found.Claims, eval.Claim{
				Claim: s.Text, Span: spanOf(s), Check: string(entry.Check), Supported: said == verdictSupported && spans != nil,
				Evidence: row.quoteEvidence(spans), EvidenceSpans: spans,
			})
		}
	}
	found.Refusal, err = reply.Refusal.truth("refusal")
	// Otherwise a judge could pass a whole answer without checking any of it. A later part may be only a farewell.
	if err == nil && !found.Refusal && part.first == 1 && len(found.Claims) == 0 {
		err = text.Errorf(`an answer that is not a refusal claims something, so at least one sentence must be "supported" or "unsupported"`)
	}
	return found, err
}

// copiedClaims reads the step that an unfinished task holds if it was started when judges copied out the claims.
// That reply was checked before it was stored, and is not paid for twice.
func copiedClaims(memo Memo, passages int) (found eval.RAGDetail, ok bool) {
	var reply struct {
		Claims  []struct{ Claim, Evidence, Supported scalar }
		Refusal scalar
	}
	if kept, ok := memo.Get("grounding"); !ok || json.Unmarshal(kept, &reply) != nil {
		return found, false
	}
	for _, claim := range reply.Claims {
		supported, _ := claim.Supported.truth("supported")
		found.Claims = append(found.Claims, eval.Claim{
			Claim: string(claim.Claim), Evidence: string(claim.Evidence), Supported: supported && passages > 0,
		})
	}
	found.Refusal, _ = reply.Refusal.truth("refusal")
	return found, true
}
