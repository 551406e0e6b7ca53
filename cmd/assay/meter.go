package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"assay/jobs"
)

// meter shows a task's progress: in place on a terminal, and as an occasional line in a log.
type meter struct {
	out      io.Writer
	read     func() (jobs.State, error)
	terminal bool
	last     string
	stopping chan struct{}
	stopped  chan struct{}
}

func startMeter(out io.Writer, read func() (jobs.State, error)) *meter {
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
	state, err := m.read()
	if err != nil {
		return // whoever waits for the task meets the same error, and reports it
	}
	line := state.Name + ": " + state.ProgressText()
	switch {
	case line == m.last:
	case m.terminal:
		fmt.Fprint(m.out, "\r\x1b[K", line)
	default:
		fmt.Fprintln(m.out, line)
	}
	m.last = line
}

func (m *meter) stop() {
	close(m.stopping)
	<-m.stopped
	m.show()
	if m.terminal {
		fmt.Fprintln(m.out)
	}
}
