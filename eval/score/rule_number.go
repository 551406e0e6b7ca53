package score

import (
	"cmp"
	"context"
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
			found, picked := pick(e.interrupt(), output, r.Pick, want)
			matched := r.compareNumbers(found, picked, want, tolerance)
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
	return numbers.Number{}, text.Errorf("The value must hold exactly one number, and %s does not.", quote(value))
}

// picking says how some numbers were picked. Only the words of its result count.
type picking func(found quotations) result

// pick returns the numbers that count as the output's answer, and how they were picked.
// It stops early with ctx.
func pick(ctx context.Context, output numbers.Text, how string, want numbers.Number) ([]numbers.Number, picking) {
	if how == "answer" {
		if marked := output.Marked(); marked != nil {
			return marked, func(n quotations) result { return finding(0, "the output gives %s as its answer", n) }
		}
	}
	// An expression such as "3, 4" would be found as several numbers.
	if want.Value == nil {
		if whole := output.Whole(); slices.ContainsFunc(whole, func(n numbers.Number) bool { return n.Near(want, nil) }) {
			return whole, func(n quotations) result { return finding(0, "the output is %s", n) }
		}
	}
	if how == "answer" {
		concluded, place := output.Conclusion(ctx)
		return concluded, unmarked(place)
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
		return found, func(n quotations) result { return finding(0, "the output's first number is %s", n) }
	case "last":
		return found, func(n quotations) result { return finding(0, "the output's last number is %s", n) }
	}
	return found, func(n quotations) result { return finding(0, "the output has %s", n) }
}

func unmarked(place numbers.Place) picking {
	return func(n quotations) result {
		switch place {
		case numbers.FirstLine:
			return finding(0, "the output marks no answer, and its first line is %s", n)
		case numbers.Bold:
			return finding(0, "the output marks no answer, and its last number in bold is %s", n)
		case numbers.BeforeAside:
			return finding(0, "the output marks no answer, and its last number outside checks and remarks is %s", n)
		}
		return finding(0, "the output marks no answer, and its last number is %s", n)
	}
}

func (r *ruleSpec) compareNumbers(found []numbers.Number, picked picking, want numbers.Number, tolerance *big.Rat) result {
	allowed := tolerance
	if r.Unit == "percent" && want.Value != nil {
		allowed = new(big.Rat).Mul(tolerance, want.Value)
		allowed.Abs(allowed).Quo(allowed, big.NewRat(100, 1))
	}
	var far []string
	asText := want.Value == nil
	for _, n := range found {
		if n.Near(want, allowed) {
			return finding(1, "%s, which matches %s", picked(quotations{n.Text}), quotation(want.Text))
		}
		far, asText = append(far, n.Text), asText || n.Value == nil && len(found) == 1
	}
	switch {
	case far == nil:
		return finding(0, "the output holds no number")
	case asText:
		return finding(0, "%s, which is not %s; expressions are compared as text", picked(far), quotation(want.Text))
	}
	return finding(0, "%s, too far from %s", picked(far), quotation(want.Text))
}
