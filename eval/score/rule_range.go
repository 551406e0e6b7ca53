package score

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/score/similarity"
)

func lengthRule(r *ruleSpec, _ eval.Scope) (test, error) {
	return func(e *effort, c eval.Case) (result, error) {
		if err := e.read(toNormalize, c.Output); err != nil {
			return result{}, err
		}
		length := utf8.RuneCountInString(strings.TrimSpace(c.Output))
		if r.Unit == "words" {
			length = similarity.CountWords(c.Output)
		}
		return r.within("the length", float64(length)), nil
	}, r.checkLimits()
}

func latencyRule(r *ruleSpec, scope eval.Scope) (test, error) {
	if !scope.Latency {
		return nil, eval.Invalid("op", "Recorded outputs have no latency. Remove this rule, or test a live application.")
	}
	unit := time.Millisecond
	if r.Unit == "seconds" {
		unit = time.Second
	}
	return func(_ *effort, c eval.Case) (result, error) {
		if c.Latency <= 0 {
			return result{}, errors.New("No latency was measured for this output.")
		}
		return r.within("the latency", float64(c.Latency.Round(time.Microsecond))/float64(unit)), nil
	}, r.checkLimits()
}

func (r *ruleSpec) checkLimits() error {
	invalid := func(limit *float64) bool { return limit != nil && (!finite(*limit) || *limit < 0) }
	switch {
	case r.Min == nil && r.Max == nil:
		return eval.Invalid("max", "Give a max, a min or both.")
	case invalid(r.Min):
		return eval.Invalid("min", "A limit must be a number, 0 or more.")
	case invalid(r.Max):
		return eval.Invalid("max", "A limit must be a number, 0 or more.")
	case r.Min != nil && r.Max != nil && *r.Min > *r.Max:
		return eval.Invalid("min", "The min is above the max, so nothing could pass.")
	}
	return nil
}

// within tests an amount against the rule's limits, which themselves pass.
func (r *ruleSpec) within(what string, amount float64) result {
	finding := fmt.Sprintf("%s is %s %s, ", what, decimal(amount), r.Unit)
	switch {
	case r.Min != nil && amount < *r.Min:
		return result{0, finding + "below the min of " + decimal(*r.Min)}
	case r.Max != nil && amount > *r.Max:
		return result{0, finding + "above the max of " + decimal(*r.Max)}
	}
	return result{1, finding + "within the limits"}
}
