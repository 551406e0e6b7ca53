//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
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
	rows   int
	delay  time.Duration
	chunks int
	// python scores recorded outputs with a Python function instead.
	python bool
}

// cost is what one run took, start-up included.
type cost struct {
	rows    int
	elapsed time.Duration
	// mebibytes is the peak resident memory of the run's largest process.
	mebibytes float64
}

func (c cost) rate() float64 { return float64(c.rows) / c.elapsed.Seconds() }

func (c cost) String() string {
	return fmt.Sprintf("%8.3f s  %7.0f rows/s  %5.0f MiB", c.elapsed.Seconds(), c.rate(), c.mebibytes)
}

func (b *bench) baseURL(w work) string {
	return fmt.Sprintf("%s/%s/%d/v1", b.provider, w.delay, w.chunks)
}

// timeRun runs a tool in a new folder that holds set.csv and files, and checks that every row of results.jsonl passed.
func (b *bench) timeRun(w work, files map[string]string, cmd *exec.Cmd, passed func(line gjson.Result) bool) (cost, error) {
	dir, err := os.MkdirTemp(b.dir, "run-")
	if err != nil {
		return cost{}, err
	}
	defer os.RemoveAll(dir)
	err = writeSet(filepath.Join(dir, "set.csv"), w.rows)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if err != nil {
		return cost{}, err
	}
	var output bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	began := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &output)
	}
	c := cost{w.rows, time.Since(began), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
	return c, checkResults(filepath.Join(dir, "results.jsonl"), w.rows, passed)
}

// writeSet streams, because a child's peak memory counts from its parent's.
func writeSet(path string, rows int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "query,reference,recorded")
	for i := range rows {
		fmt.Fprintf(out, "What happens to the refund for order %[1]d if it was paid by card?,order %[1]d,"+
			"The refund for order %[1]d goes back to the card.\n", i)
	}
	return errors.Join(out.Flush(), file.Close())
}

func checkResults(path string, rows int, passed func(gjson.Result) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	count, lines := 0, bufio.NewScanner(file)
	for lines.Scan() {
		if passed(gjson.ParseBytes(lines.Bytes())) {
			count++
		}
	}
	if lines.Err() == nil && count != rows {
		return fmt.Errorf("only %d of %d rows passed", count, rows)
	}
	return lines.Err()
}
