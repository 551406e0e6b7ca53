package report

import (
	"context"
	"net/url"
	"strconv"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

// Comparison is what the page that compares two tasks shows.
type Comparison struct {
	Before, After ComparedTask
	// Refusal says why the two cannot be compared. Result is nil then, and while a task is still to be picked.
	Refusal text.Message
	Result  *report.TaskComparison

	// Metric and Only, if it is not empty, choose the changes. Changes is one page of them.
	Metric  string
	Only    report.Standing
	Changes []ChangedRow
	Paging  kit.Paging
}

// OnlyEdited is the value of a Comparison's Only that lists the edited rows, in place of those whose score moved.
const OnlyEdited report.Standing = "edited"

// ComparedTask is one side of a Comparison. Its Task is zero until one is picked from Choices.
type ComparedTask struct {
	report.Side
	Choices []store.TaskName
	// File says that the task holds the results of a JSONL file, and has no pages of its own.
	File bool
}

func (t ComparedTask) variantName() string { return t.Task.Frozen.Variants[t.Variant].Name }

func (t ComparedTask) options(ctx context.Context) []kit.Option {
	options := []kit.Option{{Label: text.T(ctx, "Pick a task")}}
	for _, task := range t.Choices {
		options = append(options, kit.Option{Value: strconv.FormatInt(task.ID, 10), Label: task.Name})
	}
	return options
}

// changesURL is the address of the same comparison with another list of changes.
func (c Comparison) changesURL(ctx context.Context, metric string, only report.Standing) string {
	query := url.Values{"metric": {metric}}
	for key, side := range map[string]ComparedTask{"before": c.Before, "after": c.After} {
		query.Set(key, strconv.FormatInt(side.Task.ID, 10))
		if side.Variant > 0 {
			query.Set(key+"_variant", side.variantName())
		}
	}
	if only != "" {
		query.Set("only", string(only))
	}
	return kit.URL(ctx, "/compare") + "?" + query.Encode() + "#changes"
}

// figures links the rows that are better or worse. The other counts cover shared rows, which no grid lists.
func (c Comparison) figures(ctx context.Context) figures {
	return figures{c.Result.Summary, func(filter views.RowFilter) string {
		if filter.Versus != report.Better && filter.Versus != report.Worse {
			return ""
		}
		return c.changesURL(ctx, filter.Metric, filter.Versus)
	}}
}

func (c Comparison) metricTabs(ctx context.Context) []kit.Link {
	var tabs []kit.Link
	for _, metric := range c.Result.Metrics {
		tabs = append(tabs, kit.Link{Label: eval.MetricLabel(metric.Name).In(ctx), URL: c.changesURL(ctx, metric.Name, c.Only), Current: metric.Name == c.Metric})
	}
	return tabs
}
