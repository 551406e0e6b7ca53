package jobs_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
)

func TestCallsWithoutCountsReachTheCapByTheirEstimate(t *testing.T) {
	// Each call writes about 1,000 tokens before it ends or breaks off.
	text := strings.Repeat("word", 1000)
	for name, c := range map[string]struct {
		limit    string
		response llmtest.Response
	}{
		"tokens":             {"cap: {tokens: 5000}", llmtest.Response{Text: text, NoUsage: true}},
		"cost":               {"cap: {cost: 0.01}", llmtest.Response{Text: text, NoUsage: true}},
		"one row's attempts": {"cap: {tokens: 5000}", llmtest.Response{Text: text + text, Cut: true}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1)
			r.answer(func(llmtest.Call) llmtest.Response { return c.response })
			rows := 30
			if c.response.Cut {
				rows = 1
			}
			id := r.start(rows, outputsOnly+c.limit)
			task := r.end(id, eval.Suspended, 0)
			r.wantCalls(5, 0)
			if !strings.Contains(task.Cause.String(), "an estimate") || task.Usage.TokensText().String() != "unknown" || task.Usage.Cost != 0 {
				t.Errorf("the cause is %q, and the usage %+v", task.Cause.String(), task.Usage)
			}
			if err := r.s.Resume(t.Context(), r.w, id, nil); !isConflict(err) {
				t.Errorf("resuming past the cap gave %v", err)
			}
		})
	}
}
