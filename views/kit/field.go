package kit

import (
	"cmp"
	"maps"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
)

// Field describes a form control with its label, hint and problem.
type Field struct {
	// Name is the form's key, and the path of the field's problem: "scorers[1].prompt".
	Name string
	// ID defaults to Name, made safe for selectors: "scorers-1-prompt".
	ID                              string
	Label, Hint, Value, Placeholder string
	// Type is that of an Input, "text" by default. A "number" takes decimals unless Attrs has a step.
	Type string
	// Rows is the height of a TextArea.
	Rows           int
	Required, Mono bool
	// Problems are the whole form's. The field shows those under its Name.
	Problems eval.Problems
	Attrs    templ.Attributes
}

// Option is one choice of a Select or of Choices. Label defaults to Value, and only Choices shows Hint.
type Option struct {
	Value, Label, Hint string
	Disabled           bool
}

// Text is what the option shows.
func (o Option) Text() string { return cmp.Or(o.Label, o.Value) }

// PathToID turns the path of a field, such as "scorers[1].prompt", into an id for its element.
var PathToID = strings.NewReplacer("[", "-", "]", "", ".", "-", " ", "-")

// ElementID is the id of the field's control.
func (f Field) ElementID() string { return cmp.Or(f.ID, PathToID.Replace(f.Name)) }

func (f Field) problem() text.Message { return f.Problems.For(f.Name) }

// Control returns the attributes that tie a control to its label, hint and problem.
func (f Field) Control() templ.Attributes {
	attrs := templ.Attributes{"id": f.ElementID(), "name": f.Name, "required": f.Required}
	var notes []string
	if !f.problem().IsZero() {
		attrs["aria-invalid"] = "true"
		notes = append(notes, f.ElementID()+"-problem")
	}
	if f.Hint != "" {
		notes = append(notes, f.ElementID()+"-hint")
	}
	if notes != nil {
		attrs["aria-describedby"] = strings.Join(notes, " ")
	}
	if f.Placeholder != "" {
		attrs["placeholder"] = f.Placeholder
	}
	if f.Type == "number" {
		attrs["step"] = "any"
	}
	if f.Mono {
		attrs["spellcheck"] = "false"
	}
	maps.Copy(attrs, f.Attrs)
	return attrs
}
