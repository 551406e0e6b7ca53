package main

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
	"assay/jobs"
	"assay/web/api"
)

func TestProgressLineSaysWhatHoldsTheTaskUp(t *testing.T) {
	state := jobs.State{
		Task:  eval.Task{Name: "refunds", Progress: eval.Progress{Done: 3, Total: 9}},
		Waits: []call.Wait{{Reason: call.WaitRateLimit, Message: text.Public{Message: text.New("The model is over its rate limit.")}}},
	}
	for place, state := range map[string]jobs.State{"here": state, "on a server": api.NewTask(state, true).State()} {
		var out strings.Builder
		startMeter(t.Context(), &out, func() (jobs.State, error) { return state, nil }).stop()
		if out.String() != "refunds: 3/9. The model is over its rate limit.\n" {
			t.Errorf("%s: %q", place, out.String())
		}
	}
}
