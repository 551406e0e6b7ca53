package report

import (
	"testing"

	"assay/eval"
)

func TestRulesReadAsWords(t *testing.T) {
	for want, rule := range map[string]eval.Rule{
		"json": {Op: "json"},
		"not contains_any “a”, “b”, weight 2":     {Op: "contains_any", Not: true, Values: []string{"a", "b"}, Weight: new(2.0)},
		"equals “{{reference}}”, match_case true": {Op: "equals", Value: "{{reference}}", MatchCase: true},
	} {
		if got := ruleText(rule).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHalvesRoundAsInASpreadsheet(t *testing.T) {
	for value, want := range map[float64]string{0.475: "0.48", 0.625: "0.63", -0.125: "-0.13", 0.4749: "0.47"} {
		if got := FormatScore(value); got != want {
			t.Errorf("%v reads %s, want %s", value, got, want)
		}
	}
}
