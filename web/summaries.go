package web

import (
	"context"

	"assay/eval/report"
	"assay/store"
)

// keptSummaries is how many tasks' reports the server keeps. At 100,000 rows, a second view of a report takes 64 ms
// of CPU without them and 5 ms with them.
const keptSummaries = 16

// summary returns a task's report, which requests in any language share: do not change it.
func (s *Server) summary(ctx context.Context, results *store.Results) (*report.Summary, error) {
	task := results.Task()
	followed, err := results.FollowedDigest(ctx)
	if err != nil {
		return nil, err
	}
	return s.summaries.Get(ctx, task.ID, task.Revision+followed, func(ctx context.Context) (*report.Summary, error) {
		memo, _ := s.memos.Get(ctx, task.ID, 0, func(context.Context) (*report.Memo, error) { return &report.Memo{}, nil })
		return memo.Summarize(ctx, task, results)
	})
}

// readersSummary returns a task's report as the person asking may see it. Findings tell the scores of single rows,
// so there are none for someone who has yet to review any of the rows blind.
func (s *Server) readersSummary(r *request, results *store.Results) (*report.Summary, error) {
	if err := results.SealBlindScores(r.ctx, r.user.ID); err != nil {
		return nil, err
	}
	summary, err := s.summary(r.ctx, results)
	if err != nil || !summary.HasFindings() {
		return summary, err
	}
	withheld, err := results.WithheldRows(r.ctx, r.user.ID)
	if err != nil || len(withheld) > 0 {
		return summary.WithoutFindings(), err
	}
	return summary, nil
}
