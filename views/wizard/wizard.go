// Package wizard shows the form in which a task is written, tried and started.
package wizard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/text"
	"assay/jobs/run"
	"assay/views/kit"
)

// Wizard is a draft with all that is known of the task that it describes.
type Wizard struct {
	*draft.Draft
	// Outline holds the valid parts of Spec, and Problems the rest.
	Outline  *eval.Frozen
	Problems eval.Problems
	// Conversations are those of the task's rows, once it has no problems.
	Conversations eval.Conversations
	// Example is the first row, from which prompts are previewed. It is nil until the sets are valid.
	Example *eval.Case

	// Focus is the path of the field to go to, and Status says what has just been done.
	Focus        string
	Status       text.Message
	Trial        *run.Trial
	TrialFailure text.Message

	// placed holds the paths whose problems have found their place in the page.
	placed map[string]bool
}

// field describes a control. While it is blank, its problem waits for the author's first attempt to go on.
func (w *Wizard) field(path, label, value string, options ...func(*kit.Field)) kit.Field {
	if w.placed == nil {
		w.placed = map[string]bool{}
	}
	w.placed[path] = true
	field := kit.Field{Name: path, Label: label, Value: value, Attrs: templ.Attributes{}}
	if w.Form.Attempted || value != "" {
		field.Problems = w.Problems
	}
	for _, option := range options {
		option(&field)
	}
	return field
}

func withHint(hint string) func(*kit.Field) { return func(f *kit.Field) { f.Hint = hint } }

func withPlaceholder(placeholder string) func(*kit.Field) {
	return func(f *kit.Field) { f.Placeholder = placeholder }
}

func withLines(rows int) func(*kit.Field) { return func(f *kit.Field) { f.Rows, f.Mono = rows, true } }

// forNumber keeps a field one of text, since a browser sends nothing for a number field that it cannot read.
func forNumber(f *kit.Field) { f.Attrs["inputmode"] = "decimal" }

func (w *Wizard) number(path, label, value, placeholder string) kit.Field {
	return w.field(path, label, value, withPlaceholder(placeholder), forNumber)
}

// unplaced returns the problems at or below a path that no field has shown.
func (w *Wizard) unplaced(path string) (found eval.Problems) {
	for _, problem := range w.Problems {
		rest, below := strings.CutPrefix(problem.Field, path)
		if below && (rest == "" || rest[0] == '.' || rest[0] == '[') && !w.placed[problem.Field] {
			found = append(found, problem)
		}
	}
	for _, problem := range found {
		w.field(problem.Field, "", "")
	}
	return found
}

func pathID(path string) string { return kit.PathToID.Replace(path) }

// wizardOptions starts with a blank choice, if one is labelled. A value that is no longer among the names stays
// on offer, since a select would otherwise change it unasked.
func wizardOptions(blank, value string, names []string) []kit.Option {
	var options []kit.Option
	if blank != "" {
		options = append(options, kit.Option{Label: blank})
	}
	for _, name := range names {
		options = append(options, kit.Option{Value: name})
	}
	return keepingValue(options, value)
}

func keepingValue(options []kit.Option, value string) []kit.Option {
	if value == "" || slices.ContainsFunc(options, func(o kit.Option) bool { return o.Value == value }) {
		return options
	}
	return append(options, kit.Option{Value: value, Label: strings.TrimPrefix(value, draft.FromSaved)})
}

func (w *Wizard) modelOptions(ctx context.Context, blank, value string) []kit.Option {
	var names []string
	for _, model := range w.Catalog.Models {
		names = append(names, model.Name)
	}
	return wizardOptions(cmp.Or(blank, text.T(ctx, "Choose a model")), value, names)
}

func (w *Wizard) columnOptions(blank, value string) []kit.Option {
	return wizardOptions(blank, value, w.Outline.Columns)
}

// wizardEdit makes a button send an edit: a verb, the path that it applies to, and an argument.
func wizardEdit(verb, path, argument string) templ.Attributes {
	return templ.Attributes{"name": "do", "value": verb + " " + path + " " + argument}
}
