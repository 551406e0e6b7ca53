package draft

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// scorer reads a scorer of any kind: its card has fields only for the keys that the kind takes.
func (r *specReader) scorer(path string, form ScorerForm) eval.Scorer {
	scorer, text := eval.Scorer{Name: strings.TrimSpace(form.Name), Kind: form.Kind}, form.Text
	for key, field := range score.Fields(&scorer) {
		r.field(path+"."+key, text[key], field)
	}
	// What the form shows is what runs, so a template never fills a field that has been emptied.
	_, lends := r.Template(scorer.Template, path == PairwisePath)
	if lends && strings.TrimSpace(scorer.Prompt) == "" {
		scorer.Template = ""
	}
	if !form.HasScale() {
		scorer.Step = 0
	} else if lends || strings.TrimSpace(text[lowestKey]+text["scale"]) != "" {
		scorer.Scale = []float64{r.number(path+"."+lowestKey, text[lowestKey], 0), r.number(path+".scale", text["scale"], 1)}
	}
	for i, rule := range form.Rules {
		scorer.Rules = append(scorer.Rules, r.rule(RulePath(path, i), rule, scorer.Combine))
	}
	return scorer
}

// rule reads only the keys that the rule's op takes.
func (r *specReader) rule(path string, form RuleForm, combine string) eval.Rule {
	op, _ := score.FindOp(form.Op)
	rule := eval.Rule{Op: form.Op}
	for key, field := range score.Fields(&rule) {
		if op.Takes(key) || key == "not" || key == "weight" && combine == "mean" {
			r.field(path+"."+key, form.Text[key], field)
		}
	}
	rule.Unit = form.UnitFor(op)
	return rule
}

// UnitFor returns the rule's unit, unless that was chosen for another op.
func (r RuleForm) UnitFor(op score.Op) string {
	if unit := r.Text["unit"]; slices.Contains(op.Units, unit) {
		return unit
	}
	return ""
}

// scorer writes out what a judge's template lends it, so that its author sees and can change all of it.
func (f formFiller) scorer(path string, scorer eval.Scorer) ScorerForm {
	if template, ok := f.Template(scorer.Template, path == PairwisePath); ok {
		_ = score.ApplyTemplate(&scorer, template) // a scale that does not fit gives way to the template's
	}
	form := ScorerForm{SuggestedName: SuggestedName{Name: scorer.Name}, Kind: scorer.Kind, Text: textOf(&scorer)}
	form.Text.setScale(scorer.Scale)
	f.restoreUnread(path, form.Text)
	for i, rule := range scorer.Rules {
		text := textOf(&rule)
		f.restoreUnread(RulePath(path, i), text)
		form.Rules = append(form.Rules, RuleForm{Op: rule.Op, Text: text})
	}
	return form
}

func (f formFiller) restoreUnread(path string, text Text) {
	for key, value := range text {
		text[key] = f.typed(path+"."+key, value)
	}
}

// use fills a judge from a template.
func (s *ScorerForm) use(t eval.JudgeTemplate) {
	maps.Copy(s.Text, Text{"template": t.Name, "prompt": t.Prompt, "step": NumberValue(t.Step), "pass": OptionalValue(t.Pass)})
	s.Text["categories"], s.Text["checklist"] = CategoriesValue(t.Categories), string(t.Checklist)
	s.Text.setScale(t.Scale)
}

// AsTemplate returns the judge at a path as a template to save. Its variables are checked where it is used, against a set.
func (d *Draft) AsTemplate(ctx context.Context, path string, judge ScorerForm) (eval.JudgeTemplate, error) {
	read, name := &specReader{Draft: d}, strings.TrimSpace(judge.SaveAs)
	scorer := read.scorer(path, judge)
	template := eval.JudgeTemplate{
		Name: name, Title: text.Verbatim(name), Prompt: scorer.Prompt, Pairwise: path == PairwisePath,
	}
	if !template.Pairwise {
		template.Scale, template.Step, template.Pass = scorer.Scale, scorer.Step, scorer.Pass
		template.Categories, template.Checklist = scorer.Categories, scorer.Checklist
		if template.Scale == nil && judge.HasScale() {
			template.Scale = []float64{0, 1}
		}
	}
	switch reserved := score.CheckTemplateName(ctx, "", name); {
	case len(read.Unread) > 0:
		return template, eval.Problems{read.Unread[0].Problem}
	case strings.TrimSpace(template.Prompt) == "" && template.Checklist == "":
		return template, eval.Invalid("", "Write the prompt first.")
	case reserved != nil:
		return template, reserved
	case !template.Pairwise:
		from, _ := d.Template(judge.Text["template"], false)
		return template, cmp.Or(score.CheckVerdictKeys(scorer), score.CheckDescribedScale(scorer, &from))
	}
	return template, nil
}
