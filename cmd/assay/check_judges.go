package main

import (
	"context"
	"fmt"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs/checking"
)

// findJudgesToCheck refuses --check-judges, before any call is paid for, unless some judge has faults to plant.
func (c *runCommand) findJudgesToCheck(frozen *eval.Frozen) error {
	if !c.CheckJudges {
		return nil
	}
	var obstacles []text.Message
	for _, planting := range checking.Plantings(frozen) {
		obstacle := checking.Obstacle(planting)
		if obstacle.IsZero() {
			return nil
		}
		obstacles = append(obstacles, withAdvice(obstacle, planting.BuiltIn, planting.Faults))
	}
	if obstacles == nil {
		obstacles = append(obstacles, text.Of(checking.ErrNoJudge))
	}
	return eval.Invalid("--check-judges", "%s", text.Sentences(obstacles...))
}

// withAdvice says how a task file gives the faults of a judge that still needs them.
func withAdvice(obstacle text.Message, builtIn bool, faults []eval.Fault) text.Message {
	if builtIn || len(faults) > 0 {
		return obstacle
	}
	return text.Sentences(obstacle, text.New("Add faults: [...] to its scorer, with any of %s.", text.And(eval.Faults)))
}

// checkJudges tells what the checks will cost, makes them, and returns what they found. It is an error if none could
// be made, or if one is incomplete.
func checkJudges(p *process, at place, of checking.Subject) (checking.Overview, error) {
	planned, err := at.judgeChecks(p.ctx, of)
	if err != nil {
		return planned, err
	}
	possible := false
	for _, judge := range planned.Judges {
		if judge.Obstacle.IsZero() {
			possible = true
			p.tell(text.New("Checking the judge of %s. %s", eval.MetricLabel(judge.Metric), judge.Price()))
		} else {
			p.tell(text.New("The judge of %s is not checked. %s", eval.MetricLabel(judge.Metric), withAdvice(judge.Obstacle.Message, judge.BuiltIn, judge.Faults)))
		}
	}
	if !possible {
		return planned, text.Errorf("No judge could be checked on planted faults.")
	}
	if err := at.checkJudges(p.ctx, of); err != nil && p.ctx.Err() == nil {
		return planned, err
	} else if p.ctx.Err() != nil {
		return planned, text.Errorf("Stopped before the judges had been checked.")
	}
	found, err := at.judgeChecks(context.WithoutCancel(p.ctx), of)
	for _, judge := range found.Judges {
		if spent := judge.SpentWords(); !spent.IsZero() {
			p.tell(text.New("%s: %s", eval.MetricLabel(judge.Metric), spent))
		}
		if check := judge.Check; check != nil && (check.Errors > 0 || !check.Cause.IsZero()) {
			why := text.Sentences(check.Cause.Message, judge.Error.Message)
			if judge.OverCap {
				why = text.Sentences(why, text.New("Raise the cap in the task file, and add --reuse last to pay only for the rest."))
			}
			err = text.Join(err, text.Errorf("The check of %s is incomplete. %s", eval.MetricLabel(judge.Metric), why))
		}
	}
	return found, err
}

// printMisses shows each copy that a judge got wrong. They stay out of the way of JSON.
func (c *runCommand) printMisses(p *process, checks checking.Overview) {
	const longest = 1000
	out := p.stdout
	if c.JSON {
		out = p.stderr
	}
	for _, judge := range checks.Judges {
		if len(judge.Misses) > 0 {
			fmt.Fprintf(out, "\n%s\n", report.Printable(text.T(p.ctx, "What the judge of %s got wrong", eval.MetricLabel(judge.Metric))))
		}
		for _, miss := range judge.Misses {
			fmt.Fprintln(out, report.Printable(miss.Words().In(p.ctx)))
			printBlock(out, text.T(p.ctx, "query"), eval.Shorten(miss.Query, longest))
			printBlock(out, text.T(p.ctx, "original"), eval.Shorten(miss.Original, longest))
			printBlock(out, text.T(p.ctx, "copy"), eval.Shorten(miss.Copy, longest))
			printBlock(out, text.T(p.ctx, "reason"), eval.Shorten(miss.Reason.In(p.ctx), longest))
		}
	}
}

// printTrialChecks follows a trial's text with what its checks found.
func (c *runCommand) printTrialChecks(p *process, checks checking.Overview) {
	if found := checks.Found(); len(found) > 0 && !c.JSON {
		fmt.Fprintln(p.stdout)
		for _, judge := range checks.Judges {
			if judge.Check != nil {
				fmt.Fprintln(p.stdout, report.Printable(judge.Trust().Line.In(p.ctx)))
			}
		}
		fmt.Fprintln(p.stdout, report.CheckLimits.In(p.ctx))
	}
	c.printMisses(p, checks)
}
