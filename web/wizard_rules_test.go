package web_test

import "testing"

func TestWizardRefusesAnotherScaleAndOffersWordRulesInChromium(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	b := s.analyst.Browser()
	b.Open(wizardPath)
	b.Fill("#name", "Words")
	wizardClick(b, `[value="add-scorer  judge"]`)
	b.Choose("#scorers-0-model", "big")
	b.Fill("#scorers-0-scale", "10")
	b.WaitText("#scorers-0", "rewrite the prompt to describe yours")
	b.Press("Save as a template")
	b.Fill("#scorers-0-save_as", "Out of ten")
	wizardAtRest(b)
	b.Press("Save template")
	b.WaitText("#scorers-0-saving", "rewrite the prompt to describe yours")

	wizardClick(b, `[value="add-scorer  rule"]`)
	b.WaitText("#scorers-1", "as whole words")
	wizardClick(b, `[value^="add-rule"]`)
	b.Choose("#scorers-1-rules-1-op", "choice")
	b.WaitText("#scorers-1-rules-1", "finally chooses")
	b.Fill("#scorers-1-rules-1-value", "Paris")
	b.WaitText("#scorers-1-rules-1", "such as B or ACD")
	b.Audit("wizard-rules")

	b.Fill("#scorers-1-rules-1-value", "B")
	b.Fill("#scorers-0-scale", "1")
	b.Press("Try 3 rows")
	b.WaitText("#trial", "the output has the word “30 days”")
	b.WaitText("#trial", "does not settle on a letter")
}
