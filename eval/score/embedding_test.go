package score_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/eval/score"
)

const closeness = "{name: close, kind: similarity, model: j}"

func TestSimilarity(t *testing.T) {
	anyAnswer := *header
	anyAnswer.ReferenceList = eval.ReferenceAny
	for _, c := range []struct {
		reference string
		vectors   [][]float32
		want      float64
		reason    string
	}{
		{"A week", [][]float32{{3, 4}, {10, 0}}, .6, ""},
		{"A week", [][]float32{{3, 4}, {-1, 0}}, 0, ""},
		{`["A week", "5 days"]`, [][]float32{{3, 4}, {1, 0}, {0, 1}}, .8, "5 days"},
		{" Five days", nil, 1, "the same"},
	} {
		model := newScript(t, llmtest.Response{Vectors: c.vectors})
		row := newCase("Five days", c.reference)
		row.Row.Header = &anyAnswer
		verdict, err := build(t, closeness, model.env).Score(t.Context(), row, nil)
		if err != nil || verdict.Scores[0].Value != c.want || !strings.Contains(verdict.Scores[0].Reason.String(), c.reason) {
			t.Errorf("%s: got %+v, %v; want %v", c.reference, verdict, err, c.want)
		}
		model.wantCalls(t, min(1, len(c.vectors)))
	}
}

func TestSimilarityErrors(t *testing.T) {
	model := newScript(t, llmtest.Response{Vectors: [][]float32{{0, 0}, {1, 0}}})
	scorer := build(t, closeness, model.env)
	for reference, words := range map[string]string{"": "reference is blank", "A week": "zeros"} {
		verdict, err := scorer.Score(t.Context(), newCase("Five days", reference), nil)
		wantError(t, verdict, err, words)
	}
	env := score.Env{Scope: eval.Scope{Header: eval.NewHeader([]string{"q"}, eval.Roles{Query: "q"})}}
	_, _, err := score.Check(t.Context(), parse(t, "{kind: similarity, pass: 80}"), env)
	wantError(t, eval.Verdict{}, err, "embedding model", "no reference column", "between 0 and 1")
}
