package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/report"
	"assay/web/api"
)

func (c *runCommand) try(p *process, at place) error {
	meter := startLineMeter(p.stderr, func() (string, error) {
		trying, err := at.trying(p.ctx)
		return waitsText(trying.Waiting), err
	})
	trial, err := at.try(p.ctx, *c.Try)
	meter.stop()
	if _, halted := errors.AsType[eval.Conflict](err); halted {
		return exitError{exitIncomplete, err}
	}
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(p, trial)
	} else {
		printTrial(p.stdout, trial)
	}
	for _, tried := range trial.Tried {
		if err == nil && len(tried.Result.Errors) > 0 {
			err = exitError{exitIncomplete, errors.New("The trial had errors.")}
		}
	}
	return err
}

func printTrial(out io.Writer, trial api.Trial) {
	for _, tried := range trial.Tried {
		result := tried.Result
		fmt.Fprintf(out, "%s, row %d, %s\n", result.Set, result.Row, result.Variant)
		printBlock(out, "query", tried.Query)
		printPrompts(out, eval.NameApp, tried.Exchanges)
		printBlock(out, "reasoning (not scored)", result.Reasoning)
		printBlock(out, "output", result.Output)
		printBlock(out, "error", result.Errors[eval.NameApp])
		for i, metric := range trial.Metrics {
			if i == 0 || trial.Metrics[i-1].Scorer != metric.Scorer {
				printScorer(out, metric.Scorer, tried)
			}
			if score, ok := result.Scores[metric.Name]; ok {
				printBlock(out, metric.Name, report.FormatValue(score)+"  "+result.Reasons[metric.Name])
			}
		}
		printScorer(out, eval.NamePairwise, tried)
		if preference := result.Pairwise; preference != nil {
			printBlock(out, eval.NamePairwise, preference.Outcome.String()+"  "+preference.Reason)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, trial.Estimate)
}

func printScorer(out io.Writer, scorer string, tried api.Tried) {
	printPrompts(out, scorer, tried.Exchanges)
	printBlock(out, scorer+" error", tried.Result.Errors[scorer])
}

func printPrompts(out io.Writer, step string, exchanges map[string][]call.Exchange) {
	for _, exchange := range exchanges[step] {
		printBlock(out, step+" system prompt", exchange.System)
		printBlock(out, step+" prompt", exchange.User)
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
