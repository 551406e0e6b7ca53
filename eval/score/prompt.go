package score

import (
	"embed"
	"errors"
	"regexp"
	"strings"

	"assay/eval"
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

var (
	errNoReference = errors.New("This row's reference is blank, so there is nothing to compare the output with.")
	closingTag     = regexp.MustCompile(`</([\pL_][\pL\pN_-]*)>`)
)

// prompt is a judge's template. The tags in its text are fences that no value can open or close.
type prompt struct {
	*eval.Template
	// fences matches the start of those tags. It is nil if there are none.
	fences *regexp.Regexp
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
	p := &prompt{Template: template}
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
	return p.Render(c, p.defuse), nil
}

func (p *prompt) defuse(value string) string {
	if p.fences == nil || !strings.Contains(value, "<") {
		return value
	}
	return p.fences.ReplaceAllString(value, "&lt;$1")
}

func checkReference(template *eval.Template, c eval.Case) error {
	if template.Uses(eval.VarReference) && blank(c.Row.Reference()) {
		return errNoReference
	}
	return nil
}

// checkPrompt checks that a judge's prompt parses and shows the judge each of the variables needed.
// A prompt that is a template's, untouched, has its problems reported on the key "template".
func checkPrompt(text string, from *eval.JudgeTemplate, scope eval.Scope, needed ...string) error {
	var problems eval.Problems
	if blank(text) {
		return eval.Invalid("prompt", "Write the judge's prompt, or pick a template.")
	}
	if from != nil && from.Prompt == text {
		if missing := Missing(*from, scope); missing != nil {
			return eval.Invalid("template", "The template %s needs {{%s}}, which this task does not have.",
				from.Name, strings.Join(missing, "}} and {{"))
		}
	}
	p, err := parsePrompt(text, scope)
	problems.Nest("prompt", err)
	for _, name := range needed {
		if err == nil && !p.Uses(name) {
			problems.Add("prompt", "The prompt must use {{%s}}, or the judge never sees what it is to judge.", name)
		}
	}
	return problems.Err()
}
