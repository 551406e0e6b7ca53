package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/report"
	"assay/jobs"
	"assay/store"
)

func (c *runCommand) try(p *process, scheduler *jobs.Scheduler, w store.Workspace, sub store.Submission, frozen *eval.Frozen) error {
	trial, err := scheduler.Try(p.ctx, w, sub, frozen, *c.Try)
	if _, halted := errors.AsType[eval.Conflict](err); halted {
		return exitError{exitIncomplete, err}
	}
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(p, trialJSON(trial))
	} else {
		printTrial(p.stdout, trial)
	}
	for _, line := range trial.Lines {
		for _, result := range line.Results {
			if err == nil && result.Errors() != nil {
				err = exitError{exitIncomplete, errors.New("The trial had errors.")}
			}
		}
	}
	return err
}

func trialJSON(trial *jobs.Trial) any {
	type tried struct {
		Result    report.ResultLine         `json:"result"`
		Exchanges map[string][]llm.Exchange `json:"exchanges"`
	}
	var lines []tried
	for _, line := range trial.Lines {
		for variant, result := range report.ResultLines(trial.Task, line.Line, nil) {
			lines = append(lines, tried{result, line.Exchanges[variant]})
		}
	}
	return map[string]any{"name": trial.Task.Name, "tried": lines, "estimate": trial.Estimate}
}

func printTrial(out io.Writer, trial *jobs.Trial) {
	frozen := trial.Task.Frozen
	for _, line := range trial.Lines {
		for variant, result := range line.Results {
			fmt.Fprintf(out, "%s, row %d, %s\n", line.Row.Set, line.Row.Number, frozen.Variants[variant].Name)
			printBlock(out, "query", line.Row.Query())
			printPrompts(out, eval.NameApp, line.Exchanges[variant])
			printBlock(out, "output", result.Output.Text)
			printBlock(out, "error", result.Output.Error)
			for _, scorer := range frozen.Scorers {
				printPrompts(out, scorer.Name, line.Exchanges[variant])
				printVerdict(out, scorer.Name, result.Verdicts[scorer.Name])
			}
			printPrompts(out, eval.NamePairwise, line.Exchanges[variant])
			printVerdict(out, eval.NamePairwise, result.Verdicts[eval.NamePairwise])
			fmt.Fprintln(out)
		}
	}
	fmt.Fprintln(out, trial.Estimate)
}

func printPrompts(out io.Writer, step string, exchanges map[string][]llm.Exchange) {
	for _, exchange := range exchanges[step] {
		printBlock(out, step+" system prompt", exchange.System)
		printBlock(out, step+" prompt", exchange.User)
	}
}

func printVerdict(out io.Writer, scorer string, verdict eval.Verdict) {
	printBlock(out, scorer+" error", verdict.Error)
	for _, score := range verdict.Scores {
		printBlock(out, score.Metric, report.FormatValue(score.Value)+"  "+score.Reason)
	}
	if preference := verdict.Preference; preference != nil {
		printBlock(out, scorer, preference.Outcome.String()+"  "+preference.Reason)
	}
}

// printBlock drops control characters, with which a model's text could drive the terminal.
func printBlock(out io.Writer, label, text string) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.TrimSpace(text))
	if strings.Contains(text, "\n") {
		fmt.Fprintf(out, "  %s:\n    %s\n", label, strings.ReplaceAll(text, "\n", "\n    "))
	} else if text != "" {
		fmt.Fprintf(out, "  %s: %s\n", label, text)
	}
}
