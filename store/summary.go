package store

import (
	"context"

	"assay/eval/report"
)

// Summary returns the task's report. It is worked out again after any result or annotation, and shared until then:
// do not change it.
func (r *Results) Summary(ctx context.Context) (*report.Summary, error) {
	return r.db.caches.summaries.get(ctx, r.task.ID, r.task.Revision, func(ctx context.Context) (*report.Summary, error) {
		return report.Summarize(ctx, r.task, r)
	})
}
