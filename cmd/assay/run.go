package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/report"
	"assay/jobs"
	"assay/store"
)

type runCommand struct {
	File             string   `arg:"" help:"The task file, in YAML or JSON."`
	Out              []string `sep:"none" placeholder:"FILE" help:"Write the results to a .xlsx, .csv or .jsonl file. Repeatable."`
	JSON             bool     `name:"json" help:"Print the summary as JSON."`
	Min              []string `sep:"none" placeholder:"METRIC=VALUE" help:"Exit with 1 unless every variant's mean reaches the value. Repeatable."`
	FailOnRegression []string `sep:"none" placeholder:"METRIC" help:"Exit with 1 if a variant is clearly worse than the baseline. Repeatable."`
	Try              *int     `placeholder:"N" help:"Run only N rows, show every prompt and reply, and estimate the full run. No task is stored."`
}

// Help is the longer text of assay run --help.
func (runCommand) Help() string {
	return `Run again with the same data directory, an unfinished task continues and its errors are retried.

Exit status: 0 all scored; 1 a gate was missed; 2 bad input, and nothing was run; 3 stopped, or finished with errors.`
}

// Run checks everything that can be checked before the first call is made.
func (c *runCommand) Run(p *process) error {
	gates, err := c.gates()
	if err != nil {
		return err
	}
	file, err := readTaskFile(c.File)
	if err != nil {
		return err
	}
	if err := checkOutputs(c.Out, file); err != nil {
		return err
	}
	db, scheduler, closeAll, err := p.open(slog.New(slog.NewTextHandler(p.stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err != nil {
		return err
	}
	defer closeAll()
	scheduler.UseEnvironment(os.LookupEnv)
	w, err := db.WorkspaceNamed(p.ctx, "") // Default may have been deleted
	if err != nil {
		return err
	}
	sub, frozen, err := file.freeze(p, scheduler, w)
	if err == nil {
		err = gates.Check(frozen)
	}
	if err != nil {
		return err
	}
	if c.Try != nil {
		return c.try(p, scheduler, w, sub, frozen)
	}
	task, err := runToEnd(p, scheduler, w, sub, frozen)
	if err != nil {
		return err
	}
	return c.finish(p, w, task, gates)
}

func (c *runCommand) gates() (report.Gates, error) {
	gates := report.Gates{Min: map[string]float64{}, NoRegression: c.FailOnRegression}
	if c.Try != nil && len(c.Out)+len(c.Min)+len(c.FailOnRegression) > 0 {
		return gates, eval.Invalid("--try", "A trial has no results to write or gate on. Leave out --out, --min and --fail-on-regression.")
	}
	for _, gate := range c.Min {
		cut := strings.LastIndex(gate, "=")
		value, err := strconv.ParseFloat(strings.TrimSpace(gate[cut+1:]), 64)
		if cut < 1 || err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return gates, eval.Invalid("--min", "Expected METRIC=VALUE, such as correct=0.8, not “%s”.", gate)
		}
		metric := strings.TrimSpace(gate[:cut])
		if earlier, repeated := gates.Min[metric]; repeated {
			value = max(value, earlier)
		}
		gates.Min[metric] = value
	}
	return gates, nil
}

// runToEnd returns the task when it is at rest. A signal suspends it, and gives the calls in flight their grace.
func runToEnd(p *process, scheduler *jobs.Scheduler, w store.Workspace, sub store.Submission, frozen *eval.Frozen) (eval.Task, error) {
	id, continued, err := scheduler.StartOrContinue(p.ctx, w, sub, frozen)
	if err != nil {
		return eval.Task{}, err
	}
	if continued {
		fmt.Fprintln(p.stderr, "Continuing the unfinished task, and retrying its errors.")
	}
	ctx := context.WithoutCancel(p.ctx)
	meter := startMeter(p.stderr, func() (jobs.State, error) { return scheduler.State(ctx, w, id) })
	defer meter.stop()
	task, err := scheduler.Wait(p.ctx, w, id)
	if err == nil || p.ctx.Err() == nil {
		return task, err
	}
	if err := scheduler.Suspend(ctx, w, id); err != nil {
		if _, ended := errors.AsType[eval.Conflict](err); !ended {
			return task, err
		}
	}
	fmt.Fprintln(p.stderr, "\nStopping. Calls in flight get a few seconds to finish.")
	scheduler.Close()
	return w.Task(ctx, id)
}

func (c *runCommand) finish(p *process, w store.Workspace, task eval.Task, gates report.Gates) error {
	ctx := context.WithoutCancel(p.ctx)
	results, err := w.Results(ctx, task)
	if err != nil {
		return err
	}
	summary, err := results.Summary(ctx)
	if err != nil {
		return err
	}
	unwritten := writeOutputs(c.Out, func(file *os.File, format report.Format) error {
		return report.Export(ctx, file, format, task, summary, results)
	})
	if err := errors.Join(unwritten, c.print(p, summary)); err != nil {
		return exitError{exitIncomplete, err}
	}
	return conclude(p, task, gates.Missed(summary))
}

func (c *runCommand) print(p *process, summary *report.Summary) error {
	if c.JSON {
		return printJSON(p, summary)
	}
	return summary.WriteText(p.stdout)
}

func printJSON(p *process, value any) error {
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// conclude gives the exit status. An incomplete result outranks a missed gate, which it may have caused.
func conclude(p *process, task eval.Task, missed []string) error {
	for _, sentence := range missed {
		fmt.Fprintln(p.stderr, "Gate missed:", sentence)
	}
	switch {
	case task.Cause != "":
		return exitError{exitIncomplete, errors.New(task.Cause)}
	case task.Status != eval.Succeeded:
		return exitError{exitIncomplete, errors.New("Stopped. Run the same command again to continue.")}
	case task.Progress.Errors > 0:
		return exitError{exitIncomplete, fmt.Errorf("%d of %d outputs have errors. Run the same command again to retry them.",
			task.Progress.Errors, task.Progress.Total)}
	case len(missed) > 0:
		return exitError{status: exitGateMissed}
	}
	return nil
}
