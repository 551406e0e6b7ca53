package run

import (
	"context"

	"assay/eval/report"
	"assay/store"
)

// indexFrom is the number of rows from which a page would be seen to wait for a task's index.
const indexFrom = 5000

// index stores the inputs and the clusters of a big task's rows. Finding them reads every row, which would otherwise
// fall to the first report, annotation or comparison. Those still do it if this fails, so an error is dropped.
func index(ctx context.Context, results *store.Results) {
	if frozen := results.Task().Frozen; frozen.Rows >= indexFrom {
		_, _ = results.RowKeys(ctx)
		_, _ = report.LoadClusters(ctx, frozen, results)
	}
}
