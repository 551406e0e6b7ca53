package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs"
	"assay/store"
)

type runCommand struct {
	File             string   `arg:"" help:"The task file, in YAML or JSON."`
	Server           string   `placeholder:"URL" help:"Run on this server, with the API token in $ASSAY_TOKEN."`
	Name             string   `help:"Name the task this, whatever the file says."`
	Out              []string `sep:"none" placeholder:"FILE" help:"Write the results to a .xlsx, .csv or .jsonl file, or the summary to a .html, .md or .xml (JUnit) file. Repeatable."`
	JSON             bool     `name:"json" help:"Print the summary as JSON."`
	Min              []string `sep:"none" placeholder:"METRIC=VALUE" help:"Exit with 1 unless every variant's mean reaches the value. Repeatable."`
	FailOnRegression []string `sep:"none" placeholder:"METRIC" help:"Exit with 1 if a variant is clearly worse than the baseline, or than in the earlier task. Repeatable."`
	Against          *string  `placeholder:"TASK" help:"Compare with an earlier task: its name, 'last', or its .jsonl file."`
	Reuse            *string  `placeholder:"TASK" help:"Take over each output and verdict of an earlier task, or of 'last', whose request is the same."`
	Continue         bool     `help:"Continue the last task with this spec and retry its errors, even if it ran to its end or a gate is given."`
	TakeChanges      bool     `help:"Continue as --continue does, even if the settings of a model or the application have changed."`
	CheckJudges      bool     `help:"Also test each judge on planted faults, with up to 30 more outputs to judge."`
	Language         string   `placeholder:"TAG" help:"The language of the summary and the files, such as zh. Judges give their reasons in it too, unless the task file names one."`
	Try              *int     `placeholder:"N" help:"Run only N rows, show every prompt and reply, and estimate the full run. No task is stored."`
}

// Help is the longer text of assay run --help.
func (runCommand) Help() string {
	return `Run again on the same data directory or server, an unfinished task continues, unless a gate is given.
Otherwise a new task starts. With --continue, the last task keeps its outputs and only its errors are retried.

Exit status: 0 all scored; 1 a gate was missed; 2 bad input, and nothing was run; 3 stopped, or finished with errors.

Examples:

    assay run task.yaml --try 3
    assay run task.yaml --out results.xlsx --min correct=0.8
    assay run task.yaml --out report.html --out summary.md --out junit.xml
    assay run task.yaml --reuse last
    assay run task.yaml --check-judges
    assay run task.yaml --against main.jsonl --fail-on-regression correct
    assay run task.yaml --server https://assay.example.com \
        --fail-on-regression correct`
}

// Run checks everything that can be checked before the first call is made.
func (c *runCommand) Run(p *process) error {
	language, err := text.FindLanguage(c.Language)
	if err != nil {
		return eval.Invalid("--language", "%v", err)
	}
	p.ctx = text.WithLanguage(p.ctx, language)
	gates, err := c.gates()
	if err != nil {
		return err
	}
	file, err := readTaskFile(c.File)
	if err != nil {
		return err
	}
	if err := cmp.Or(checkOutputs(c.Out, file), c.checkAgainst(), c.checkReuse()); err != nil {
		return err
	}
	sub := store.Submission{Series: file.Spec.Name, Gates: eval.Gates(gates), Reuse: c.reuseName()}
	file.Spec.Name = cmp.Or(strings.TrimSpace(c.Name), file.Spec.Name)
	file.Spec.Language = cmp.Or(file.Spec.Language, language.Stored())
	at, err := c.place(p)
	if err != nil {
		return err
	}
	defer at.close()
	frozen, err := file.submit(p, at, sub)
	if err == nil && c.Against != nil {
		frozen, err = c.setAgainst(p, at, frozen)
	}
	if err == nil {
		err = cmp.Or(gates.Check(frozen), c.findJudgesToCheck(frozen))
	}
	if err != nil {
		return err
	}
	if c.Try != nil {
		return c.try(p, at)
	}
	task, err := c.runToEnd(p, at)
	if err != nil {
		return err
	}
	task.Frozen = cmp.Or(task.Frozen, frozen) // a server does not send it with a task
	return c.finish(p, at, task, gates)
}

func (c *runCommand) place(p *process) (place, error) {
	if c.Server != "" {
		return openRemote(p, c.Server)
	}
	return openLocal(p)
}

func (c *runCommand) gates() (report.Gates, error) {
	gates := report.Gates{Min: map[string]float64{}, NoRegression: c.FailOnRegression}
	if c.Try != nil && len(c.Out)+len(c.Min)+len(c.FailOnRegression) > 0 {
		return gates, eval.Invalid("--try",
			"A trial has no results to write or gate on. Leave out --out, --min and --fail-on-regression.")
	}
	if c.Try != nil && (c.Continue || c.TakeChanges) {
		return gates, eval.Invalid("--try", "A trial continues no task. Leave out --continue and --take-changes.")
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

// rerun says which earlier task may be continued. A gate judges only fresh outputs, unless the user asks otherwise.
func (c *runCommand) rerun() jobs.Rerun {
	switch {
	case c.TakeChanges:
		return jobs.RerunTakeChanges
	case c.Continue:
		return jobs.RerunErrors
	case len(c.Min)+len(c.FailOnRegression) > 0:
		return jobs.RerunNew
	}
	return jobs.RerunUnfinished
}

// tellStart says how much of a continued task is old, or that a task which was to be continued is not there.
func (c *runCommand) tellStart(ctx context.Context, p *process, at place, id int64, continued bool) {
	if !continued {
		if c.Continue || c.TakeChanges {
			p.tell(text.New("No task with this spec has work left or errors, so a new one starts."))
		}
		return
	}
	// A server that is away is waited for afterwards, and the summary has the count too.
	if state, err := at.state(ctx, id); err == nil {
		p.tell(text.New("Continuing “%s”. Old outputs, kept from before: %d of %d.",
			state.Name, text.Count(state.Kept.Outputs), text.Count(state.Progress.Total)))
	}
}

// runToEnd returns the task when it is at rest. A signal suspends it, and gives the calls in flight their grace.
func (c *runCommand) runToEnd(p *process, at place) (eval.Task, error) {
	if err := p.ctx.Err(); err != nil {
		return eval.Task{}, err
	}
	// A start that was cut off could leave a task running that nobody knows of.
	ctx := context.WithoutCancel(p.ctx)
	id, continued, err := at.start(ctx, c.rerun())
	if err != nil {
		return eval.Task{}, err
	}
	c.tellStart(ctx, p, at, id, continued)
	meter := startMeter(p.ctx, p.stderr, func() (jobs.State, error) { return at.state(ctx, id) })
	defer meter.stop()
	task, err := at.wait(p.ctx, id)
	if err == nil || p.ctx.Err() == nil {
		return task, err
	}
	if err := at.suspend(ctx, id); err != nil {
		if _, ended := errors.AsType[eval.Conflict](err); !ended {
			return task, text.Errorf("suspend the task: %w", err)
		}
	}
	fmt.Fprintf(p.stderr, "\n%s\n", text.T(p.ctx, "Stopping. Calls in flight get a few seconds to finish."))
	return at.settle(ctx, id)
}
