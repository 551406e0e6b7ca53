// Package eval holds Assay's words as types: sets and rows, the task spec, outputs, scores and annotations,
// and the {{variables}} of templates. It imports nothing else of Assay's.
package eval

import (
	"errors"
	"fmt"
	"strings"
)

// ErrNotFound means that a record does not exist, or belongs to another workspace.
var ErrNotFound = errors.New("not found")

// Conflict is a request that does not fit the present state, such as suspending a finished task.
// Its text is written for users.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// Problem is one fault in a user's input. Field is its path in the task file or form, such as "scorers[1].prompt".
type Problem struct {
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
	// InForm takes Message's place in a form, where Message names a task file's key that the form has a control for.
	InForm string `json:"-"`
	// Line is the faulty line of a field that holds code, counting from 1, or else 0.
	Line int `json:"-"`
	// FileLine is the line of the task file on which the field stands, or else 0.
	FileLine int `json:"-"`
}

// Place says where the problem is, such as "line 4: scorers[1].prompt". It is "" if that is not known.
func (p Problem) Place() string {
	if p.FileLine == 0 {
		return p.Field
	}
	return strings.TrimSuffix(fmt.Sprintf("line %d: %s", p.FileLine, p.Field), ": ")
}

// Problems is the error for bad input. Its text is written for users.
type Problems []Problem

// Invalid returns an error with one problem.
func Invalid(field, format string, args ...any) error {
	return Problems{{Field: field, Message: fmt.Sprintf(format, args...)}}
}

// ProblemsIn returns the problems that err holds, or nil if err is not about bad input.
func ProblemsIn(err error) Problems {
	problems, _ := errors.AsType[Problems](err)
	return problems
}

// Add records a problem.
func (p *Problems) Add(field, format string, args ...any) {
	*p = append(*p, Problem{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Nest records err, if any, under field. Problems inside err keep their own paths below it.
func (p *Problems) Nest(field string, err error) {
	if err == nil {
		return
	}
	inner := ProblemsIn(err)
	if inner == nil {
		inner = Problems{{Message: err.Error()}}
	}
	for _, problem := range inner {
		problem.Field = strings.Trim(field+"."+problem.Field, ".")
		*p = append(*p, problem)
	}
}

// For returns the messages about one field, or "".
func (p Problems) For(field string) string {
	var messages []string
	for _, problem := range p {
		if problem.Field == field {
			messages = append(messages, problem.Message)
		}
	}
	return strings.Join(messages, " ")
}

// Err returns p as an error, or nil if it is empty.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	return p
}

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.Message
		if place := problem.Place(); place != "" {
			lines[i] = place + ": " + problem.Message
		}
	}
	return strings.Join(lines, "\n")
}

// Halt marks a failure that every other row would meet too, such as a bad key.
// It fails the task and is not stored as the row's error, so Resume does the row again.
type Halt struct{ Cause error }

func (h Halt) Error() string { return h.Cause.Error() }

func (h Halt) Unwrap() error { return h.Cause }

// Halts reports whether err is or wraps a Halt.
func Halts(err error) bool {
	_, ok := errors.AsType[Halt](err)
	return ok
}
