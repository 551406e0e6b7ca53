package score

import (
	"slices"

	"assay/eval"
	"assay/eval/score/choices"
	"assay/eval/text"
)

func choiceRule(r *ruleSpec, scope eval.Scope) (test, error) {
	template, err := parseAs(r, scope, expectedChoice)
	return func(e *effort, c eval.Case) (result, error) {
		wanted, err := fillAs(e, template, c, expectedChoice)
		if err == nil {
			err = e.parse(c.Output)
		}
		if err != nil {
			return result{}, err
		}
		switch chosen := choices.Chosen(c.Output); {
		case chosen == "":
			return finding(0, "the output does not settle on a letter"), nil
		case slices.Contains(wanted, chosen):
			return finding(1, "the output chooses %s", quotation(chosen)), nil
		default:
			return finding(0, "the output chooses %s, not %s", quotation(chosen), quotations(wanted)), nil
		}
	}, err
}

func expectedChoice(value string) (string, error) {
	if len(value) <= maxParsed {
		if letters := choices.Chosen(value); letters != "" {
			return letters, nil
		}
	}
	return "", text.Errorf("The value must be the letter or letters of the right options, such as B or ACD, and %s is not.", quote(value))
}
