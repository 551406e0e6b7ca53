package score

import (
	"fmt"
	"unicode/utf8"

	"assay/eval"
)

// maxGraded bounds the texts of a graded rule, whose work grows with the product of their lengths.
const maxGraded = 200_000

// gradedRule scores how alike the output and the value are. The value defaults to the reference.
func gradedRule(measure func(output, reference string) float64) builder {
	return func(r *ruleSpec, scope eval.Scope) (test, error) {
		if r.Value == "" && scope.Header.Roles.Reference != "" {
			r.Value = "{{" + eval.VarReference + "}}"
		}
		var problems eval.Problems
		template, err := r.parseText("value", r.Value, scope)
		problems.Nest("", err)
		if r.Threshold != nil && !(*r.Threshold >= 0 && *r.Threshold <= 1) {
			problems.Add("threshold", "The threshold must be from 0 to 1, as the score is: write 0.4 for 40%%.")
		}
		return func(c eval.Case) (float64, string, error) {
			value, err := fill(template, c)
			if err != nil {
				return 0, "", err
			}
			output, reference := r.normalize(c.Output), r.normalize(value)
			if longest := max(utf8.RuneCountInString(output), utf8.RuneCountInString(reference)); longest > maxGraded {
				return 0, "", fmt.Errorf("It compares texts of up to %d characters; one here has %d.", maxGraded, longest)
			}
			switch alike := measure(output, reference); {
			case r.Threshold == nil:
				return alike, "compared with " + quote(value), nil
			case alike+slack < *r.Threshold:
				return 0, fmt.Sprintf("%.4g is below the threshold of %s", alike, decimal(*r.Threshold)), nil
			default:
				return 1, fmt.Sprintf("%.4g reaches the threshold of %s", alike, decimal(*r.Threshold)), nil
			}
		}, problems.Err()
	}
}
