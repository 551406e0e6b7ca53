package score_test

import (
	"context"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

func criteriaOf(ctx context.Context, prompt string) string {
	frozen := &eval.Frozen{Scorers: []eval.Scorer{{Name: "good", Kind: eval.ScorerJudge, Prompt: prompt}}}
	return score.Criteria(ctx, frozen, eval.Metric{Name: "good", Scorer: "good"})
}

func TestCriteriaKeepEachScoresMeaningAndDropTheRow(t *testing.T) {
	for _, template := range score.Templates() {
		criteria := criteriaOf(t.Context(), template.Prompt)
		first := "1"
		if template.Categories != nil {
			first = template.Categories[0].Name
		}
		if !template.Pairwise && (!strings.Contains(criteria, "\n"+first+": ") || strings.ContainsAny(criteria, "<{")) {
			t.Errorf("the criteria of %s read:\n%s", template.Name, criteria)
		}
	}
	if own := "Is {{output}} polite?\n1 if so."; criteriaOf(t.Context(), own) != own {
		t.Errorf("a user's prompt became %q", criteriaOf(t.Context(), own))
	}
}

func TestCriteriaAreTranslatedWhereTheyAreAssaysOwn(t *testing.T) {
	chinese, err := text.FindLanguage("zh")
	if err != nil {
		t.Fatal(err)
	}
	// "Tasks" is a message too, and a browser sends a prompt with CRLF.
	prompt := strings.ReplaceAll("Tasks\n100% mine.\n"+score.Templates()[0].Prompt, "\n", "\r\n")
	criteria := criteriaOf(text.WithLanguage(t.Context(), chinese), prompt)
	if !strings.HasPrefix(criteria, "Tasks\n100% mine.\n判断") || strings.Contains(criteria, "answer") {
		t.Errorf("the criteria read:\n%s", criteria)
	}
}
