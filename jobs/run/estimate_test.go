package run

import (
	"testing"

	"assay/eval"
	"assay/eval/call"
)

func TestEstimateChargesEmbeddingCallsToTheEmbeddingModel(t *testing.T) {
	frozen := &eval.Frozen{Rows: 120, Models: map[string]eval.Model{
		"chat": {Limits: eval.Limits{RequestsPerMinute: 60}}, "embed": {},
	}}
	tally := newTally(frozen, 1)
	tally.addCalls([]string{modelEndpoint("chat"), modelEndpoint("embed")}, []call.Exchange{{}, {User: "Why?"}})
	if seconds := tally.estimate().Seconds; seconds != 120 {
		t.Errorf("120 chat calls at 60 a minute take %v seconds", seconds)
	}
}
