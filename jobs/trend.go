package jobs

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
)

// Trend is Workspace.Trend, with the intervals that an earlier version of Assay stored worked out again.
func Trend(ctx context.Context, w store.Workspace, applicationID int64, limit int) ([]eval.TrendPoint, error) {
	outdated, err := w.OutdatedMeans(ctx, applicationID)
	if err != nil {
		return nil, err
	}
	trend, err := w.Trend(ctx, applicationID, limit)
	if err != nil {
		return nil, err
	}
	for i, point := range trend {
		if !slices.Contains(outdated, point.TaskID) {
			continue
		}
		results, err := w.TaskResults(ctx, point.TaskID)
		if err != nil {
			return nil, err
		}
		summary, err := report.Summarize(ctx, results.Task(), results)
		if err != nil {
			return nil, err
		}
		trend[i].Means = summary.Means()
		// A page must still show when the disk is full. Means that were not stored are worked out again.
		_ = w.RenewMeans(ctx, results.Task(), trend[i].Means)
	}
	return trend, nil
}
