//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

const callsInFlight = 64

// work is a task that both tools can run: by default a model call, a contains rule and a judge call a row.
type work struct {
	rows int
	// turns, if not 0, makes each so many rows a conversation.
	turns  int
	delay  time.Duration
	chunks int
	// python scores recorded outputs with a Python function instead.
	python bool
	// limitedInFlight, if not 0, makes one call a row, so many at once, to a provider that has a rate limit.
	limitedInFlight int
	// workbook writes the results as xlsx too.
	workbook bool
}

// cost is what one run took, start-up included.
type cost struct {
	rows         int
	elapsed, cpu time.Duration
	// mebibytes is the peak resident memory of the run's largest process.
	mebibytes float64
}

func (c cost) rate() float64 { return float64(c.rows) / c.elapsed.Seconds() }

func (c cost) String() string {
	return fmt.Sprintf("%8.3f s  %7.0f rows/s  %5.0f MiB  %7.2f s of CPU",
		c.elapsed.Seconds(), c.rate(), c.mebibytes, c.cpu.Seconds())
}

func (b *bench) baseURL(w work) string {
	return fmt.Sprintf("%s/%s/%d/v1", b.provider, w.delay, w.chunks)
}

// timeRun runs a tool in a new folder that holds set.csv and files, and checks that every row of results.jsonl passed.
func (b *bench) timeRun(w work, files map[string]string, cmd *exec.Cmd, passed func(line gjson.Result) bool) cost {
	dir := must(os.MkdirTemp(b.dir, "run-"))
	defer os.RemoveAll(dir)
	writeSet(filepath.Join(dir, "set.csv"), w.rows, w.turns)
	for name, text := range files {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if w.limitedInFlight > 0 {
		time.Sleep(time.Second + rand.N(time.Second)) // to begin anywhere in a second that the last run has not used
	}
	var output bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &output
	if cmd.Stdout == nil {
		cmd.Stdout = &output
	}
	elapsed := timed(func() {
		if err := cmd.Run(); err != nil {
			check(fmt.Errorf("%s: %w\n%s", cmd, err, &output))
		}
	})
	checkResults(filepath.Join(dir, "results.jsonl"), w.rows, passed)
	state := cmd.ProcessState
	return cost{w.rows, elapsed, state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

// writeSet streams, to keep this process small.
func writeSet(path string, rows, turns int) {
	file := must(os.Create(path))
	out := bufio.NewWriter(file)
	if turns > 0 {
		fmt.Fprint(out, "conversation,")
	}
	fmt.Fprintln(out, "query,reference,recorded")
	for i := range rows {
		if turns > 0 {
			fmt.Fprintf(out, "%d,", i/turns)
		}
		fmt.Fprintf(out, "What happens to the refund for order %[1]d if it was paid by card?,order %[1]d,"+
			"The refund for order %[1]d goes back to the card.\n", i)
	}
	check(errors.Join(out.Flush(), file.Close()))
}

func checkResults(path string, rows int, passed func(gjson.Result) bool) {
	file := must(os.Open(path))
	defer file.Close()
	count, lines := 0, bufio.NewScanner(file)
	for lines.Scan() {
		if passed(gjson.ParseBytes(lines.Bytes())) {
			count++
		}
	}
	if check(lines.Err()); count != rows {
		check(fmt.Errorf("only %d of %d rows passed", count, rows))
	}
}
