package report

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// settingLines has a choice as a task file spells it in English, and as the wizard does in other languages.
func settingLines(key score.Key, value any) (lines []text.Message) {
	switch value := value.(type) {
	case string:
		return []text.Message{choiceLabel(key, value)}
	case eval.Params:
		return []text.Message{text.Verbatim(paramsText(value))}
	case *float64:
		return []text.Message{text.Verbatim(optionalText(value))}
	case []float64:
		if len(value) == 2 {
			return []text.Message{FormatRange(value[0], value[1])}
		}
	case eval.Categories:
		var entries []string
		for _, category := range value {
			entries = append(entries, category.Name+" = "+FormatValue(category.Value))
		}
		return []text.Message{text.Verbatim(strings.Join(entries, ", "))}
	case []eval.Rule:
		for _, rule := range value {
			lines = append(lines, ruleText(rule))
		}
	default:
		return []text.Message{text.Verbatim(fmt.Sprint(value))}
	}
	return lines
}

func choiceLabel(key score.Key, value string) text.Message {
	if key.Name == "template" {
		return score.TemplateLabel(value)
	}
	for _, option := range key.Choices {
		if option.Value == value {
			return option.Label.Spelled(value)
		}
	}
	return text.Verbatim(value)
}

// ruleText reads like: not contains “sorry”, weight 2. Its options are in the task file's keys, which are never translated.
func ruleText(rule eval.Rule) text.Message {
	line := score.OpLabel(rule)
	if values := append([]string{rule.Value}, rule.Values...); rule.Value != "" || len(values) > 1 {
		line = text.New("%s %s", line, "“"+strings.Join(slices.DeleteFunc(values, func(v string) bool { return v == "" }), "”, “")+"”")
	}
	for key, value := range gjson.Parse(eval.JSONText(rule)).ForEach {
		if !slices.Contains([]string{"op", "not", "value", "values"}, key.Str) {
			line = text.New("%s, %s@@clauses", line, key.Str+" "+value.String())
		}
	}
	return line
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
