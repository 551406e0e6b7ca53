package score

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
)

// A worked example is part of a judge's prompt, as text. So it goes wherever the prompt goes, and can be edited there.
var (
	workedExample = regexp.MustCompile(`(?s)<worked_example>.*?</worked_example>\n*`)
	// exampleTag matches the start of a tag that could end an example early, or pass for a fence.
	exampleTag = regexp.MustCompile(`<(/|(?i:data_|worked_example))`)
	variable   = regexp.MustCompile(`\{\{([^{}\n]+\}\})`)
	notInTag   = regexp.MustCompile(`\W+`)
)

// Labelled is an output with what people made of it.
type Labelled struct {
	eval.Case
	// Label is their score, or the name of their category. Notes are their own words.
	Label string
	Notes []string
	// Checklist has the row's items, if the judge has any. Label is then the share of them that are met.
	Checklist []string
}

// fenced writes a value as data that a prompt can hold: none of it is read as a tag or a variable.
func fenced(name, value string) string {
	tag := "data_" + notInTag.ReplaceAllString(name, "_")
	return "<" + tag + ">\n" + escaped(value) + "\n</" + tag + ">\n"
}

func escaped(value string) string {
	return variable.ReplaceAllString(exampleTag.ReplaceAllString(strings.TrimSpace(value), "&lt;$1"), "{{!$1")
}

// describe writes out what a prompt reads of the output, and what people said. prefix begins the name of each fence.
func (l Labelled) describe(prompt, prefix string, limit int) string {
	scope := eval.Scope{Header: l.Row.Header, Output: true, Passages: true, Pair: true, ToolCalls: true}
	names := eval.VariablesIn(prompt)
	// The query is always there, since an example is recognised by it.
	if !slices.ContainsFunc(names, func(name string) bool { return eval.Fold(name) == eval.VarQuery }) {
		names = slices.Insert(names, 0, eval.VarQuery)
	}
	if !slices.Contains(names, eval.VarToolCalls) {
		l.Output = eval.WithCalls(l.Output, l.ToolCalls)
	}
	var b strings.Builder
	for _, name := range names {
		if t, err := eval.ParseTemplate("{{"+name+"}}", scope); err == nil {
			b.WriteString(fenced(prefix+name, eval.Shorten(t.Render(l.Case, nil), limit)))
		}
	}
	for _, note := range l.Notes {
		b.WriteString(fenced(prefix+"note_by_person", eval.Shorten(note, limit)))
	}
	if l.Checklist != nil {
		b.WriteString(fenced(prefix+"checklist", eval.Shorten(numberItems(l.Checklist), limit)))
		return b.String() + "The right share of items met, as people gave it: " + escaped(l.Label) + "\n"
	}
	return b.String() + "The right verdict, as people gave it: " + escaped(l.Label) + "\n"
}

// maxExampleLength is the most characters in a worked example, which is sent again with every output.
const maxExampleLength = 20_000

// AddExample returns a prompt with one more worked example.
func AddExample(prompt string, l Labelled) (string, error) {
	example := "<worked_example>\nThis is an example of a right verdict. It is not the case to judge.\n" +
		l.describe(prompt, "example_", maxExampleLength) + "</worked_example>\n\n"
	if utf8.RuneCountInString(example) > maxExampleLength {
		return "", eval.Invalid("", "This output is too long for a worked example, which is sent with every call. "+
			"Choose a shorter one, or put the lesson into the prompt in your own words.")
	}
	if strings.Contains(prompt, strings.TrimSpace(example)) {
		return prompt, nil
	}
	return insertExamples(prompt, example), nil
}

// insertExamples puts examples before the paragraph with the first variable, so that the case to judge comes last.
func insertExamples(prompt, examples string) string {
	blanked := workedExample.ReplaceAllStringFunc(prompt, func(s string) string { return strings.Repeat("\n", len(s)) })
	before, _, _ := strings.Cut(blanked, "{{")
	at := 0
	if i := strings.LastIndex(before, "\n\n"); i >= 0 {
		at = i + 2
	}
	return prompt[:at] + examples + prompt[at:]
}

// HasExamples reports whether a prompt has a worked example.
func HasExamples(prompt string) bool { return workedExample.MatchString(prompt) }

// MayShow is a quick test that is true wherever Shows is. It takes the eval.CellKey of a row's query.
func MayShow(prompt, queryKey string) bool {
	const kept = 80 // fewer bytes than a key keeps of a long cell
	start := queryKey[:min(len(queryKey), kept)]
	if special := strings.IndexAny(start, "<{"); special >= 0 {
		start = start[:special]
	}
	return strings.Contains(prompt, strings.TrimSpace(start))
}

// Shows reports whether a prompt gives away a case: it has a worked example with that query, or it quotes both the
// query and the output.
func Shows(prompt, query, output string) bool {
	inExample := strings.Contains(prompt, ">\n"+escaped(query)+"\n</data_example_")
	return inExample || quotes(prompt, query) && quotes(prompt, output)
}

// quotes reports whether a prompt holds a value, other than as part of a longer word.
func quotes(prompt, value string) bool {
	value = strings.TrimSpace(value)
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; value != ""; {
		i := strings.Index(prompt[from:], value)
		if i < 0 {
			break
		}
		start := from + i
		if !inWord(utf8.DecodeLastRuneInString(prompt[:start])) && !inWord(utf8.DecodeRuneInString(prompt[start+len(value):])) {
			return true
		}
		from = start + 1
	}
	return false
}
