package jobs

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
)

// toleratedErrors is the share of a run's outputs that may have errors before the run counts as failed.
// Rows with errors drop out of the comparison, so an application that is partly down would otherwise pass.
const toleratedErrors = 0.05

// seeRunOut waits until a run's task is at rest, and records its result.
func (s *Scheduler) seeRunOut(ctx context.Context, w store.Workspace, scheduleID int64, run eval.ScheduledRun) error {
	task, err := s.waitUntilRecorded(ctx, w, run.TaskID)
	if err != nil {
		return err
	}
	schedule, err := w.Schedule(ctx, scheduleID) // its minimums and webhooks may have been edited meanwhile
	if err != nil {
		return err
	}
	switch {
	case task.Status == eval.Suspended && task.Cause.IsZero():
		run.Result, run.Verdict.Message = eval.RunSuspended, text.New("Someone suspended the run.")
	case task.Status != eval.Succeeded:
		run.Result, run.Verdict.Message = eval.RunFailed, task.Cause
	default:
		results, err := w.Results(ctx, task)
		if err != nil {
			return err
		}
		summary, err := report.Summarize(ctx, task, results)
		if err != nil {
			return err
		}
		run.Result, run.Verdict.Message = resultOf(summary, schedule.Settings.Min)
		// After a change of scorer or of most rows, the comparisons start afresh.
		run.Good = run.Result == eval.RunPassed || run.Result == eval.RunUncompared
	}
	return s.endRun(ctx, schedule, run)
}

// resultOf says how a run that reached its end came out. The verdict gives every reason, and the result the gravest.
func resultOf(s *report.Summary, minimums map[string]float64) (eval.RunResult, text.Message) {
	missed := report.Gates{Min: minimums}.Missed(s)
	var standing report.Standing
	var comparison, errs text.Message
	if s.Against != nil {
		standing, comparison = s.Against.Verdict.Standing, s.Against.Verdict.Headline.Message
	} else if len(s.Metrics) > 0 {
		comparison = text.New("There is no earlier run on these questions to compare with.")
	}
	if gaps := uncomparedRows(s); standing != report.NotCompared && len(gaps) > 0 {
		comparison = text.Sentences(text.Sentences(gaps...), comparison)
		if standing != report.Worse {
			standing = report.NotCompared
		}
	}
	if s.Progress.Errors > 0 {
		errs = text.New("%d of %d outputs have errors.", s.Progress.Errors, s.Progress.Total)
	}
	verdict := text.Sentences(errs, comparison, text.Sentences(missed...), s.Verdict.Headline.Message)
	for _, warning := range s.Verdict.Warnings {
		verdict = text.Sentences(verdict, warning.Message)
	}
	switch {
	case float64(s.Progress.Errors) > toleratedErrors*float64(s.Progress.Total):
		return eval.RunFailed, verdict
	case standing == report.Worse:
		return eval.RunWorse, verdict
	case len(missed) > 0:
		return eval.RunBelow, verdict
	case len(s.Metrics) > 0 && standing == report.NotCompared:
		return eval.RunUncompared, verdict
	}
	return eval.RunPassed, verdict
}

// uncomparedRows has a sentence for each variant of which the comparison does not cover most rows.
func uncomparedRows(s *report.Summary) (gaps []text.Message) {
	if s.Against == nil {
		return nil
	}
	for i, variant := range s.Variants {
		differences := s.Against.Metrics
		if i > 0 {
			differences = s.Against.Variants[variant.Name]
		}
		paired, scored := differences[s.Primary].Paired, variant.Metrics[s.Primary].Scored
		if !isMost(paired, scored) {
			gaps = append(gaps, text.New("For %s, %d of %d rows could be compared with “%s”.",
				eval.VariantLabel(variant.Name), text.Count(paired), text.Count(scored), s.Against.Task))
		}
	}
	return gaps
}

func (s *Scheduler) endRun(ctx context.Context, schedule store.Schedule, run eval.ScheduledRun) error {
	path := fmt.Sprintf("/w/%d/tasks/%d", schedule.WorkspaceID, run.TaskID)
	if run.TaskID == 0 {
		path = fmt.Sprintf("/w/%d/schedules/%d", schedule.WorkspaceID, schedule.TaskID)
	}
	return s.db.EndScheduledRun(ctx, schedule, run, eval.Alert{
		ID: rand.Text(), Result: run.Result, Name: schedule.Name, TaskID: run.TaskID, Verdict: run.Verdict.Message,
		Path: path, At: time.Now(),
	})
}
