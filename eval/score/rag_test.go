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

// grounding writes the first call's reply, with an entry for each y (supported), n (unsupported) or - (no claim).
func grounding(verdicts string, refusal bool) string { return groundingFrom(1, verdicts, refusal) }

func groundingFrom(first int, verdicts string, refusal bool) string {
	var items []string
	for i, c := range verdicts {
		verdict := map[rune]string{'y': "supported", 'n': "unsupported", '-': "no_claim"}[c]
		items = append(items, fmt.Sprintf(`{"n": %d, "evidence": [1], "check": "核对", "verdict": %q}`, first+i, verdict))
	}
	return fmt.Sprintf(`{"sentences": [%s], "refusal": %t}`, strings.Join(items, ","), refusal)
}

// retrieval writes the second call's reply. Each fact is its evidence, or n for none, and then y or n for the answer.
func retrieval(useful, facts string, contradicts bool) string {
	var items []string
	for i, f := range strings.Fields(facts) {
		items = append(items, fmt.Sprintf(`{"n": %d, "evidence": [%s], "in_answer": %t}`, i+1, strings.Trim(f[:1], "n"), f[1] == 'y'))
	}
	return fmt.Sprintf(`{"useful_passages": [%s], "facts": [%s], "contradicts_reference": %t}`,
		useful, strings.Join(items, ","), contradicts)
}

// sentencesFor repeats a sentence once for each entry of a reply.
func sentencesFor(reply, sentence string) string {
	return strings.Repeat(sentence, strings.Count(reply, `"n":`))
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
			row := newCase(sentencesFor(c.first, "七天。"), sentencesFor(c.second, "REFERENCE。"), slices.Repeat([]string{"段落"}, c.passages)...)
			verdict, err := scorer.Score(t.Context(), row, memo{})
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
	faithful, unfaithful, refusal := grounding("y-y", false), grounding("yyyn", false), grounding("-", true)
	testRAG(t, withReferences, []string{
		"faithfulness", "context_precision", "context_recall", "satisfaction", "comprehensive",
		"claims_supported", "average_precision", "facts_recalled",
	}, []ragCase{
		{"all well", 3, faithful, retrieval("1, 2", "1y 1y", false), []float64{1, 1, 1, 1, 1, 1, 1, 1}, eval.DiagnosisFine},
		{"ranked low", 3, faithful, retrieval(`3, "1", 3`, "1y", false), []float64{1, 1, 1, 1, 1, 1, 5.0 / 6, 1}, eval.DiagnosisFine},
		{"evidence is useful", 3, faithful, retrieval("", "2y", false), []float64{1, 1, 1, 1, 1, 1, .5, 1}, eval.DiagnosisFine},
		{"unfaithful", 3, unfaithful, retrieval("2", "2y", false), []float64{0, 1, 1, 0, .5, .75, .5, 1}, eval.DiagnosisInvented},
		{"fact left out", 3, faithful, retrieval("1", "1y 1n", false), []float64{1, 1, 1, .5, .875, 1, 1, 1}, eval.DiagnosisLeftOut},
		{"contradiction", 3, faithful, retrieval("1", "1y", true), []float64{1, 1, 1, .5, .875, 1, 1, 1}, eval.DiagnosisLeftOut},
		{"half retrieved", 3, faithful, retrieval("1", "1y nn", false), []float64{1, 1, 0, .5, .625, 1, 1, .5}, eval.DiagnosisMissed},
		{"right by luck", 3, unfaithful, retrieval("", "ny", false), []float64{0, 0, 0, 0, 0, .75, 0, 0}, eval.DiagnosisMissed},
		{"wrong refusal", 3, refusal, retrieval("1", "1n", false), []float64{1, 1, 1, .5, .875, 1, 1, 1}, eval.DiagnosisRefused},
		{"invented excuse", 3, grounding("n", true), retrieval("1", "1n", false), []float64{0, 1, 1, 0, .5, 0, 1, 1}, eval.DiagnosisInvented},
		{"no passages, refusal", 0, refusal, retrieval("", "nn", false), []float64{1, 0, 0, .5, .375, 1, 0, 0}, eval.DiagnosisMissed},
		{"no passages, lax judge", 0, faithful, retrieval("", "1y", false), make([]float64, 8), eval.DiagnosisMissed},
	})
}

