package score

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/text"
)

func retrievalSchema(references bool) json.RawMessage {
	useful := field{"useful_passages", listSchema(integerSchema)}
	if !references {
		return objectSchema(useful)
	}
	// A small judge nearly always names some evidence. So it then checks that against the fact, and gives a verdict.
	fact := objectSchema(field{"n", integerSchema}, field{"greeting", booleanSchema}, field{"evidence", listSchema(integerSchema)},
		field{"check", stringSchema}, field{"in_passages", booleanSchema}, field{"in_answer", booleanSchema})
	// The facts come first, since they are the reason why a passage is useful.
	return objectSchema(field{"facts", listSchema(fact)}, useful, field{"contradicts_reference", booleanSchema})
}

// retrievalReport is what the judge found out about the passages and the reference.
type retrievalReport struct {
	facts       []reportedFact
	useful      []int
	contradicts bool
}

// reportedFact is the judge's entry for one sentence of the reference.
type reportedFact struct {
	greeting, inAnswer bool
	evidence           []eval.PassageSpan
}

// checkRelevance asks which passages bear on the query. Without passages there is nothing to ask.
func (r *rag) checkRelevance(ctx context.Context, row *ragRow, into *eval.RAGDetail) error {
	if len(row.passages) == 0 {
		return nil
	}
	found, err := r.retrieval.ask(ctx, row.relevanceMessage(), row.readUseful)
	into.UsefulPassages = found.useful
	return err
}

// checkFacts has each fact looked for in the passages and the output. A long reference or output takes several calls.
func (r *rag) checkFacts(ctx context.Context, row *ragRow, memo Memo, into *eval.RAGDetail) error {
	facts := slices.Repeat([]reportedFact{{greeting: true}}, len(row.facts))
	stretches := row.stretches()
	for _, part := range partsOf(len(facts)) {
		read := func(verdict json.RawMessage) (retrievalReport, error) { return row.readFacts(verdict, part) }
		for i, answer := range stretches {
			var found retrievalReport
			var err error
			if message := row.retrievalMessage(part, answer); part.last == len(facts) && i == len(stretches)-1 {
				found, err = r.retrieval.ask(ctx, message, read)
			} else {
				found, err = r.retrieval.askOnce(ctx, memo, fmt.Sprintf("facts %d-%d in %d", part.first, part.last, i+1), message, read)
			}
			if err != nil {
				return err
			}
			for j, fact := range found.facts {
				all := &facts[part.first-1+j]
				*all = reportedFact{all.greeting && fact.greeting, all.inAnswer || fact.inAnswer, append(all.evidence, fact.evidence...)}
			}
			into.UsefulPassages = append(into.UsefulPassages, found.useful...)
			into.ContradictsReference = into.ContradictsReference || found.contradicts
		}
	}
	row.addFacts(facts, into)
	return nil
}

// addFacts leaves out greetings and headings, unless the reference has nothing else.
// A passage that states a fact is useful, whether or not the judge listed it.
func (row *ragRow) addFacts(facts []reportedFact, into *eval.RAGDetail) {
	anyClaim := slices.ContainsFunc(facts, func(fact reportedFact) bool { return !fact.greeting })
	for i, fact := range facts {
		if fact.greeting && anyClaim {
			continue
		}
		spans := sortedSpans(fact.evidence)
		into.Facts = append(into.Facts, eval.Fact{
			Fact: row.facts[i], InPassages: len(spans) > 0, InAnswer: fact.inAnswer, Evidence: row.quoteEvidence(spans), EvidenceSpans: spans,
		})
		for _, span := range spans {
			into.UsefulPassages = append(into.UsefulPassages, span.Passage)
		}
	}
	into.UsefulPassages = slices.Compact(slices.Sorted(slices.Values(into.UsefulPassages)))
}

func (row *ragRow) readFacts(verdict json.RawMessage, part ragPart) (retrievalReport, error) {
	var reply struct {
		Facts       []factEntry
		Contradicts scalar `json:"contradicts_reference"`
	}
	found, err := row.readUseful(verdict)
	if err = cmp.Or(err, decodeVerdict(verdict, &reply)); err != nil {
		return found, err
	}
	entries, err := oneEach("facts", reply.Facts, part)
	if err != nil {
		return found, err
	}
	for _, entry := range entries {
		fact, err := row.readFact(entry)
		if err != nil {
			return found, err
		}
		found.facts = append(found.facts, fact)
	}
	found.contradicts, err = reply.Contradicts.truth("contradicts_reference")
	return found, err
}

// factEntry is what the judge writes on one fact.
type factEntry struct {
	ragEntry
	Greeting   scalar `json:"greeting"`
	InPassages scalar `json:"in_passages"`
	InAnswer   scalar `json:"in_answer"`
}

// readFact keeps the evidence unless the judge has checked it and found that it does not state the fact.
func (row *ragRow) readFact(entry factEntry) (reportedFact, error) {
	// Without this check, a judge that left the key out would be read as finding nothing in the passages.
	if entry.Evidence == nil {
		return reportedFact{}, text.Errorf("%q must be a list", "evidence")
	}
	evidence, evidenceErr := row.evidenceOf(entry.ragEntry)
	greeting, greetingErr := cmp.Or(entry.Greeting, "false").truth("greeting")
	inPassages, passagesErr := cmp.Or(entry.InPassages, scalar(strconv.FormatBool(evidence != nil))).truth("in_passages")
	inAnswer, answerErr := entry.InAnswer.truth("in_answer")
	switch err := cmp.Or(evidenceErr, greetingErr, passagesErr, answerErr); {
	case err != nil:
		return reportedFact{}, err
	case !inPassages:
		evidence = nil
	case evidence == nil && len(row.evidence) > 0 && !greeting:
		return reportedFact{}, text.Errorf(`fact %s is said to be in the passages, but its "evidence" names no sentence of them`, string(entry.N))
	}
	return reportedFact{greeting, inAnswer, evidence}, nil
}

// readUseful reads the numbers of the useful passages, and puts them in order, each once.
func (row *ragRow) readUseful(verdict json.RawMessage) (found retrievalReport, err error) {
	var reply struct {
		Useful []scalar `json:"useful_passages"`
	}
	switch err := decodeVerdict(verdict, &reply); {
	case err != nil:
		return found, err
	case reply.Useful == nil:
		return found, text.Errorf("%q must be a list", "useful_passages")
	case len(row.passages) == 0 && len(reply.Useful) > 0:
		return found, text.Errorf(`there are no passages, so "useful_passages" must be empty`)
	}
	for _, written := range reply.Useful {
		n, ok := numberWithin(written, 1, len(row.passages))
		if !ok {
			return found, text.Errorf("passages are numbered from 1 to %d, so there is no passage %s", len(row.passages), quote(string(written)))
		}
		found.useful = append(found.useful, n)
	}
	slices.Sort(found.useful)
	found.useful = slices.Compact(found.useful)
	return found, nil
}
