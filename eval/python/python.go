// Package python runs users' scorers in a sandbox: CPython built for WASI, on wazero, in child processes of this
// binary called workers.
//
// WebAssembly is what confines the code: it reaches only the embedded library, a clock and random bytes. The process
// around it exists so that a row which never ends can be killed. A [Program] owns its workers and talks to each in
// lines of JSON, one reply to each request; harness.py answers them inside the interpreter.
package python

import (
	"time"

	"assay/eval/text"
)

const (
	timeLimit   = 5 * time.Second
	memoryLimit = 256 << 20
	// startLimit allows for compiling the interpreter on a slow, busy machine.
	startLimit = 5 * time.Minute
	// maxTimeouts in a row make a program stuck.
	maxTimeouts = 10
	// maxWorkers bounds a program's memory on a machine with many cores.
	maxWorkers = 4
	// maxReply is in bytes. The harness cuts long texts well below it.
	maxReply = 256 << 10
)

var (
	// ErrTimeout means that one row ran past the time limit. Other rows are not affected.
	ErrTimeout = text.Errorf("the Python scorer ran out of time")
	// ErrStuck means that the program keeps running out of time, so the task should stop.
	ErrStuck = text.Errorf("the Python scorer ran out of time on ten rows in a row; look for a loop that never ends")
	// ErrUnavailable means that the sandbox cannot start, so the task should stop.
	ErrUnavailable = text.Errorf("the Python sandbox cannot start")
)

// Result is what a scorer returned for one row. Score is finite.
type Result struct {
	Score  float64
	Reason string
}

// CodeError is a fault in the user's code. Line counts from 1, and is 0 where no one line is to blame.
type CodeError struct {
	Line    int
	Message text.Message
}

// Words puts the line, where there is one, before the message.
func (e *CodeError) Words() text.Message {
	if e.Line == 0 {
		return e.Message
	}
	return text.New("line %d: %s", e.Line, e.Message)
}

func (e *CodeError) Error() string { return e.Words().String() }

// reply is a worker's answer to a request. The first request is the code, as a string; each later one is a row.
type reply struct {
	Score  *float64 `json:"score"`
	Reason string   `json:"reason"`
	Fault  *fault   `json:"fault"`
	// Spent marks a worker that must not be given another row.
	Spent bool `json:"spent"`
}

func (r reply) result() (Result, error) {
	switch {
	case r.Fault != nil:
		return Result{}, r.Fault.err()
	case r.Score == nil:
		return Result{}, fault{Kind: faultChannel}.err()
	}
	return Result{Score: *r.Score, Reason: r.Reason}, nil
}
