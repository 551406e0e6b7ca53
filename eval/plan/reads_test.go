package plan

import (
	"fmt"
	"testing"

	"assay/eval"
)

func TestTaskReadsOnlyWhatItsPartsUse(t *testing.T) {
	prompt := eval.App{Kind: eval.AppPrompt, Model: "m", Prompt: "{{ Topic }} {{query}}", Knowledge: &eval.Knowledge{}, System: "{{passages}}"}
	recorded := eval.App{Kind: eval.AppRecorded, Column: "old"}
	for want, c := range map[string]struct {
		app    eval.App
		scorer eval.Scorer
	}{
		"{[q topic] []}":     {prompt, eval.Scorer{Kind: eval.ScorerJudge, Prompt: "{{output}} {{passages}} {{!id}}"}},
		"{[q ref topic] []}": {prompt, eval.Scorer{Kind: eval.ScorerRAG}},
		"{[q] [old]}":        {recorded, eval.Scorer{Kind: eval.ScorerRAG, References: eval.ReferencesIgnore}},
		"{[q ref topic] [old]}": {recorded, eval.Scorer{
			Kind: eval.ScorerRule, Rules: []eval.Rule{{Value: "{{reference}}"}, {Values: []string{"{{topic}}"}}},
		}},
		"{[id q ref topic] [old docs]}": {recorded, eval.Scorer{Kind: eval.ScorerPython}},
		"{[id] [docs]}": {
			eval.App{Kind: eval.AppHTTP, HTTP: eval.HTTP{URL: "http://localhost/{{id}}?c={{fresh_id}}&p={{passages}}", Method: "GET"}},
			eval.Scorer{Kind: eval.ScorerRule},
		},
	} {
		f := &eval.Frozen{
			Columns: []string{"id", "q", "ref", "topic", "old", "docs"}, Roles: eval.Roles{Query: "q", Reference: "ref", Passages: "docs"},
			Variants: []eval.Variant{{App: c.app}}, Scorers: []eval.Scorer{c.scorer},
		}
		if got := fmt.Sprint(TaskReads(f)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
