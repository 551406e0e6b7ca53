package web

import (
	"encoding/json"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/score"
	"assay/views/kit"
	"assay/views/wizard"
)

// scorer reads a scorer of any kind: its card has fields only for the keys that the kind takes.
func (r *specReader) scorer(path string, form wizard.ScorerForm) eval.Scorer {
	scorer := eval.Scorer{
		Name: strings.TrimSpace(form.Name), Kind: form.Kind, Model: form.Model, Prompt: form.Prompt,
		Template: form.Template, Step: r.number(path+".step", form.Step, 0), Pass: r.optional(path+".pass", form.Pass),
		Combine: form.Combine, Code: form.Code, References: form.References,
	}
	var err error
	if scorer.Params, err = parseParams(form.Params); err != nil {
		r.refuse(path+".params", form.Params, err.Error())
	}
	// What the form shows is what runs, so a template never fills a field that has been emptied.
	_, lends := r.Template(form.Template, path == wizard.PairwisePath)
	if lends && strings.TrimSpace(form.Prompt) == "" {
		scorer.Template = ""
	}
	if lends || strings.TrimSpace(form.Lowest+form.Highest) != "" {
		scorer.Scale = []float64{r.number(path+".lowest", form.Lowest, 0), r.number(path+".scale", form.Highest, 1)}
	}
	for i, rule := range form.Rules {
		scorer.Rules = append(scorer.Rules, r.rule(wizard.RulePath(path, i), rule, form.Combine))
	}
	return scorer
}

// rule reads only the keys that the rule's op takes.
func (r *specReader) rule(path string, form wizard.RuleForm, combine string) eval.Rule {
	op, _ := score.FindOp(form.Op)
	text := func(key, value string) string {
		if !op.Takes(key) {
			return ""
		}
		return value
	}
	number := func(key, value string) *float64 { return r.optional(path+"."+key, text(key, value)) }
	rule := eval.Rule{
		Op: form.Op, Not: form.Not, Value: text("value", form.Value), Values: readValues(text("values", form.Values)),
		MatchCase: form.MatchCase && op.Takes("match_case"), IgnoreCase: form.IgnoreCase && op.Takes("ignore_case"),
		MatchSpace: form.MatchSpace && op.Takes("match_space"), MatchUnicode: form.MatchUnicode && op.Takes("match_unicode"),
		Min: number("min", form.Min), Max: number("max", form.Max), Threshold: number("threshold", form.Threshold),
		Tolerance: r.number(path+".tolerance", text("tolerance", form.Tolerance), 0),
		Unit:      form.UnitFor(op), Pick: text("pick", form.Pick), Path: text("path", form.Path),
	}
	if schema := text("schema", form.Schema); strings.TrimSpace(schema) != "" {
		rule.Schema = schema
	}
	if combine == "mean" {
		rule.Weight = r.optional(path+".weight", form.Weight)
	}
	return rule
}

// readValues reads a list with a value on each line, or else a JSON array, whose values can span lines.
func readValues(text string) []string {
	var values []string
	if json.Unmarshal([]byte(text), &values) == nil && len(values) > 0 {
		return values
	}
	values = nil
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) != "" {
			values = append(values, line)
		}
	}
	return values
}

func writeValues(values []string) string {
	if lines := strings.Join(values, "\n"); slices.Equal(readValues(lines), values) {
		return lines
	}
	return kit.JSONValue(values)
}

// scorer writes out what a judge's template lends it, so that its author sees and can change all of it.
func (f formFiller) scorer(path string, scorer eval.Scorer) wizard.ScorerForm {
	if template, ok := f.Template(scorer.Template, path == wizard.PairwisePath); ok {
		_ = score.ApplyTemplate(&scorer, template) // a scale that does not fit gives way to the template's
	}
	form := wizard.ScorerForm{
		SuggestedName: wizard.SuggestedName{Name: scorer.Name}, Kind: scorer.Kind, Model: scorer.Model,
		Params: f.typed(path+".params", kit.ParamsValue(scorer.Params)), Prompt: scorer.Prompt, Template: scorer.Template,
		Step: f.typed(path+".step", kit.NumberValue(scorer.Step)), Pass: f.optional(path+".pass", scorer.Pass),
		Combine: scorer.Combine, Code: scorer.Code, References: scorer.References,
	}
	form.SetScale(scorer.Scale)
	form.Lowest, form.Highest = f.typed(path+".lowest", form.Lowest), f.typed(path+".scale", form.Highest)
	for i, rule := range scorer.Rules {
		form.Rules = append(form.Rules, f.rule(wizard.RulePath(path, i), rule))
	}
	return form
}

func (f formFiller) rule(path string, rule eval.Rule) wizard.RuleForm {
	schema, isText := rule.Schema.(string)
	if !isText && rule.Schema != nil {
		schema = kit.JSONValue(rule.Schema)
	}
	return wizard.RuleForm{
		Op: rule.Op, Not: rule.Not, Value: rule.Value, Values: writeValues(rule.Values),
		MatchCase: rule.MatchCase, IgnoreCase: rule.IgnoreCase, MatchSpace: rule.MatchSpace, MatchUnicode: rule.MatchUnicode,
		Min: f.optional(path+".min", rule.Min), Max: f.optional(path+".max", rule.Max),
		Weight: f.optional(path+".weight", rule.Weight), Threshold: f.optional(path+".threshold", rule.Threshold),
		Tolerance: f.typed(path+".tolerance", kit.NumberValue(rule.Tolerance)),
		Unit:      rule.Unit, Pick: rule.Pick, Path: rule.Path, Schema: schema,
	}
}