func TestRAGWithoutReferences(t *testing.T) {
	faithful, unfaithful, refusal := grounding("y", false), grounding("yn", false), grounding("-", true)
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

func TestRAGAsksAgainAndThenGivesAnError(t *testing.T) {
	good, facts := grounding("yy", false), retrieval("1", "1y", false)
	edit := func(reply, old, with string) string { return strings.Replace(reply, old, with, 1) }
	for problem, script := range map[string][]string{
		"no entry for number 2":              {grounding("y", false)},
		"no entry for number 1":              {grounding("", true)},
		"not a refusal claims something":     {grounding("--", false)},
		`"n" is “3”`:                         {grounding("yyy", false)},
		"more than one entry for number 1":   {edit(good, `"n": 2`, `"n": 1`)},
		"sentence 1 is called supported":     {edit(good, "[1]", "[]")},
		"“4” cannot be evidence":             {edit(good, "[1]", "[1, 4]")},
		"“0” cannot be evidence":             {edit(grounding("ny", false), "[1]", "[0]")},
		"“Seven days” cannot be evidence":    {edit(good, "[1]", `["Seven days"]`)},
		"the verdict on sentence 1 must be":  {edit(good, `"supported"`, `"partly"`)},
		`"refusal" must be`:                  {edit(good, "false", "null")},
		`"evidence" does not have the form`:  {edit(good, "[1]", "1")},
		`"sentences" does not have the form`: {`{"sentences": ["x"], "refusal": false}`},
		"no passage “0”":                     {good, retrieval("0", "1y", false)},
		"no passage “3”":                     {good, retrieval("1, 3", "1y", false)},
		"no passage “1.5”":                   {good, retrieval("1.5", "1y", false)},
		`"useful_passages" must be a list`:   {good, `{"useful_passages": null}`},
		`"facts" has no entry for number 1`:  {good, retrieval("1", "", false)},
		`"facts" has an entry whose "n"`:     {good, retrieval("1", "1y 1y", false)},
		"“9” cannot be evidence":             {good, retrieval("1", "9y", false)},
		`"evidence" must be a list`:          {good, edit(facts, `"evidence": [1], `, "")},
		`"in_passages" must be`:              {good, edit(facts, `"evidence": [1], `, `"evidence": [1], "in_passages": "partly", `)},
		"said to be in the passages":         {good, edit(facts, `"evidence": [1], `, `"evidence": [], "in_passages": true, `)},
		`"in_answer" must be`:                {good, edit(facts, "true", "null")},
		`"contradicts_reference" must be`:    {good, edit(facts, "false", "null")},
	} {
		judge := replies(t, script...)
		verdict, err := build(t, withReferences, judge.env).Score(t.Context(), newCase("One. Two.", "y", "Red. Blue.", "q"), memo{})
		wantError(t, verdict, err, problem)
		if again := judge.wantCalls(t, len(script)+1)[len(script)]; !strings.Contains(again.User, problem) {
			t.Errorf("the judge was not told %q in:\n%s", problem, again.User)
		}
	}
}

func TestRAGPaysForGroundingOnce(t *testing.T) {
	judge := replies(t, grounding("yn", false), "", "", retrieval("1", "1n", false))
	scorer, kept := build(t, withReferences, judge.env), memo{}
	verdict, err := scorer.Score(t.Context(), newCase("七天。免费。", "", "p"), kept)
	wantError(t, verdict, err, "reference is blank")
	verdict, err = scorer.Score(t.Context(), newCase("七天。免费。", "y", "p"), kept)
	wantError(t, verdict, err, "empty")
	if verdict, err = scorer.Score(t.Context(), newCase("七天。免费。", "y", "p"), kept); err != nil {
		t.Fatal(err)
	}
	judge.wantCalls(t, 4)
	if got := verdict.Scores[0].Reason.String(); got != "The passages do not support “免费。”." {
		t.Errorf("got %q", got)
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
	judge := replies(t, grounding("y", false), retrieval("1", "1y", false))
	c := newCase(strings.Repeat("a", 600), strings.Repeat("r", 300), slices.Repeat([]string{strings.Repeat("p", 500)}, 5)...)
	if _, err := build(t, withReferences, judge.env).Score(t.Context(), c, memo{}); err != nil {
		t.Fatal(err)
	}
	length := 0
	for _, call := range judge.wantCalls(t, 2) {
		length += utf8.RuneCountInString(call.System + call.User)
	}
	// The target is 10,000. The worked examples take the prompts past it, as docs/performance.md explains.
	if t.Logf("%d characters", length); length > 11_200 {
		t.Error("the two prompts must stay within 11,200 characters")
	}
}

func TestRAGJudgeThatNoSchemaHoldsIsShownTheForm(t *testing.T) {
	const form = `"sentences": [{"n"`
	for spec, fromTheStart := range map[string]bool{
		withoutReferences: false,
		"{kind: rag, model: j, references: ignore, params: {response_format: null}}": true,
	} {
		judge := replies(t, `{"sentences": ["Seven days."], "refusal": false}`, grounding("y", false), relevance("1"))
		if _, err := build(t, spec, judge.env).Score(t.Context(), newCase("Seven days.", "", "Seven."), memo{}); err != nil {
			t.Fatal(err)
		}
		calls := judge.wantCalls(t, 3)
		if strings.Contains(calls[0].System, form) != fromTheStart || !strings.Contains(calls[1].User, form) {
			t.Errorf("%s: the judge was told %q, then %q", spec, calls[0].System, calls[1].User)
		}
	}
}
