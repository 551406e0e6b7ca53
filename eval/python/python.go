// Package python runs users' scorers in a sandbox: CPython built for WASI, on wazero, in child processes.
package python

import (
	"context"
	"errors"
	"fmt"
)

var (
	// ErrTimeout means that one row ran past the time limit. Other rows are not affected.
	ErrTimeout = errors.New("the Python scorer ran out of time")
	// ErrStuck means that the program keeps running out of time, so the task should stop.
	ErrStuck = errors.New("the Python scorer ran out of time on ten rows in a row")
	// ErrUnavailable means that the sandbox cannot start, so the task should stop.
	ErrUnavailable = errors.New("the Python sandbox cannot start")
)

// Result is what a scorer returned for one row. Score is finite.
type Result struct {
	Score  float64
	Reason string
}

// CodeError is a fault in the user's code. Line counts from 1, and is 0 where no one line is to blame.
type CodeError struct {
	Line    int
	Message string
}

func (e *CodeError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Example is a ready-made scorer for the editor.
type Example struct{ Name, Code string }

// Examples are the scorers that the editor offers, simplest first.
var Examples []Example

// ServeIfWorker turns this process into a worker, and never returns, if it was started as one.
func ServeIfWorker() {}

// Runtime starts sandboxes.
type Runtime struct{ cacheDir string }

// NewRuntime returns a Runtime that keeps the compiled interpreter in cacheDir, a private directory.
func NewRuntime(cacheDir string) *Runtime { return &Runtime{cacheDir} }

// Check compiles code and makes sure that it defines score(row).
func (r *Runtime) Check(context.Context, string) error { return ErrUnavailable }

// Program is one scorer's code with its workers.
type Program struct{}

// NewProgram returns a Program for code.
func (r *Runtime) NewProgram(string) *Program { return &Program{} }

// Run scores one row.
func (p *Program) Run(context.Context, map[string]any) (Result, error) {
	return Result{}, ErrUnavailable
}

// Close stops the program's workers.
func (p *Program) Close() {}
