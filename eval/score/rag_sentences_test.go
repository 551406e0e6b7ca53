package score_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"assay/eval"
)

func TestRAGKeepsTheRowsOwnWordsAndTheirPlaces(t *testing.T) {
	judge := replies(t,
		`{"sentences": [{"n": 3, "evidence": [3], "check": "A fee is due.", "verdict": "unsupported"},
			{"n": 1, "evidence": [], "check": "", "verdict": "no_claim"},
			{"n": "2", "evidence": [3, 2, 2], "check": "Same.", "verdict": "Supported"}], "refusal": false}`,
		`{"facts": [{"n": 1, "greeting": true, "evidence": [], "in_answer": false}, {"n": 2, "evidence": [2], "in_answer": true}],
			"useful_passages": [1], "contradicts_reference": false}`)
	row := newCase("Hello!\n\n- Five days.\n- It is free.", "Thanks! Five days.", "We refund. It takes\nfive days.", "A fee is due.")
	verdict, err := build(t, withReferences, judge.env).Score(t.Context(), row, memo{})
	if err != nil {
		t.Fatal(err)
	}
	days, fee := eval.PassageSpan{Passage: 1, Span: eval.Span{Start: 11, End: 30}}, eval.PassageSpan{Passage: 2, Span: eval.Span{End: 13}}
	want := &eval.RAGDetail{
		Claims: []eval.Claim{
			{Claim: "Five days.", Span: eval.Span{Start: 10, End: 20}, Supported: true, Check: "Same.",
				Evidence: "It takes\nfive days. … A fee is due.", EvidenceSpans: []eval.PassageSpan{days, fee}},
			{Claim: "It is free.", Span: eval.Span{Start: 23, End: 34}, Check: "A fee is due.",
				Evidence: "A fee is due.", EvidenceSpans: []eval.PassageSpan{fee}},
		},
		Facts: []eval.Fact{
			{Fact: "Five days.", InPassages: true, InAnswer: true, Evidence: "It takes\nfive days.", EvidenceSpans: []eval.PassageSpan{days}},
		},
		NoClaim: []string{"Hello!"}, UsefulPassages: []int{1}, Diagnosis: eval.DiagnosisInvented,
	}
	if !reflect.DeepEqual(verdict.RAG, want) {
		t.Errorf("got  %+v\nwant %+v", verdict.RAG, want)
	}
	for _, call := range judge.wantCalls(t, 2) {
		if !strings.Contains(call.User, "Passage 1:\n(1) We refund.\n(2) It takes five days.\nPassage 2:\n(3) A fee is due.\n") {
			t.Errorf("the judge was asked:\n%s", call.User)
		}
	}
}

func TestRAGDoesNotRecallAFactWhoseEvidenceFailsTheCheck(t *testing.T) {
	judge := replies(t, grounding("y", false), `{"facts": [
		{"n": 1, "evidence": [1], "check": "Days, not miles.", "in_passages": false, "in_answer": false},
		{"n": 2, "evidence": [2], "check": "The same.", "in_passages": true, "in_answer": true}],
		"useful_passages": [], "contradicts_reference": false}`)
	row := newCase("It costs $25.", "Ride up to 20 miles. It costs $25.", "Return it in 30 days.", "It costs $25.")
	verdict, err := build(t, withReferences, judge.env).Score(t.Context(), row, memo{})
	if err != nil {
		t.Fatal(err)
	}
	d := verdict.RAG
	if !reflect.DeepEqual(d.Facts[0], eval.Fact{Fact: "Ride up to 20 miles."}) || !d.Facts[1].InPassages ||
		!reflect.DeepEqual(d.UsefulPassages, []int{2}) || d.Diagnosis != eval.DiagnosisMissed {
		t.Errorf("got %+v", d)
	}
}

