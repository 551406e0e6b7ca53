package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"assay/eval"
	"assay/eval/export"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs/checking"
)

// finish writes the files and the summary of a task at rest, and gives the exit status.
func (c *runCommand) finish(p *process, at place, task eval.Task, gates report.Gates) error {
	var checks checking.Overview
	var unchecked error
	if c.CheckJudges && task.Finished() {
		checks, unchecked = checkJudges(p, at, checking.Subject{TaskID: task.ID})
	}
	ctx := context.WithoutCancel(p.ctx)
	summary, err := at.summary(ctx, task)
	if err != nil {
		return exitError{exitIncomplete, err}
	}
	paths := c.Out
	if !producedAnything(task, summary) {
		paths = withoutExisting(p, paths)
	}
	whole := export.Report{Summary: summary, Gates: gates, Link: at.reportURL()}
	var unread error
	if task.Progress.Errors > 0 {
		whole.Errors, unread = at.commonErrors(ctx, task)
	}
	unwritten := writeOutputs(paths, func(file *os.File, format eval.Format) error {
		if format.IsSummary() {
			return export.WriteSummary(ctx, file, format, whole)
		}
		return at.export(ctx, task, format, file)
	})
	unprinted := c.print(p, summary)
	tellErrorsAndLink(p, whole)
	if err := text.Join(unwritten, unprinted, unread); err != nil {
		return exitError{exitIncomplete, err}
	}
	c.printMisses(p, checks)
	if c.JSON {
		for _, warning := range summary.Verdict.Warnings {
			p.tell(warning.Message)
		}
	}
	if r := summary.MoreRows(); r != nil {
		fmt.Fprintln(p.stderr, text.T(ctx, "To run more rows and keep these, set sample: %d in the task file and add --reuse %q.",
			r.GrowTo, task.Name))
		if a := summary.Against; a != nil && !a.File && !a.Pinned {
			p.tell(text.New("Then give --against %q by name, since “last” may by now be this smaller sample.", a.Task))
		}
	}
	for _, sentence := range gates.Tolerated(summary) {
		fmt.Fprintln(p.stderr, text.T(ctx, "Gate met: %s", sentence))
	}
	err = conclude(p, task, gates.Missed(summary))
	if exit, _ := errors.AsType[exitError](err); unchecked != nil {
		return exitError{exitIncomplete, text.Join(unchecked, exit.cause)}
	}
	return err
}

// producedAnything reports whether the run brought its task to a good end, finished an output without an error,
// or got one from an application. Outputs that are only read from the set count once they are scored.
func producedAnything(task eval.Task, summary *report.Summary) bool {
	answered, called := 0, false
	for i, variant := range summary.Variants {
		answered += variant.Answered
		called = called || variant.Answered > 0 && task.Frozen.Variants[i].App.Kind != eval.AppRecorded
	}
	return task.Status == eval.Succeeded || task.Progress.Done-task.Progress.Errors > task.Kept.Finished ||
		called && answered > task.Kept.Outputs
}

// withoutExisting leaves out the paths that already hold a file of results, and says so. A summary is always
// replaced, since a pipeline would publish the old one as this run's.
func withoutExisting(p *process, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		if format, _ := eval.ParseFormat(path); format.IsSummary() {
			return false
		}
		_, err := os.Stat(path)
		if err == nil {
			fmt.Fprintln(p.stderr,
				text.T(p.ctx, "This run produced nothing, so %s is left as it was. It holds an earlier run's results.", path))
		}
		return err == nil
	})
}

func (c *runCommand) print(p *process, summary *report.Summary) error {
	if c.JSON {
		return printJSON(p, summary)
	}
	return export.WriteText(p.ctx, p.stdout, summary)
}

func printJSON(p *process, value any) error {
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// tellErrorsAndLink shows the commonest errors of a task's rows, which say what to put right before they are retried,
// and where the report can be read.
func tellErrorsAndLink(p *process, r export.Report) {
	for _, e := range r.Errors {
		fmt.Fprintln(p.stderr, report.DescribeError(p.ctx, e))
	}
	if r.Link != "" {
		p.tell(text.New("Report: %s", r.Link))
	}
}

// howToContinue ends the message of a run that left work or errors.
var howToContinue = text.New("To keep the finished outputs and do only the rest, run the command again with --continue. " +
	"If you first change a model or the application, use --take-changes instead.")

// conclude gives the exit status. An incomplete result outranks a missed gate, which it may have caused.
func conclude(p *process, task eval.Task, missed []text.Message) error {
	for _, sentence := range missed {
		fmt.Fprintln(p.stderr, text.T(p.ctx, "Gate missed: %s", sentence))
	}
	cause := task.Cause
	switch {
	case !cause.IsZero():
	case task.Status != eval.Succeeded:
		cause = text.New("Stopped.")
	case task.Progress.Errors > 0:
		cause = text.New("%d of %d outputs have errors.", task.Progress.Errors, task.Progress.Total)
	case len(missed) > 0:
		return exitError{status: exitGateMissed}
	default:
		return nil
	}
	return exitError{exitIncomplete, text.Lines(cause, howToContinue).Err()}
}
