package jobs_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
)

func TestSuspendLeavesCostlyScoringForResume(t *testing.T) {
	r := newRig(t, 4)
	arrived, release := make(chan struct{}, 4), make(chan struct{})
	r.answer(func(llmtest.Call) llmtest.Response {
		arrived <- struct{}{}
		<-release
		return llmtest.Response{Text: strings.Repeat("ab", 5000)}
	})
	id := r.start(4, outputsOnly+`
scorers:
  - {name: cheap, kind: rule, rules: [{op: starts_with, value: ab}]}
  - {name: costly, kind: rule, rules: [{op: edit_similarity, value: `+strings.Repeat("ax", 5000)+`}]}
`)
	for range 4 {
		<-arrived
	}
	r.ok(r.s.Suspend(t.Context(), r.w, id))
	close(release)
	r.end(id, eval.Suspended, 0)
	for _, line := range r.lines(id) {
		result := line.Results[0]
		if result.Output == nil || !result.Verdicts["cheap"].Settled() || result.Verdicts["costly"].Settled() || result.Done {
			t.Errorf("after Suspend, row %d has the verdicts %+v", line.Row.Number, result.Verdicts)
		}
	}

	r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)
	if m := r.summary(id).Variants[0].Metrics["costly"]; m.Scored != 4 || *m.Mean != 0.5 {
		t.Errorf("after Resume, %d rows have a mean of %v", m.Scored, *m.Mean)
	}
	r.wantCalls(4, 0)
}
