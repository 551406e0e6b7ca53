// Package extract turns PDF, Word and HTML files into Markdown. Each file is parsed in a child process of its own,
// under limits of time and memory, so a hostile file cannot harm the server and an idle server holds no parser.
package extract

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"time"

	"assay/eval/text"
)

// Format is a kind of file.
type Format string

// The formats that can be read.
const (
	PDF  Format = "pdf"
	DOCX Format = "docx"
	HTML Format = "html"
)

// The limits for one file, past which it is refused.
const (
	MaxPages    = 2000
	timeLimit   = 5 * time.Minute
	memoryLimit = 512 << 20
)

// Sandbox reads files in child processes. The program must call ServeIfWorker when it starts.
type Sandbox struct {
	// CacheDir keeps the PDF parser as machine code. Workers execute what is there, so nobody else may write to it.
	CacheDir string
	// TimeLimit, if set, shortens the time allowed for a file.
	TimeLimit time.Duration
}

// Result is a file's text, or else why it was refused, in sentences that call the file "it".
type Result struct {
	Text    string
	Refusal text.Message `json:",omitzero"`
}

// StartError says why a worker could not get ready. It is a fault of the machine, which any file would meet.
type StartError struct{ error }

// Unwrap returns the cause.
func (e StartError) Unwrap() error { return e.error }

// Read returns a file's text. An error is no fault of the file: the worker could not be started, or ctx has ended.
func (s Sandbox) Read(ctx context.Context, format Format, content []byte) (result Result, err error) {
	self, err := os.Executable()
	if err != nil {
		self = os.Args[0] // a bare root has no /proc
	}
	limit := cmp.Or(s.TimeLimit, timeLimit)
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	worker := exec.CommandContext(limited, self, workerFlag, string(format), s.CacheDir)
	worker.Env, worker.Stdin, worker.Stderr = []string{}, bytes.NewReader(content), io.Discard
	output, err := worker.Output()
	var reply workerReply
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case json.Unmarshal(output, &reply) == nil:
		if !reply.Failure.IsZero() {
			return result, StartError{text.Errorf("%s", reply.Failure)}
		}
		return reply.Result, nil
	case limited.Err() != nil:
		return Result{Refusal: text.New("Reading it took more than %d seconds. Split it into several files.", int(limit.Seconds()))}, nil
	case worker.Process == nil:
		return result, err
	}
	return Result{Refusal: text.New("Its reader stopped unexpectedly. The file may be damaged, or the machine short of memory.")}, nil
}
