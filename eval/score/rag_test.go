package score_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/eval"
)

const (
	withReferences    = "{kind: rag, model: j}"
	withoutReferences = "{kind: rag, model: j, references: ignore}"
)

// grounding writes the first call's reply, with a claim for each y (supported) or n.
func grounding(claims string, refusal bool) string {
	var items []string
	for i, c := range claims {
		items = append(items, fmt.Sprintf(`{"claim": "说法%d", "evidence": "证据", "supported": %t}`, i+1, c == 'y'))
	}
	return fmt.Sprintf(`{"claims": [%s], "refusal": %t}`, strings.Join(items, ","), refusal)
}

// retrieval writes the second call's reply. Each fact is two letters: in the passages, and in the answer.
func retrieval(useful, facts string, contradicts bool) string {
	var items []string
	for i, f := range strings.Fields(facts) {
		items = append(items, fmt.Sprintf(`{"fact": "事实%d", "in_passages": %t, "in_answer": %t}`, i+1, f[0] == 'y', f[1] == 'y'))
	}
	return fmt.Sprintf(`{"useful_passages": [%s], "facts": [%s], "contradicts_reference": %t}`,
		useful, strings.Join(items, ","), contradicts)
}

func relevance(useful string) string { return `{"useful_passages": [` + useful + `]}` }

type ragCase struct {
	name          string
	passages      int
	first, second string
	want          []float64
	diagnosis     eval.Diagnosis
}

func testRAG(t *testing.T, spec string, metrics []string, cases []ragCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			judge := replies(t, c.first, c.second)
			scorer := build(t, spec, judge.env)
			verdict, err := scorer.Score(t.Context(), newCase("七天。", "REFERENCE", slices.Repeat([]string{"段落"}, c.passages)...), memo{})
			if err != nil || len(verdict.Scores) != len(metrics) || verdict.RAG.Diagnosis != c.diagnosis {
				t.Fatalf("got %+v with %+v, %v; want %v", verdict.Scores, verdict.RAG, err, c.diagnosis)
			}
			for i, got := range verdict.Scores {
				if got.Metric != metrics[i] || scorer.Metrics()[i].Name != metrics[i] ||
					!(math.Abs(got.Value-c.want[i]) < 1e-12) || got.Reason.IsZero() {
					t.Errorf("got %+v, want %s = %v", got, metrics[i], c.want[i])
				}
			}
			count := 2
			if c.second == "" {
				count = 1
			}
			for i, call := range judge.wantCalls(t, count) {
				if want := i == 1 && spec == withReferences; strings.Contains(call.User, "REFERENCE") != want {
					t.Errorf("call %d sees the reference: %t, want %t", i+1, !want, want)
				}
			}
		})
	}
}

func TestRAGWithReferences(t *testing.T) {
	faithful, unfaithful, refusal := grounding("yy", false), grounding("yyyn", false), grounding("", true)
	testRAG(t, withReferences, []string{
		"faithfulness", "context_precision", "context_recall", "satisfaction", "comprehensive",
		"claims_supported", "average_precision", "facts_recalled",
	}, []ragCase{
		{"all well", 3, faithful, retrieval("1, 2", "yy yy", false), []float64{1, 1, 1, 1, 1, 1, 1, 1}, eval.DiagnosisFine},
		{"ranked low", 3, faithful, retrieval(`3, "1", 3`, "yy", false), []float64{1, 1, 1, 1, 1, 1, 5.0 / 6, 1}, eval.DiagnosisFine},
		{"unfaithful", 3, unfaithful, retrieval("2", "yy", false), []float64{0, 1, 1, 0, .5, .75, .5, 1}, eval.DiagnosisInvented},
		{"fact left out", 3, faithful, retrieval("1", "yy yn", false), []float64{1, 1, 1, .5, .875, 1, 1, 1}, eval.DiagnosisLeftOut},
		{"contradiction", 3, faithful, retrieval("1", "yy", true), []float64{1, 1, 1, .5, .875, 1, 1, 1}, eval.DiagnosisLeftOut},
		{"half retrieved", 3, faithful, retrieval("1", "yy nn", false), []float64{1, 1, 0, .5, .625, 1, 1, .5}, eval.DiagnosisMissed},
		{"right by luck", 3, unfaithful, retrieval("", "ny", false), []float64{0, 0, 0, 0, 0, .75, 0, 0}, eval.DiagnosisMissed},
		{"wrong refusal", 3, refusal, retrieval("1", "yn", false), []float64{1, 1, 1, .5, .875, 1, 1, 1}, eval.DiagnosisRefused},
		{"invented excuse", 3, grounding("n", true), retrieval("1", "yn", false), []float64{0, 1, 1, 0, .5, 0, 1, 1}, eval.DiagnosisInvented},
		{"no passages, refusal", 0, refusal, retrieval("", "nn", false), []float64{1, 0, 0, .5, .375, 1, 0, 0}, eval.DiagnosisMissed},
		{"no passages, lax judge", 0, faithful, retrieval("", "yy", false), make([]float64, 8), eval.DiagnosisMissed},
	})
}

