package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"assay/eval/call"
	"assay/eval/text"
	"assay/jobs"
)

// meter shows the progress of a task or a trial: in place on a terminal, and as an occasional line in a log.
type meter struct {
	out      io.Writer
	read     func() (line string, err error)
	terminal bool
	last     string
	stopping chan struct{}
	stopped  chan struct{}
}

func startMeter(ctx context.Context, out io.Writer, read func() (jobs.State, error)) *meter {
	return startLineMeter(out, func() (string, error) {
		state, err := read()
		if len(state.Waits) > 0 {
			return text.T(ctx, "%s: %s. %s", state.Name, state.ProgressText(), waitsText(state.Waits)), err
		}
		return text.T(ctx, "%s: %s", state.Name, state.ProgressText()), err
	})
}

func waitsText(waits []call.Wait) text.Message {
	messages := make([]text.Message, len(waits))
	for i, wait := range waits {
		messages[i] = wait.Message.Message
	}
	return text.Sentences(messages...)
}

func startLineMeter(out io.Writer, read func() (string, error)) *meter {
	file, isFile := out.(*os.File)
	m := &meter{
		out: out, read: read, terminal: isFile && term.IsTerminal(int(file.Fd())),
		stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
	interval := 5 * time.Second
	if m.terminal {
		interval = 200 * time.Millisecond
	}
	go func() {
		defer close(m.stopped)
		for ticks := time.Tick(interval); ; {
			m.show()
			select {
			case <-ticks:
			case <-m.stopping:
				return
			}
		}
	}()
	return m
}

func (m *meter) show() {
	line, err := m.read()
	if err != nil {
		return // whoever waits for the task meets the same error, and reports it
	}
	switch {
	case line == m.last:
	case m.terminal:
		// Wrapping is turned off meanwhile, since only the last row of a wrapped line would be redrawn.
		fmt.Fprint(m.out, "\r\x1b[K\x1b[?7l", line, "\x1b[?7h")
	case line != "":
		fmt.Fprintln(m.out, line)
	}
	m.last = line
}

func (m *meter) stop() {
	close(m.stopping)
	<-m.stopped
	m.show()
	if m.terminal && m.last != "" {
		fmt.Fprintln(m.out)
	}
}
