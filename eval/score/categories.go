package score

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/text"
)

const (
	maxCategories     = 20
	maxCategoryLength = 50
)

var categoriesKey = Key{
	Name: "categories", Type: Categories, Label: text.New("Categories"), Setting: text.New("Categories"),
	Placeholder: text.New("right: 1\npartly: 0.5\nwrong: 0"),
	Hint:        text.New("One to a line, with the score that it counts as. Say in the prompt what each one means."),
}

// checkCategories returns the metric of a judge that has categories.
func checkCategories(spec eval.Scorer) ([]eval.Metric, error) {
	if n := len(spec.Categories); n < 2 || n > maxCategories {
		return nil, eval.Invalid("categories", "A judge takes from 2 to %d categories; this one has %d.", maxCategories, n)
	}
	var problems eval.Problems
	for i, c := range spec.Categories {
		switch earlier := spec.Categories[:i].Index(c.Name); {
		case eval.Fold(c.Name) == "" || c.Name != strings.TrimSpace(c.Name) ||
			utf8.RuneCountInString(c.Name) > maxCategoryLength || strings.ContainsFunc(c.Name, unicode.IsControl):
			problems.Add("categories", "%s cannot name a category. Use one line of 1 to %d characters, with no space at its ends.",
				quote(c.Name), maxCategoryLength)
		case earlier >= 0:
			problems.Add("categories", "The categories %s and %s are too alike to tell apart. Rename one.",
				quote(spec.Categories[earlier].Name), quote(c.Name))
		}
	}
	metric := categoryMetric(spec)
	if !finite(metric.Max-metric.Min) || metric.Min == metric.Max {
		problems.Add("categories", "The categories need at least two different values, such as 1 for good and 0 for bad.")
		return nil, problems
	}
	problems.Nest("", checkPass(metric))
	return []eval.Metric{metric}, problems.Err()
}

func categoryMetric(spec eval.Scorer) eval.Metric {
	var values []float64
	for _, category := range spec.Categories {
		values = append(values, category.Value)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	metric := eval.Metric{
		Name: spec.Name, Scorer: spec.Name, Min: values[0], Max: values[len(values)-1], Pass: spec.Pass, Categories: spec.Categories,
	}
	if len(values) == 2 {
		metric.Step = metric.Max - metric.Min
	}
	return metric
}

func sameNames(a, b eval.Categories) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(c eval.Category) bool { return b.Index(c.Name) < 0 })
}

// newCategoryJudge never tells the model the values, so that it chooses by meaning alone.
func newCategoryJudge(spec eval.Scorer, p *prompt, q question[eval.Verdict]) *judge {
	metric, names := categoryMetric(spec), eval.JSONText(spec.Categories.Names())
	q.key = "category"
	q.schema = objectSchema(field{"reason", stringSchema}, field{"category", `{"type":"string","enum":` + names + `}`})
	return &judge{
		metric: metric, prompt: p, question: q, format: "\n\n" + fmt.Sprintf(promptText("categories_format"), names),
		read: func(verdict json.RawMessage) (eval.Verdict, error) { return readCategory(metric, verdict) },
	}
}

func readCategory(metric eval.Metric, verdict json.RawMessage) (eval.Verdict, error) {
	var reply struct{ Reason, Category scalar }
	if err := decodeVerdict(verdict, &reply); err != nil {
		return eval.Verdict{}, err
	}
	i := metric.Categories.Index(string(reply.Category))
	if i < 0 {
		return eval.Verdict{}, text.Errorf("the category must be one of %s, not %s",
			eval.JSONText(metric.Categories.Names()), quote(string(reply.Category)))
	}
	given := single(metric, metric.Categories[i].Value, text.Verbatim(string(reply.Reason)))
	given.Scores[0].Category = metric.Categories[i].Name
	return given, nil
}
