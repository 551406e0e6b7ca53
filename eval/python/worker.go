package python

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"assay/eval/text"
)

// errDied means that a worker ended without saying why, as when the system kills it.
var errDied = text.Errorf("the Python process was stopped from outside, perhaps because the machine is out of memory")

// worker is the parent's handle on a child process. One goroutine uses it at a time.
type worker struct {
	cmd      *exec.Cmd
	requests io.Writer
	replies  *bufio.Reader
}

// startWorker returns a worker whose interpreter is waiting for code.
func startWorker(ctx context.Context, cacheDir string) (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		self = os.Args[0] // a bare root has no /proc
	}
	cmd := exec.Command(self, workerFlag, cacheDir)
	cmd.Env = []string{}
	cmd.Stderr = io.Discard // nor has it a /dev/null
	cmd.SysProcAttr = ownProcessGroup()
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	w := &worker{cmd: cmd, requests: requests, replies: bufio.NewReader(replies)}
	ready, err := w.exchange(ctx, nil, startLimit)
	if err == nil && ready.Fault != nil {
		err = ready.Fault.err()
	}
	if err != nil {
		w.stop()
		return nil, err
	}
	return w, nil
}

// ask sends a request and waits for its reply. After an error the worker is of no further use.
func (w *worker) ask(ctx context.Context, request any, limit time.Duration) (reply, error) {
	line, err := json.Marshal(request)
	if err != nil {
		return reply{}, fmt.Errorf("encode the row for Python: %w", err)
	}
	return w.exchange(ctx, append(line, '\n'), limit)
}

func (w *worker) exchange(ctx context.Context, request []byte, limit time.Duration) (reply, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// Killing the worker closes its pipes, which ends the write or read below.
	cancelKill := context.AfterFunc(limited, w.kill)
	line, err := w.roundTrip(request)
	inTime := cancelKill()

	switch {
	case err == nil:
		var answer reply
		if json.Unmarshal(line, &answer) != nil {
			return reply{}, fault{Kind: faultChannel}.err()
		}
		answer.Spent = answer.Spent || !inTime
		return answer, nil
	case ctx.Err() != nil:
		return reply{}, ctx.Err()
	case !inTime:
		return reply{}, text.Errorf("%w: the limit is %v a row", ErrTimeout, limit)
	}
	return reply{}, errDied
}

func (w *worker) roundTrip(request []byte) ([]byte, error) {
	if len(request) > 0 {
		if _, err := w.requests.Write(request); err != nil {
			return nil, err
		}
	}
	return w.replies.ReadBytes('\n')
}

// kill can fail only when the process has already ended.
func (w *worker) kill() { _ = w.cmd.Process.Kill() }

// stop ends the process and waits for it. Its exit status is only ever that of the kill.
func (w *worker) stop() {
	w.kill()
	_ = w.cmd.Wait()
}
