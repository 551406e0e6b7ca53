// Package eval holds Assay's words as types: sets and rows, the task spec, outputs, scores and annotations,
// and the {{variables}} of templates.
package eval

import (
	"errors"
	"slices"
	"strings"

	"assay/eval/text"
)

// ErrNotFound means that a record does not exist, or belongs to another workspace.
var ErrNotFound = errors.New("not found")

// Conflict is a request that does not fit the present state, such as suspending a finished task.
type Conflict text.Message

// Words returns what users are told.
func (c Conflict) Words() text.Message { return text.Message(c) }

func (c Conflict) Error() string { return c.Words().String() }

// Problem is one fault in a user's input. Field is its path in the task file or form, such as "scorers[1].prompt".
type Problem struct {
	Field   string       `json:"field,omitempty"`
	Message text.Message `json:"message"`
	// InForm takes Message's place in a form, where Message names a task file's key that the form has a control for.
	InForm text.Message `json:"-"`
	// Line is the faulty line of a field that holds code, counting from 1, or else 0.
	Line int `json:"-"`
	// FileLine is the line of the task file on which the field stands, or else 0.
	FileLine int `json:"-"`
}

// Placed returns the message after the place that it is about, such as "line 4: scorers[1].prompt", if that is known.
func (p Problem) Placed() text.Message {
	placed := p.Message
	if p.Field != "" {
		placed = text.New("%s: %s", p.Field, placed)
	}
	if p.FileLine > 0 {
		placed = text.New("line %d: %s", p.FileLine, placed)
	}
	return placed
}

// Problems is the error for bad input. Its text is written for users.
type Problems []Problem

// Invalid returns an error with one problem.
func Invalid(field, format string, args ...any) error {
	return Problems{{Field: field, Message: text.New(format, args...)}}
}

// ProblemsIn returns the problems that err holds, or nil if err is not about bad input.
func ProblemsIn(err error) Problems {
	problems, _ := errors.AsType[Problems](err)
	return problems
}

// Add records a problem.
func (p *Problems) Add(field, format string, args ...any) {
	*p = append(*p, Problem{Field: field, Message: text.New(format, args...)})
}

// Nest records err, if any, under field. Problems inside err keep their own paths below it.
func (p *Problems) Nest(field string, err error) {
	if err == nil {
		return
	}
	inner := ProblemsIn(err)
	if inner == nil {
		inner = Problems{{Message: text.Of(err)}}
	}
	for _, problem := range inner {
		problem.Field = strings.Trim(field+"."+problem.Field, ".")
		*p = append(*p, problem)
	}
}

// Has reports whether there is a problem with a field.
func (p Problems) Has(field string) bool {
	return slices.ContainsFunc(p, func(problem Problem) bool { return problem.Field == field })
}

// For returns the messages about one field.
func (p Problems) For(field string) text.Message {
	var messages []text.Message
	for _, problem := range p {
		if problem.Field == field {
			messages = append(messages, problem.Message)
		}
	}
	return text.Sentences(messages...)
}

// Err returns p as an error, or nil if it is empty.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	return p
}

// Words returns a line for each problem.
func (p Problems) Words() text.Message {
	lines := make([]text.Message, len(p))
	for i, problem := range p {
		lines[i] = problem.Placed()
	}
	return text.Lines(lines...)
}

func (p Problems) Error() string { return p.Words().String() }

// Halt marks a failure that every other row would meet too, such as a bad key.
// It fails the task and is not stored as the row's error, so Resume does the row again.
type Halt struct{ Cause error }

// Words returns those of the cause.
func (h Halt) Words() text.Message { return text.Of(h.Cause) }

func (h Halt) Error() string { return h.Cause.Error() }

func (h Halt) Unwrap() error { return h.Cause }

// Halts reports whether err is or wraps a Halt.
func Halts(err error) bool {
	_, ok := errors.AsType[Halt](err)
	return ok
}
