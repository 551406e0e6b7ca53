package jobs_test

import (
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
)

func TestRescoreCallsNoEmbeddingModel(t *testing.T) {
	r := newRig(t, 2)
	must(r.w.SaveModel(t.Context(), r.provider.Model("embedder"), nil))
	version := must(r.w.PinDocuments(t.Context(), []knowledge.Document{{Name: "a.md", Text: "Each question has its answer."}}))
	sub := r.submission(3, `app: {model: bot, system: "{{passages}}", knowledge: {path: docs, embedding_model: embedder}}`)
	sub.Spec.App.Knowledge.Version = version
	r.s.Runner.UseEnvironment(func(string) (string, bool) { return "", false })
	source := r.end(must(r.s.Start(t.Context(), r.w, sub)), eval.Succeeded, 0).ID
	embedded := r.callsTo("embedder")

	again := r.submission(0, judged)
	again.SourceID = source
	must(r.s.Runner.Try(t.Context(), r.w, again, must(r.s.Runner.Freeze(t.Context(), r.w, again)), 1))
	r.end(must(r.s.Start(t.Context(), r.w, again)), eval.Succeeded, 0)
	if more := r.callsTo("embedder") - embedded; embedded == 0 || more != 0 {
		t.Errorf("the task made %d embedding calls, and its re-score %d", embedded, more)
	}
}
