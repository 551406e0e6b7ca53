package table

import (
	"context"

	"assay/eval/report"
	"assay/eval/text"
)

// Against sets a task against the earlier one, on each metric. It is for the terminal and the files.
func Against(ctx context.Context, s *report.Summary) Table {
	var t Table
	for _, pair := range s.AgainstPairs() {
		t.Title = text.T(ctx, "Against “%s”, on paired rows that both have scored", s.Against.Task)
		t.Lines = append(t.Lines, Differences(ctx, pair).Lines...)
	}
	return t
}
