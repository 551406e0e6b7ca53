package score

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/eval"
	"assay/eval/text"
)

// fencing matches the blocks of a judge's prompt that hold the row, and the line that warns the judge about them.
var fencing = regexp.MustCompile(`(?s:<data_\w+>.*?</data_\w+>)|.*<data_…>.*`)

// Criteria returns what a judge was told about a metric, for people who score the same thing.
// Worked examples are left out, since they hold people's scores. It is "" for a metric that no prompt defines.
// The lines that are still those of a built-in template are in the language of ctx.
func Criteria(ctx context.Context, f *eval.Frozen, metric eval.Metric) string {
	for _, scorer := range f.Scorers {
		if scorer.Name == metric.Scorer && scorer.Kind == eval.ScorerJudge {
			lines, builtIn := criteriaLines(scorer.Prompt), BuiltInCriteria()
			for i, line := range lines {
				if slices.Contains(builtIn, line) {
					lines[i] = text.LanguageOf(ctx).Translate(line)
				}
			}
			return strings.Join(lines, "\n")
		}
	}
	return ""
}

// BuiltInCriteria lists the lines of Assay's own prompts that Criteria can show. Each language's file translates them.
var BuiltInCriteria = sync.OnceValue(func() []string {
	lines := criteriaLines(promptText("checklist"))
	for _, template := range Templates() {
		if !template.Pairwise {
			lines = append(lines, criteriaLines(template.Prompt)...)
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
})

func criteriaLines(prompt string) []string {
	prompt = fencing.ReplaceAllString(workedExample.ReplaceAllString(prompt, ""), "")
	return strings.Split(strings.ReplaceAll(strings.TrimSpace(prompt), "\r\n", "\n"), "\n")
}
