package draft

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// earlierCategory matches the value of a category that another follows on the same line, as in "right: 1, wrong".
var earlierCategory = regexp.MustCompile(`[:：=]\s*-?[\d.]+[\s,;，；、]`)

// readCategories reads lines such as "partly: 0.5".
func readCategories(typed string) (categories eval.Categories, err error) {
	for line := range strings.Lines(typed) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		colon := strings.LastIndexAny(line, ":：=")
		value, err := strconv.ParseFloat(strings.TrimLeft(line[max(colon, 0):], ":：= \t"), 64)
		if colon < 0 || err != nil || math.IsNaN(value) || math.IsInf(value, 0) || earlierCategory.MatchString(line[:colon]) {
			return nil, text.Errorf("Write each category on a line of its own, with a number, such as “partly: 0.5”, not “%s”.",
				eval.Shorten(line, 60))
		}
		categories = append(categories, eval.Category{Name: strings.TrimSpace(line[:colon]), Value: value})
	}
	return categories, nil
}

// CategoriesValue writes categories as their field holds them.
func CategoriesValue(categories eval.Categories) string {
	lines := make([]string, len(categories))
	for i, category := range categories {
		lines[i] = category.Name + ": " + OptionalValue(&category.Value)
	}
	return strings.Join(lines, "\n")
}

// HasScale reports whether a judge scores on a scale, which it does until it is given categories or a checklist.
func (s ScorerForm) HasScale() bool {
	return strings.TrimSpace(s.Text["categories"]+s.Text["checklist"]) == ""
}

// prepareChecklists takes the template off a judge that has been given a checklist, since it asks for a score on a
// scale. A prompt that its author has changed stays.
func (d *Draft) prepareChecklists() {
	for i := range d.Form.Scorers {
		scorer := &d.Form.Scorers[i]
		template, ok := d.Template(scorer.Text["template"], false)
		if ok && template.Scale != nil && template.Prompt == scorer.Text["prompt"] && strings.TrimSpace(scorer.Text["checklist"]) != "" {
			scorer.use(eval.JudgeTemplate{Checklist: eval.Checklist(scorer.Text["checklist"])})
			scorer.Suggest(freeScorerName(&d.Form, "checklist"))
		}
	}
}
