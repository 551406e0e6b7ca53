package score_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

func criteriaOf(prompt string) string {
	frozen := &eval.Frozen{Scorers: []eval.Scorer{{Name: "good", Kind: eval.ScorerJudge, Prompt: prompt}}}
	return score.Criteria(frozen, eval.Metric{Name: "good", Scorer: "good"})
}

func TestCriteriaKeepEachScoresMeaningAndDropTheRow(t *testing.T) {
	for _, template := range score.Templates() {
		criteria := criteriaOf(template.Prompt)
		first := "1"
		if template.Categories != nil {
			first = template.Categories[0].Name
		}
		if !template.Pairwise && (!strings.Contains(criteria, "\n"+first+": ") || strings.ContainsAny(criteria, "<{")) {
			t.Errorf("the criteria of %s read:\n%s", template.Name, criteria)
		}
	}
	if own := "Is {{output}} polite?\n1 if so."; criteriaOf(own) != own {
		t.Errorf("a user's prompt became %q", criteriaOf(own))
	}
}
