package score

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/score/numbers"
)

func numberRule(r *ruleSpec, scope eval.Scope) (test, error) {
	var problems eval.Problems
	template, err := r.parseText("value", r.Value, scope)
	problems.Nest("", err)
	if err == nil && template.Constant() {
		_, err := expectedNumber(r.Value)
		problems.Nest("value", err)
	}
	if r.Pick = cmp.Or(r.Pick, Picks[0]); !slices.Contains(Picks, r.Pick) {
		problems.Add("pick", "%s", choose("way to pick the number", r.Pick, Picks))
	}
	// The tolerance is taken as the decimal that was written, so that 0.3 reaches from 1 to 1.3 exactly.
	tolerance, ok := new(big.Rat).SetString(strconv.FormatFloat(r.Tolerance, 'g', -1, 64))
	if !ok || r.Tolerance < 0 {
		problems.Add("tolerance", "The tolerance must be a number, 0 or more.")
	}
	return func(c eval.Case) (float64, string, error) {
		value, err := fill(template, c)
		if err != nil {
			return 0, "", err
		}
		want, err := expectedNumber(value)
		if err != nil {
			return 0, "", err
		}
		allowed := tolerance
		if r.Unit == "percent" {
			allowed = new(big.Rat).Mul(tolerance, want.Value)
			allowed.Abs(allowed).Quo(allowed, big.NewRat(100, 1))
		}
		return r.compareNumbers(pick(numbers.Find(c.Output), r.Pick), want, allowed)
	}, problems.Err()
}

func expectedNumber(value string) (numbers.Number, error) {
	found := pick(numbers.Find(value), "answer")
	if len(found) == 0 || slices.ContainsFunc(found, func(n numbers.Number) bool { return !n.Near(found[0], new(big.Rat)) }) {
		return numbers.Number{}, fmt.Errorf("The value must hold exactly one number, and %s does not.", quote(value))
	}
	return found[0], nil
}

// pick returns the numbers that may be the output's answer.
func pick(found []numbers.Number, how string) []numbers.Number {
	switch {
	case len(found) == 0 || how == "any":
		return found
	case how == "first":
		return found[:1]
	case how == "last":
		return found[len(found)-1:]
	}
	for i, n := range slices.Backward(found) {
		if n.Answer {
			return found[i : i+1]
		}
	}
	return found
}

// compareNumbers gives no score where different numbers could each be the answer, even if none of them matches:
// scoring the wrong ones among such outputs, and not the right ones, would drag the mean down.
func (r *ruleSpec) compareNumbers(found []numbers.Number, want numbers.Number, allowed *big.Rat) (float64, string, error) {
	var near, far []string
	for _, n := range found {
		if n.Near(want, allowed) {
			near = append(near, n.Text)
		} else {
			far = append(far, n.Text)
		}
	}
	differs := func(n numbers.Number) bool { return !n.Near(found[0], allowed) }
	switch {
	case len(found) == 0:
		return 0, "the output holds no number", nil
	case r.Pick != "any" && (slices.ContainsFunc(found, differs) || near != nil && far != nil):
		return 0, "", fmt.Errorf("The output has %s, and does not say which is its answer. "+
			"Set the rule's pick to first, last or any.", quoteSome(append(near, far...)))
	case near == nil:
		return 0, fmt.Sprintf("the output has %s, too far from %s", quoteSome(far), want.Text), nil
	}
	return 1, fmt.Sprintf("the output has %s, which matches %s", quote(near[0]), want.Text), nil
}
