package web

import (
	"cmp"
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
	reportview "assay/views/report"
)

const changesPerPage = 25

// compare compares the tasks ?before= and ?after=. Given only the later, it takes the task that its report
// opens against, or else the last one before it that shares an input.
func (s *Server) compare(r *request) error {
	var c reportview.Comparison
	err := fillComparison(r, &c)
	if conflict, ok := errors.AsType[eval.Conflict](err); ok {
		c.Refusal = text.Of(conflict)
	} else if err != nil {
		return err
	}
	if err := s.warnOfJudges(r, c); err != nil {
		return err
	}
	return r.render(reportview.ComparePage(c))
}

// warnOfJudges puts the warnings of both tasks' reports beside the verdict of their comparison.
func (s *Server) warnOfJudges(r *request, c reportview.Comparison) error {
	if c.Result == nil || c.Result.Summary == nil {
		return nil
	}
	sides := []reportview.ComparedTask{c.After}
	if c.Before.Task.ID != c.After.Task.ID {
		sides = append(sides, c.Before)
	}
	for _, side := range sides {
		results, stored := side.Source.(*store.Results)
		if !stored || side.File || report.JudgedMetrics(side.Task.Frozen) == nil {
			continue
		}
		summary, err := s.summary(r.ctx, results)
		if err != nil {
			return err
		}
		for _, warning := range summary.Verdict.Warnings {
			warning.Message = text.New("%s: %s", side.Task.Name, warning.Message)
			c.Result.Verdict.Warnings = append(c.Result.Verdict.Warnings, warning)
		}
	}
	return nil
}

func fillComparison(r *request, c *reportview.Comparison) (err error) {
	afterID, beforeID := r.queryID("after"), r.queryID("before")
	if c.After.Choices, err = r.workspace.ComparableTasks(r.ctx, 0); err != nil {
		return err
	}
	if c.Before.Choices, err = r.workspace.ComparableTasks(r.ctx, afterID); err != nil {
		return err
	}
	after, err := fillComparedTask(r, &c.After, eval.Earlier{TaskID: afterID}, r.QueryParam("after_variant"))
	if err != nil {
		return err
	}
	earlier := eval.Earlier{TaskID: cmp.Or(beforeID, taskBefore(c.Before.Choices, afterID))}
	if own := c.After.Task.Against; own != nil && cmp.Or(beforeID, own.TaskID) == own.TaskID {
		if own.File || slices.Contains(c.Before.Choices, store.TaskName{ID: own.TaskID, Name: own.Name}) {
			earlier = *own
		}
	}
	before, err := fillComparedTask(r, &c.Before, earlier, r.QueryParam("before_variant"))
	switch {
	case err != nil || after == nil:
		return err
	case before == nil && len(c.Before.Choices) < 2:
		return eval.Conflict(text.New("No other finished task with scores shares a question with this one. " +
			"Copy it, change something, and compare the two."))
	case before == nil:
		return nil
	case earlier.TaskID == afterID && c.Before.Variant == c.After.Variant:
		return eval.Conflict(text.New("Both sides are the same. Pick two different tasks, or two variants of one."))
	}
	if c.Result, err = report.CompareVariants(r.ctx, c.Before.Side, c.After.Side); err != nil {
		return err
	}
	return fillChanges(r, c, before, after)
}

// taskBefore returns the newest of the tasks that is older than id, or 0.
func taskBefore(newestFirst []store.TaskName, id int64) int64 {
	for _, task := range newestFirst {
		if task.ID < id {
			return task.ID
		}
	}
	return 0
}

// fillComparedTask fills one side, and returns its results, or nil if no task is picked. A variant that the task lacks
// was left in the form by the task picked before, and gives way to the baseline.
func fillComparedTask(r *request, side *reportview.ComparedTask, picked eval.Earlier, variant string) (*store.Results, error) {
	if picked.TaskID == 0 {
		return nil, nil
	}
	results, err := r.workspace.EarlierResults(r.ctx, picked)
	if err != nil {
		return nil, err
	}
	task := results.Task()
	side.File = picked.File
	side.Side = report.Side{Task: task, Source: results, Variant: max(task.Frozen.VariantIndex(variant), 0)}
	if own := (store.TaskName{ID: task.ID, Name: task.Name}); !slices.Contains(side.Choices, own) {
		side.Choices = append(side.Choices, own)
	}
	if !task.Finished() {
		return nil, eval.Conflict(text.New("“%s” has not finished. Compare it once it has.", task.Name))
	}
	return results, nil
}

// fillChanges reads one page of the rows that changed on ?metric=, or with ?only= just the better or the worse,
// or else the edited rows.
func fillChanges(r *request, c *reportview.Comparison, before, after *store.Results) error {
	if err := errors.Join(before.Reveal(r.ctx, r.user.ID), after.Reveal(r.ctx, r.user.ID)); err != nil {
		return err
	}
	if c.Result.Summary == nil || r.QueryParam("only") == string(reportview.OnlyEdited) {
		return fillEditedRows(r, c, before, after)
	}
	c.Metric = c.Result.Primary
	changes := c.Result.Changes
	asked := r.QueryParam("metric")
	if asked != c.Metric && slices.ContainsFunc(c.Result.Metrics, func(m eval.Metric) bool { return m.Name == asked }) {
		c.Metric, changes = asked, c.Result.ChangesOn(asked)
	}
	if only := report.Standing(r.QueryParam("only")); only == report.Better || only == report.Worse {
		c.Only = only
		changes = slices.DeleteFunc(slices.Clone(changes), func(change report.Change) bool { return change.Standing != only })
	}
	c.Paging = r.paging(changesPerPage)
	c.Paging.Total, c.Paging.URL.Fragment = len(changes), "changes"
	var err error
	c.Changes, err = changedRows(r.ctx, comparedResults{before, c.Before.Variant}, comparedResults{after, c.After.Variant},
		c.Metric, pageOf(changes, c.Paging))
	return err
}

func fillEditedRows(r *request, c *reportview.Comparison, before, after *store.Results) error {
	positions := c.Result.Pairing.Positions(true)
	c.Only, c.Metric, c.Paging = reportview.OnlyEdited, r.QueryParam("metric"), r.paging(changesPerPage)
	c.Paging.Total, c.Paging.URL.Fragment = len(positions[1]), "changes"
	beforeLines, err := before.ExcerptsAt(r.ctx, pageOf(positions[0], c.Paging))
	if err != nil {
		return err
	}
	afterLines, err := after.ExcerptsAt(r.ctx, pageOf(positions[1], c.Paging))
	for i, line := range afterLines {
		c.Changes = append(c.Changes, reportview.ChangedRow{BeforeLine: beforeLines[i], AfterLine: line})
	}
	return err
}
