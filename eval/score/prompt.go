package score

import (
	"embed"
	"regexp"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

//go:embed prompts
var promptFiles embed.FS

// promptText returns an embedded prompt.
func promptText(name string) string {
	text, err := promptFiles.ReadFile("prompts/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(text))
}

var closingTag = regexp.MustCompile(`</([\pL_][\pL\pN_-]*)>`)

var (
	referenceAnyNote       = promptText("reference_any")
	referenceWholeNote     = promptText("reference_whole")
	referenceSpellingsNote = promptText("reference_spellings")
)

// prompt is a judge's template. The tags in its text are fences that no value can open or close.
type prompt struct {
	*eval.Template
	// fences matches the start of those tags. It is nil if there are none.
	fences *regexp.Regexp
	// anyNote tells the judge what to do with a reference that lists acceptable answers.
	anyNote string
}

func parsePrompt(text string, scope eval.Scope) (*prompt, error) {
	template, err := eval.ParseTemplate(text, scope)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, match := range closingTag.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	p := &prompt{Template: template, anyNote: referenceAnyNote}
	if names != nil {
		// Assay's prompts call every <data_…> tag a fence, so a value may not forge one that the prompt does not use.
		names = append(names, "data_")
		p.fences, err = regexp.Compile(`<([\s/\pZ\p{Cf}]*(?i:` + strings.Join(names, "|") + `))`)
	}
	return p, err
}

// render fills the prompt. It fails on a row that lacks a reference which the prompt needs.
func (p *prompt) render(c eval.Case) (string, error) {
	if err := checkReference(p.Template, c); err != nil {
		return "", err
	}
	return p.fill(c), nil
}

func (p *prompt) fill(c eval.Case) string {
	return p.historyBlock(c) + p.Render(p.withCalls(c), p.defuse) + p.listNote(c.Row)
}

// withCalls makes an output's tool calls part of {{output}}, unless the prompt has a place of its own for them.
func (p *prompt) withCalls(c eval.Case) eval.Case {
	if !p.Uses(eval.VarToolCalls) && !p.Uses(eval.VarTranscript) {
		c.Output = eval.WithCalls(c.Output, c.ToolCalls)
	}
	return c
}

// listNote says what a reference that is a list means. It follows the prompt, since a judge obeys nothing in a fence.
func (p *prompt) listNote(row eval.Row) string {
	if row.Header.ReferenceList == "" || !p.Uses(eval.VarReference) {
		return ""
	}
	items, _ := listItems(row.Reference())
	switch {
	case items == nil:
		return ""
	case row.Header.ReferenceList == eval.ReferenceAny:
		return "\n\n" + p.anyNote
	case slices.ContainsFunc(items, func(spellings item) bool { return len(spellings) > 1 }):
		return "\n\n" + referenceWholeNote + " " + referenceSpellingsNote
	}
	return "\n\n" + referenceWholeNote
}

// Preview returns a judge's prompt as a row fills it, without the format of the reply.
// It returns "" for a prompt with a variable that the scope lacks.
func Preview(text string, scope eval.Scope, c eval.Case) string {
	p, err := parsePrompt(text, scope)
	if err != nil {
		return ""
	}
	return p.fill(c)
}

func (p *prompt) defuse(value string) string {
	if p.fences == nil || !strings.Contains(value, "<") {
		return value
	}
	return p.fences.ReplaceAllString(value, "&lt;$1")
}

// checkPrompt checks that a judge's prompt parses and shows the judge each of the variables needed.
// A prompt that is a template's, untouched, has its problems reported on the key "template".
func checkPrompt(written string, from *eval.JudgeTemplate, scope eval.Scope, needed ...string) error {
	var problems eval.Problems
	if eval.Blank(written) {
		return eval.Invalid("prompt", "Write the judge's prompt, or pick a template.")
	}
	if from != nil && from.Prompt == written {
		if missing := Missing(*from, scope); missing != nil {
			return eval.Invalid("template", "The template %s needs %s, which this task does not have.",
				from.Name, text.And(eval.InBraces(missing)))
		}
	}
	p, err := parsePrompt(written, scope)
	problems.Nest("prompt", err)
	for _, name := range needed {
		if err == nil && !p.Uses(name) && !p.Uses(eval.VarTranscript) && !p.Uses(eval.VarToolCalls) {
			problems.Add("prompt", "The prompt must use {{%s}}, or the judge never sees what it is to judge.", name)
		}
	}
	return problems.Err()
}

// UsePassages reports whether any of some templates has the variable for an output's passages.
func UsePassages(templates ...string) bool { return useVariable(templates, eval.VarPassages) }

// UseCalls reports whether any of the templates uses {{tool_calls}}.
func UseCalls(templates ...string) bool { return useVariable(templates, eval.VarToolCalls) }

func useVariable(templates []string, variable string) bool {
	return slices.ContainsFunc(eval.VariablesIn(strings.Join(templates, "\n")),
		func(name string) bool { return eval.Fold(name) == eval.Fold(variable) })
}
