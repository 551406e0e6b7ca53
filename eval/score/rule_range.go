package score

import (
	"strings"
	"time"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/score/similarity"
	"assay/eval/text"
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
		return r.within(float64(length)), nil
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
			return result{}, text.Errorf("No latency was measured for this output.")
		}
		return r.within(float64(c.Latency.Round(time.Microsecond)) / float64(unit)), nil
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
func (r *ruleSpec) within(amount float64) result {
	measured := measurement{decimal(amount), r.Unit}
	switch {
	case r.Min != nil && amount < *r.Min:
		return finding(0, "%s, below the min of %s", measured, decimal(*r.Min))
	case r.Max != nil && amount > *r.Max:
		return finding(0, "%s, above the max of %s", measured, decimal(*r.Max))
	}
	return finding(1, "%s, within the limits", measured)
}

// measurement is an output's length or latency.
type measurement struct{ amount, unit string }

// Words says what was measured.
func (m measurement) Words() text.Message {
	switch m.unit {
	case "characters":
		return text.New("the length is %s characters", m.amount)
	case "words":
		return text.New("the length is %s words", m.amount)
	case "seconds":
		return text.New("the latency is %s seconds", m.amount)
	}
	return text.New("the latency is %s ms", m.amount)
}