func TestRAGJudgesAllOfALongOutputInParts(t *testing.T) {
	var output strings.Builder
	for n := 1; n <= 45; n++ {
		fmt.Fprintf(&output, "Point %d is %s. ", n, strings.Repeat("long ", 120))
	}
	twenty := strings.Repeat("y", 20)
	judge := replies(t, grounding(twenty, true), groundingFrom(21, twenty, false), "", "", groundingFrom(41, "yyyyn", false),
		retrieval("1", "1y nn", false), retrieval("1", "1n 1y", false))
	scorer, kept, row := build(t, withReferences, judge.env), memo{}, newCase(output.String(), "One. Two.", "p")
	verdict, err := scorer.Score(t.Context(), row, kept)
	wantError(t, verdict, err, "empty")
	if verdict, err = scorer.Score(t.Context(), row, kept); err != nil {
		t.Fatal(err)
	}
	d := verdict.RAG
	if len(d.Claims) != 45 || d.Claims[44].Supported || !strings.HasPrefix(d.Claims[44].Claim, "Point 45 ") || d.Refusal ||
		verdict.Scores[0].Value != 0 || !d.Facts[0].InAnswer || !d.Facts[1].InAnswer {
		t.Errorf("got %+v with the facts %+v", verdict.Scores, d.Facts)
	}
	calls := judge.wantCalls(t, 7)
	if second := calls[1].User; !strings.Contains(second, "\nPoint 20 ") || !strings.Contains(second, "(21) Point 21 ") || strings.Contains(second, "Point 41") {
		t.Errorf("the second part was:\n%s", second)
	}
	if searched := strings.Count(calls[5].User+calls[6].User, "Point "); searched != 45 {
		t.Errorf("the facts were looked for in %d sentences", searched)
	}
}

func TestRAGDoesNotPassALongAnswerThatWasNeverChecked(t *testing.T) {
	row, farewell := newCase(strings.Repeat("It is so. ", 21), "", "p"), groundingFrom(21, "-", false)
	unchecked := grounding(strings.Repeat("-", 20), false)
	verdict, err := build(t, withoutReferences, replies(t, unchecked, unchecked, farewell).env).Score(t.Context(), row, memo{})
	wantError(t, verdict, err, "not a refusal claims something")

	judge := replies(t, grounding(strings.Repeat("y", 20), false), farewell, relevance("1"))
	if verdict, err = build(t, withoutReferences, judge.env).Score(t.Context(), row, memo{}); err != nil || len(verdict.RAG.Claims) != 20 {
		t.Errorf("with a farewell as its last part, got %+v, %v", verdict.RAG, err)
	}
}

func TestRAGTakesABlankOutputForARefusal(t *testing.T) {
	judge := replies(t, relevance("1"))
	verdict, err := build(t, withoutReferences, judge.env).Score(t.Context(), newCase(" ", "", "p"), memo{})
	if err != nil || verdict.RAG.Diagnosis != eval.DiagnosisRefused {
		t.Errorf("got %+v, %v", verdict.RAG, err)
	}
	judge.wantCalls(t, 1)
}

func TestRAGContinuesFromAPaidStepWithCopiedClaims(t *testing.T) {
	judge := replies(t, retrieval("1", "1y", false))
	kept := memo{"grounding": json.RawMessage(`{"claims": [{"claim": "Free.", "evidence": "none", "supported": "false"}], "refusal": false}`)}
	verdict, err := build(t, withReferences, judge.env).Score(t.Context(), newCase("It is free.", "y", "p"), kept)
	if err != nil || !reflect.DeepEqual(verdict.RAG.Claims, []eval.Claim{{Claim: "Free.", Evidence: "none"}}) || len(verdict.RAG.Facts) != 1 {
		t.Errorf("got %+v, %v", verdict.RAG, err)
	}
	judge.wantCalls(t, 1)
}

func TestRAGTakesTheFactsOfAListFromItsMeaning(t *testing.T) {
	for meaning, want := range map[eval.ReferenceList][]string{
		eval.ReferenceAny:   {`["Red. Dark.", ["blue", "navy"]]`},
		eval.ReferenceWhole: {"Red. Dark.", `["blue", "navy"]`},
	} {
		judge := replies(t, grounding("n", false), retrieval("", strings.Repeat("nn ", len(want)), false))
		verdict, err := build(t, withReferences, judge.env).Score(t.Context(), listCase(meaning, "x", `["Red. Dark.", ["blue", "navy"]]`), memo{})
		if err != nil || verdict.RAG.Facts[0].Fact != want[0] || verdict.RAG.Facts[len(want)-1].Fact != want[len(want)-1] {
			t.Errorf("%s gave %+v, %v", meaning, verdict.RAG, err)
		}
	}
}
