package score

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"time"

	"assay/eval"
	"assay/eval/score/numbers"
	"assay/eval/text"
)

func numberRule(r *ruleSpec, scope eval.Scope) (test, error) {
	var problems eval.Problems
	template, err := parseAs(r, scope, expectedNumber)
	problems.Nest("", err)
	if r.Pick = cmp.Or(r.Pick, Picks[0]); !slices.Contains(Picks, r.Pick) {
		problems.Add("pick", "%s", choose(text.New("way to pick the number"), r.Pick, Picks))
	}
	// The tolerance is taken as the decimal that was written, so that 0.3 reaches from 1 to 1.3 exactly.
	tolerance, ok := new(big.Rat).SetString(strconv.FormatFloat(r.Tolerance, 'g', -1, 64))
	if !ok || r.Tolerance < 0 {
		problems.Add("tolerance", "The tolerance must be a number, 0 or more.")
	}
	return func(e *effort, c eval.Case) (result, error) {
		wanted, err := fillAs(e, template, c, expectedNumber)
		if err == nil {
			err = e.parse(c.Output)
		}
		if err != nil {
			return result{}, err
		}
		output := numbers.Read(c.Output)
		return best(wanted, func(want numbers.Number) (result, error) {
			found, finding := pick(e.interrupt(), output, r.Pick, want)
			matched := r.compareNumbers(found, finding, want, tolerance)
			return matched, e.spend(time.Duration(len(wanted)-1) * time.Duration(len(c.Output)) * toParse)
		})
	}, problems.Err()
}

func expectedNumber(value string) (numbers.Number, error) {
	if len(value) <= maxParsed {
		if n, ok := numbers.Read(value).Only(); ok {
			return n, nil
		}
	}
	return numbers.Number{}, fmt.Errorf("The value must hold exactly one number, and %s does not.", quote(value))
}

// pick returns the numbers that count as the output's answer, and a format that says how they were picked.
// It stops early with ctx.
func pick(ctx context.Context, output numbers.Text, how string, want numbers.Number) ([]numbers.Number, string) {
	if how == "answer" {
		if marked := output.Marked(); marked != nil {
			return marked, "the output gives %s as its answer"
		}
	}
	// An expression such as "3, 4" would be found as several numbers.
	if want.Value == nil {
		if whole := output.Whole(); slices.ContainsFunc(whole, func(n numbers.Number) bool { return n.Near(want, nil) }) {
			return whole, "the output is %s"
		}
	}
	if how == "answer" {
		concluded, place := output.Conclusion(ctx)
		return concluded, unmarkedFindings[place]
	}
	var found []numbers.Number
	for n := range output.All() {
		if how != "any" {
			found = found[:0]
		}
		if found = append(found, n); how == "first" || ctx.Err() != nil {
			break
		}
	}
	switch how {
	case "first":
		return found, "the output's first number is %s"
	case "last":
		return found, "the output's last number is %s"
	}
	return found, "the output has %s"
}

var unmarkedFindings = map[numbers.Place]string{
	numbers.FirstLine:   "the output marks no answer, and its first line is %s",
	numbers.Bold:        "the output marks no answer, and its last number in bold is %s",
	numbers.BeforeAside: "the output marks no answer, and its last number outside checks and remarks is %s",
	numbers.End:         "the output marks no answer, and its last number is %s",
}

func (r *ruleSpec) compareNumbers(found []numbers.Number, finding string, want numbers.Number, tolerance *big.Rat) result {
	allowed := tolerance
	if r.Unit == "percent" && want.Value != nil {
		allowed = new(big.Rat).Mul(tolerance, want.Value)
		allowed.Abs(allowed).Quo(allowed, big.NewRat(100, 1))
	}
	var far []string
	asText := want.Value == nil
	for _, n := range found {
		if n.Near(want, allowed) {
			return result{1, fmt.Sprintf(finding+", which matches %s", quote(n.Text), quote(want.Text))}
		}
		far, asText = append(far, n.Text), asText || n.Value == nil && len(found) == 1
	}
	switch {
	case far == nil:
		return result{0, "the output holds no number"}
	case asText:
		return result{0, fmt.Sprintf(finding+", which is not %s; expressions are compared as text", quoteSome(far), quote(want.Text))}
	}
	return result{0, fmt.Sprintf(finding+", too far from %s", quoteSome(far), quote(want.Text))}
}
