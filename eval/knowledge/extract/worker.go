package extract

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"syscall"
	"time"

	"assay/eval/knowledge"
	"assay/eval/text"
)

// workerFlag is spelt as a flag so that a binary which forgot ServeIfWorker refuses it, rather than run as usual.
const workerFlag = "--document-worker"

var (
	errDamaged  = text.Errorf("It is damaged, or is not the kind of file that its name says. Open it and save it again.")
	errPassword = text.Errorf("It is protected by a password. Save a copy without one.")
	errMemory   = text.Errorf("Reading it needs more memory than a file is allowed. Split it into several files.")
	errTooLong  = text.Errorf("Its text passes %d MB, the limit for a document. Split it into several files.", knowledge.MaxDocumentBytes>>20)
)

// workerReply is what a worker writes: a Result, or the words of a StartError.
type workerReply struct {
	Result
	Failure text.Message `json:",omitzero"`
}

func tooManyPages(pages int) error {
	return text.Errorf("It has %d pages, and the limit is %d. Split it into several files.", text.Count(pages), text.Count(MaxPages))
}

// ServeIfWorker reads one file from standard input and ends the process, if it was started as a worker.
// main and TestMain call it first.
func ServeIfWorker() {
	if len(os.Args) != 4 || os.Args[1] != workerFlag {
		return
	}
	// A terminal or a service manager signals every process. Assay alone decides when its workers end.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	reply(work(Format(os.Args[2]), os.Args[3]))
}

func work(format Format, cacheDir string) (markdown string, err error) {
	parse := map[Format]func([]byte) (string, error){DOCX: readDOCX, HTML: readHTML}[format]
	if format == PDF {
		engine, err := startPDFium(cacheDir)
		if err != nil {
			return "", StartError{text.Errorf("The PDF reader could not be started: %s", text.Of(err))}
		}
		parse = engine.read
	}
	if err := confine(); err != nil {
		return "", StartError{text.Errorf("The document reader could not be confined: %s", text.Of(err))}
	}
	content, err := io.ReadAll(os.Stdin)
	if err != nil {
		return "", err
	}
	if markdown, err = parse(content); err != nil {
		return "", err
	}
	if markdown = repeatTableHeaders(strings.TrimSpace(markdown)); len(markdown) > knowledge.MaxDocumentBytes {
		return "", errTooLong
	}
	return markdown, nil
}

// confine sets the worker's limits, before it has seen a byte of the file.
func confine() error {
	runtime.GOMAXPROCS(2) // one thread can be lost to the parser; the other keeps watch
	debug.SetMaxStack(memoryLimit / 8)
	debug.SetMemoryLimit(memoryLimit * 7 / 8)
	time.Sleep(time.Nanosecond) // Go opens a file for its first timer, which it could not do afterwards
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range time.Tick(20 * time.Millisecond) {
			if metrics.Read(heap); heap[0].Value.Uint64() > memoryLimit {
				reply("", errMemory)
			}
		}
	}()
	return giveUpAccess()
}

// reply answers the parent, and ends the process.
func reply(markdown string, err error) {
	result := workerReply{Result: Result{Text: markdown}}
	if _, unstarted := errors.AsType[StartError](err); unstarted {
		result.Failure = text.Of(err)
	} else if err != nil {
		result.Refusal = text.Of(err)
	}
	_ = json.NewEncoder(os.Stdout).Encode(result) // if this fails, the parent is gone
	syscall.Exit(0)                               // os.Exit would linger for a second under the race detector
}
