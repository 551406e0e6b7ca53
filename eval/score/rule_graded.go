package score

import (
	"context"
	"time"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/text"
)

// maxGraded bounds the texts of a graded rule, whose work grows with the product of their lengths.
const maxGraded = 200_000

// measure says how alike two texts are, from 0 to 1.
type measure func(ctx context.Context, output, reference string) (float64, error)

// atOnce adapts a measure that is too quick to need stopping.
func atOnce(alike func(output, reference string) float64) measure {
	return func(_ context.Context, output, reference string) (float64, error) {
		return alike(output, reference), nil
	}
}

// linear and quadratic estimate the work of a measure from the lengths of its texts.
func linear(a, b int) time.Duration { return time.Duration(a+b) * toParse }

func quadratic(a, b int) time.Duration {
	const cellsPerNanosecond = 20
	return time.Duration(a+b)*toDecode + time.Duration(a)*time.Duration(b)/cellsPerNanosecond
}

// gradedRule scores how alike the output and the value are. The value defaults to the reference.
func gradedRule(alike measure, work func(a, b int) time.Duration) builder {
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
		return func(e *effort, c eval.Case) (result, error) {
			values, err := fill(template, c)
			if err != nil {
				return result{}, err
			}
			closest, err := best(values, func(value string) (result, error) {
				if err := e.spend(work(len(c.Output), len(value))); err != nil {
					return result{}, err
				}
				return r.grade(e.interrupt(), alike, c.Output, value)
			})
			return r.againstThreshold(closest), err
		}, problems.Err()
	}
}

func (r *ruleSpec) grade(ctx context.Context, alike measure, output, value string) (result, error) {
	output, reference := r.normalize(output), r.normalize(value)
	if longest := max(utf8.RuneCountInString(output), utf8.RuneCountInString(reference)); longest > maxGraded {
		return result{}, text.Errorf("It compares texts of up to %d characters; one here has %d.", maxGraded, longest)
	}
	likeness, err := alike(ctx, output, reference)
	return finding(likeness, "compared with %s", quotation(value)), err
}

func (r *ruleSpec) againstThreshold(graded result) result {
	switch {
	case r.Threshold == nil:
		return graded
	case graded.value+eval.ScoreNoise < *r.Threshold:
		return finding(0, "%.4g is below the threshold of %s", graded.value, decimal(*r.Threshold))
	}
	return finding(1, "%.4g reaches the threshold of %s", graded.value, decimal(*r.Threshold))
}
