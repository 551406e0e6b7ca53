package report

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

func settingLines(value any) (lines []text.Message) {
	switch value := value.(type) {
	case string:
		return []text.Message{text.Verbatim(value)}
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
			lines = append(lines, text.Verbatim(ruleText(rule)))
		}
	default:
		return []text.Message{text.Verbatim(fmt.Sprint(value))}
	}
	return lines
}

// ruleText is in the task file's keys and values, which are never translated. It reads like: not contains “sorry”, weight 2.
func ruleText(rule eval.Rule) string {
	line := rule.Op
	if rule.Not {
		line = "not " + line
	}
	if values := append([]string{rule.Value}, rule.Values...); rule.Value != "" || len(values) > 1 {
		line += " “" + strings.Join(slices.DeleteFunc(values, func(v string) bool { return v == "" }), "”, “") + "”"
	}
	for key, value := range gjson.Parse(eval.JSONText(rule)).ForEach {
		if !slices.Contains([]string{"op", "not", "value", "values"}, key.Str) {
			line += ", " + key.Str + " " + value.String()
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
