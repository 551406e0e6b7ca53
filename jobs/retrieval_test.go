package jobs_test

import (
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
)

func TestRetrievalTellsApartDocumentsOfOneName(t *testing.T) {
	r := newRig(t, 2)
	sub := r.submission(0, `
app: {model: bot, system: "{{passages}}", knowledge: {path: docs, top_k: 1}}
scorers: [{kind: retrieval}]`)
	sub.Spec.App.Knowledge.Version = must(r.w.PinDocuments(t.Context(), []knowledge.Document{
		{Name: "index.md", Text: "Welcome."}, {Name: "billing/index.md", Text: "Invoices."}, {Name: "billing/refunds.md", Text: "Refunds."},
	}))
	r.s.Runner.UseEnvironment(func(string) (string, bool) { return "", false })
	sub.Spec.Sets = []string{r.importText("sources.csv", `query,source
Welcome,billing/index.md
Invoices,index.md
Invoices?,billing/index
Refunds,refunds
Refunds?,docs/billing/refunds.md
`).Name}
	task := r.end(must(r.s.Start(t.Context(), r.w, sub)), eval.Succeeded, 0)
	for i, line := range r.lines(task.ID) {
		if got, want := line.Results[0].Verdicts["retrieval"].Scores[0].Value, []float64{0, 0, 1, 1, 1}[i]; got != want {
			t.Errorf("%q: the hit rate is %v, want %v", line.Row.Cells, got, want)
		}
	}
}
