package report

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/score"
)

// Section describes one part of a task's frozen spec: its sets, a variant, a scorer or a model.
type Section struct {
	Title    string    `json:"title"`
	Settings []Setting `json:"settings"`
}

// Setting is one line of a Section. Its value may run to several lines, as a prompt does.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// section pairs up names and values, leaving out the empty values.
func section(title string, pairs ...string) Section {
	s := Section{Title: title}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			s.Settings = append(s.Settings, Setting{pair[0], pair[1]})
		}
	}
	return s
}

func configuration(f *eval.Frozen) []Section {
	sections := []Section{setsSection(f)}
	for _, variant := range f.Variants {
		sections = append(sections, variantSection(variant))
	}
	for _, scorer := range f.Scorers {
		sections = append(sections, scorerSection(scorer))
	}
	if j := f.Judge; j != nil {
		sections = append(sections, section("Pairwise judge",
			"Model", j.Model, "Parameters", paramsText(j.Params), "Template", j.Template, "Prompt", j.Prompt))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Models)) {
		m := f.Models[name]
		sections = append(sections, section("Model "+name,
			"Model name", m.Model, "Base URL", publicURL(m.BaseURL), "Parameters", paramsText(m.Parameters()),
			"Query prefix", m.QueryPrefix, "Passage prefix", m.PassagePrefix,
			"Price of 1M input tokens", optionalText(m.InputPrice),
			"Price of 1M cached input tokens", optionalText(m.CachedInputPrice),
			"Price of 1M output tokens", optionalText(m.OutputPrice)))
	}
	return sections
}

func setsSection(f *eval.Frozen) Section {
	var pairs []string
	for _, set := range f.Sets {
		pairs = append(pairs, "Set", fmt.Sprintf("%s (%s)", set.File, eval.Plural(set.Rows, "row")))
	}
	if f.Rows < f.SetRows() {
		pairs = append(pairs, "Sample", fmt.Sprintf("%s at random, seed %d", eval.Plural(f.Rows, "row"), f.Seed))
	}
	pairs = append(pairs, "Query column", f.Roles.Query, "Reference column", f.Roles.Reference,
		"References that are lists", listMeanings[f.ReferenceList])
	for _, key := range slices.Sorted(maps.Keys(f.Labels)) {
		pairs = append(pairs, "Labels for "+key, f.Labels[key])
	}
	return section("Sets", pairs...)
}

// variantSection names an application's headers without their values, in case one holds a credential.
func variantSection(variant eval.Variant) Section {
	a := variant.App
	pairs := []string{
		"Application", a.Name, "Kind", string(a.Kind), "Model", a.Model, "Parameters", paramsText(a.Params),
		"System prompt", a.System, "Prompt", a.Prompt, "Output column", a.Column, "Passages column", a.PassagesColumn,
		"Preset", a.Preset, "Method", a.Method, "URL", publicURL(a.URL),
		"Headers", strings.Join(slices.Sorted(maps.Keys(a.Headers)), ", "), "Body", a.Body,
		"Answer path", a.AnswerPath, "Passages path", a.PassagesPath,
		"Stream events", a.Events, "Answer events", a.AnswerEvents,
	}
	if k := a.Knowledge; k != nil {
		pairs = append(pairs, "Knowledge base", k.Name+k.Path, "Passages retrieved", eval.FormatCount(k.TopK),
			"Embedding model", k.EmbeddingModel)
	}
	return section("Variant "+variant.Name, pairs...)
}

// scorerSection lists a scorer's keys by their type, which puts the long values last.
func scorerSection(s eval.Scorer) Section {
	pairs, keys := []string{"Kind", string(s.Kind)}, slices.Clone(score.KindOf(s.Kind).Keys)
	slices.SortStableFunc(keys, func(a, b score.Key) int { return cmp.Compare(a.Type, b.Type) })
	for _, key := range keys {
		if !key.Setting.IsZero() {
			for _, line := range settingLines(key.In(s)) {
				pairs = append(pairs, key.Setting.String(), line)
			}
		}
	}
	return section("Scorer "+s.Name, pairs...)
}

func settingLines(value any) (lines []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case eval.Params:
		return []string{paramsText(value)}
	case *float64:
		return []string{optionalText(value)}
	case []float64:
		if len(value) == 2 {
			return []string{formatBounds(&value[0], &value[1], FormatValue)}
		}
	case []eval.Rule:
		for _, rule := range value {
			lines = append(lines, ruleText(rule))
		}
	default:
		return []string{fmt.Sprint(value)}
	}
	return lines
}

// ruleText reads like: not contains “sorry”, weight 2.
func ruleText(rule eval.Rule) string {
	text := rule.Op
	if rule.Not {
		text = "not " + text
	}
	if values := append([]string{rule.Value}, rule.Values...); rule.Value != "" || len(values) > 1 {
		text += " “" + strings.Join(slices.DeleteFunc(values, func(v string) bool { return v == "" }), "”, “") + "”"
	}
	for key, value := range gjson.Parse(eval.JSONText(rule)).ForEach {
		if !slices.Contains([]string{"op", "not", "value", "values"}, key.Str) {
			text += ", " + key.Str + " " + value.String()
		}
	}
	return text
}

// publicURL drops the parts of an address in which services take credentials.
func publicURL(address string) string {
	address, _, _ = strings.Cut(address, "?")
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.User == nil {
		return address
	}
	u.User = nil
	return u.String()
}

func paramsText(params eval.Params) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(params)) {
		parts = append(parts, key+" "+eval.JSONText(params[key]))
	}
	return strings.Join(parts, ", ")
}

func optionalText(value *float64) string {
	if value == nil {
		return ""
	}
	return eval.JSONText(*value)
}

var listMeanings = map[eval.ReferenceList]string{
	eval.ReferenceAny:   "Any one item is a right answer",
	eval.ReferenceWhole: "The whole list is one answer",
}
