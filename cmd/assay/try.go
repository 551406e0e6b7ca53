package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs/checking"
	"assay/web/api"
)

func (c *runCommand) try(p *process, at place) error {
	meter := startLineMeter(p.stderr, func() (string, error) {
		trying, err := at.trying(p.ctx)
		return waitsText(trying.Waiting).In(p.ctx), err
	})
	trial, err := at.try(p.ctx, *c.Try)
	meter.stop()
	if _, halted := errors.AsType[eval.Conflict](err); halted {
		return exitError{exitIncomplete, err}
	}
	if err != nil {
		return err
	}
	var checks checking.Overview
	var unchecked error
	if c.CheckJudges {
		checks, unchecked = checkJudges(p, at, checking.Subject{Trial: trial.ID})
	}
	if c.JSON {
		err = printJSON(p, struct {
			api.Trial
			JudgeChecks map[string]report.JudgeCheck `json:"judge_checks,omitempty"`
		}{trial, checks.Found()})
	} else {
		printTrial(p.ctx, p.stdout, trial)
	}
	c.printTrialChecks(p, checks)
	if err == nil && unchecked != nil {
		err = exitError{exitIncomplete, unchecked}
	}
	for _, tried := range trial.Tried {
		if err == nil && len(tried.Result.Errors) > 0 {
			err = exitError{exitIncomplete, text.Errorf("The trial had errors.")}
		}
	}
	return err
}

func printTrial(ctx context.Context, out io.Writer, trial api.Trial) {
	for _, tried := range trial.Tried {
		result := tried.Result
		fmt.Fprintln(out, text.T(ctx, "%s, row %d, %s", result.Set, result.Row, eval.VariantLabel(result.Variant)))
		printBlock(out, text.T(ctx, "query"), tried.Query)
		printPrompts(ctx, out, eval.NameApp, tried.Exchanges)
		printBlock(out, text.T(ctx, "reasoning (not scored)"), result.Reasoning)
		printBlock(out, text.T(ctx, "output"), result.Output)
		printBlock(out, text.T(ctx, "error"), result.Errors[eval.NameApp].In(ctx))
		for i, metric := range trial.Metrics {
			if i == 0 || trial.Metrics[i-1].Scorer != metric.Scorer {
				printScorer(ctx, out, metric.Scorer, tried)
			}
			if score, ok := result.Scores[metric.Name]; ok {
				printBlock(out, metric.Name, cmp.Or(result.Categories[metric.Name], report.FormatValue(score))+"  "+result.Reasons[metric.Name].In(ctx))
			}
		}
		printScorer(ctx, out, eval.NamePairwise, tried)
		if preference := result.Pairwise; preference != nil {
			printBlock(out, eval.NamePairwise, preference.Outcome.Label().In(ctx)+"  "+preference.Reason.In(ctx))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, text.T(ctx, "%s", trial.Estimate))
}

func printScorer(ctx context.Context, out io.Writer, scorer string, tried api.Tried) {
	printPrompts(ctx, out, scorer, tried.Exchanges)
	printBlock(out, text.T(ctx, "%s error", eval.StepLabel(scorer)), tried.Result.Errors[scorer].In(ctx))
}

func printPrompts(ctx context.Context, out io.Writer, step string, exchanges map[string][]call.Exchange) {
	for _, exchange := range exchanges[step] {
		printBlock(out, text.T(ctx, "%s system prompt", step), exchange.System)
		printBlock(out, text.T(ctx, "%s prompt", step), exchange.User)
	}
}

// printBlock drops control characters, with which a model's text could drive the terminal.
func printBlock(out io.Writer, label, body string) {
	body = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.TrimSpace(body))
	if strings.Contains(body, "\n") {
		fmt.Fprintf(out, "  %s:\n    %s\n", label, strings.ReplaceAll(body, "\n", "\n    "))
	} else if body != "" {
		fmt.Fprintf(out, "  %s: %s\n", label, body)
	}
}
