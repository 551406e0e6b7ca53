package jobs_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
)

// The replies are more than the memory holds at once, and their rows then need the same model as a judge.
func TestLargeRepliesAreEachPaidForOnceAndStoredWhole(t *testing.T) {
	const rows = 12
	r := newRig(t, 6)
	padding := strings.Repeat("x", 4<<20)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if !call.Stream {
			return llmtest.Response{Text: `{"reason": "It agrees.", "score": 1}`}
		}
		return llmtest.Response{Text: padding + call.User, Chunks: 50}
	})
	id := r.start(rows, outputsOnly+`scorers: [{name: correct, kind: judge, model: bot, prompt: "Is {{output}} right?"}]`)
	r.end(id, eval.Succeeded, 0)
	r.wantCalls(2*rows, 0)
	for i, line := range r.lines(id) {
		if line.Results[0].Output.Text != fmt.Sprintf("%sQuestion %d.", padding, i) {
			t.Errorf("the output of row %d is not whole", i)
		}
	}
}

func TestATrialScoresALongOutputWholeAndKeepsItsStart(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: strings.Repeat("x", 1<<20) + " end"}
	})
	sub := r.submission(2, outputsOnly+`scorers: [{name: ends, kind: rule, rules: [{op: contains, value: end}]}]`)
	for _, line := range must(r.s.Runner.Try(t.Context(), r.w, sub, must(r.s.Runner.Freeze(t.Context(), r.w, sub)), 2)).Lines {
		result := line.Results[0]
		if score := result.Verdicts["ends"].Scores[0].Value; score != 1 || len(result.Output.Text) > 1<<19 {
			t.Errorf("scored %v, and kept %d bytes", score, len(result.Output.Text))
		}
	}
}