func TestRAGWithoutReferences(t *testing.T) {
	faithful, unfaithful, refusal := grounding("y", false), grounding("yn", false), grounding("", true)
	testRAG(t, withoutReferences, []string{
		"faithfulness", "context_relevance", "credibility", "comprehensive", "claims_supported", "average_precision",
	}, []ragCase{
		{"answer from relevant", 2, faithful, relevance("2"), []float64{1, 1, 1, 1, 1, .5}, eval.DiagnosisFine},
		{"answer from irrelevant", 2, faithful, relevance(""), []float64{1, 0, .5, .5, 1, 0}, eval.DiagnosisMissed},
		{"refusal, none relevant", 2, refusal, relevance(""), []float64{1, 0, 1, 2.0 / 3, 1, 0}, eval.DiagnosisMissed},
		{"refusal despite relevant", 2, refusal, relevance("1"), []float64{1, 1, .5, 2.5 / 3, 1, 1}, eval.DiagnosisRefused},
		{"unfaithful, relevant", 2, unfaithful, relevance("1"), []float64{0, 1, 0, 1.0 / 3, .5, 1}, eval.DiagnosisInvented},
		{"unfaithful, irrelevant", 2, unfaithful, relevance(""), []float64{0, 0, 0, 0, .5, 0}, eval.DiagnosisMissed},
		{"no passages, refusal", 0, refusal, "", []float64{1, 0, 1, 2.0 / 3, 1, 0}, eval.DiagnosisMissed},
		{"no passages, answer", 0, faithful, "", make([]float64, 6), eval.DiagnosisMissed},
	})
}

func TestRAGRejectsBadReplies(t *testing.T) {
	good := grounding("y", false)
	for problem, script := range map[string][]string{
		"at least one claim":              {grounding("", false)},
		`"supported" must be`:             {`{"claims": [{"claim": "x"}], "refusal": false}`},
		`"refusal" must be`:               {`{"claims": [{"claim": "x", "supported": true}]}`},
		"does not have the form":          {`{"claims": ["x"], "refusal": false}`},
		"no passage “0”":                  {good, retrieval("0", "yy", false)},
		"no passage “3”":                  {good, retrieval("1, 3", "yy", false)},
		"no passage “1.5”":                {good, retrieval("1.5", "yy", false)},
		"must be a list":                  {good, `{"useful_passages": null}`},
		"at least one fact":               {good, retrieval("1", "", false)},
		`"in_answer" must be`:             {good, `{"useful_passages": [], "facts": [{"in_passages": true}]}`},
		`"contradicts_reference" must be`: {good, strings.Replace(retrieval("1", "yy", false), "false", "null", 1)},
	} {
		judge := replies(t, script...)
		verdict, err := build(t, withReferences, judge.env).Score(t.Context(), newCase("x", "y", "p", "q"), memo{})
		wantError(t, verdict, err, problem)
		judge.wantCalls(t, len(script)+1)
	}
}

func TestRAGPaysForGroundingOnce(t *testing.T) {
	judge := replies(t, grounding("yn", false), "", "", retrieval("1", "yn", false))
	scorer, kept := build(t, withReferences, judge.env), memo{}
	verdict, err := scorer.Score(t.Context(), newCase("x", "", "p"), kept)
	wantError(t, verdict, err, "reference is blank")
	verdict, err = scorer.Score(t.Context(), newCase("x", "y", "p"), kept)
	wantError(t, verdict, err, "empty")
	if verdict, err = scorer.Score(t.Context(), newCase("x", "y", "p"), kept); err != nil {
		t.Fatal(err)
	}
	judge.wantCalls(t, 4)
	if d := verdict.RAG; d.Claims[1] != (eval.Claim{Claim: "说法2", Evidence: "证据"}) ||
		d.Facts[0] != (eval.Fact{Fact: "事实1", InPassages: true}) || !strings.Contains(verdict.Scores[0].Reason.String(), "说法2") {
		t.Errorf("got %+v with %+v", verdict.Scores, d)
	}
}

type brokenMemo struct{ memo }

var errDiskFull = errors.New("disk full")

func (brokenMemo) Put(string, json.RawMessage) error { return errDiskFull }

func TestRAGStopsWhenTheMemoFails(t *testing.T) {
	judge := replies(t, grounding("y", false))
	_, err := build(t, withReferences, judge.env).Score(t.Context(), newCase("x", "y", "p"), brokenMemo{})
	if !errors.Is(err, errDiskFull) {
		t.Errorf("got %v", err)
	}
	judge.wantCalls(t, 1)
}

func TestRAGPromptsAreShort(t *testing.T) {
	judge := replies(t, grounding("y", false), retrieval("1", "yy", false))
	c := newCase(strings.Repeat("a", 600), strings.Repeat("r", 300), slices.Repeat([]string{strings.Repeat("p", 500)}, 5)...)
	if _, err := build(t, withReferences, judge.env).Score(t.Context(), c, memo{}); err != nil {
		t.Fatal(err)
	}
	length := 0
	for _, call := range judge.wantCalls(t, 2) {
		length += utf8.RuneCountInString(call.System + call.User)
	}
	if t.Logf("%d characters", length); length > 8400 {
		t.Error("the two prompts must stay within 8,400 characters")
	}
}

func TestRAGJudgeThatNoSchemaHoldsIsShownTheForm(t *testing.T) {
	const form = `"claims": [{"claim"`
	for spec, fromTheStart := range map[string]bool{
		withoutReferences: false,
		"{kind: rag, model: j, references: ignore, params: {response_format: null}}": true,
	} {
		judge := replies(t, `{"claims": ["Seven days."], "refusal": false}`, grounding("y", false), relevance("1"))
		if _, err := build(t, spec, judge.env).Score(t.Context(), newCase("Seven days.", "", "Seven."), memo{}); err != nil {
			t.Fatal(err)
		}
		calls := judge.wantCalls(t, 3)
		if strings.Contains(calls[0].System, form) != fromTheStart || !strings.Contains(calls[1].User, form) {
			t.Errorf("%s: the judge was told %q, then %q", spec, calls[0].System, calls[1].User)
		}
	}
}
