package run

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"assay/eval"
	"assay/store"
)

// feedBytes is how much stored text a run holds in memory at once, unless a single row has more.
const feedBytes = 32 << 20

// queuedWork is a row, or the turns of a conversation, on its way to a goroutine, with the part of feedBytes that it takes.
type queuedWork struct {
	lines []eval.Line
	bytes int64
}

// feed streams the unfinished rows through a pool of goroutines, which grows if the limits are raised.
func (r *Run) feed(results *store.Results, w *worker, width func() int) error {
	lines, workers := make(chan queuedWork), 0
	memory := semaphore.NewWeighted(feedBytes)
	var pool sync.WaitGroup
	defer pool.Wait()
	defer close(lines)
	for work, err := range results.UnfinishedWork(r.calls) {
		if err != nil {
			return fmt.Errorf("read the rows: %w", err)
		}
		if workers < width() {
			workers++
			pool.Go(func() {
				for queued := range lines {
					r.finish(w, queued.lines)
					memory.Release(queued.bytes)
				}
			})
		}
		queued := queuedWork{lines: work}
		for _, line := range work {
			queued.bytes = min(queued.bytes+int64(line.Size()), feedBytes)
		}
		if memory.Acquire(r.accepting, queued.bytes) == nil {
			select {
			case lines <- queued:
			case <-r.accepting.Done():
			}
		}
		if r.accepting.Err() != nil {
			return nil
		}
	}
	return nil
}

func (r *Run) finish(w *worker, lines []eval.Line) {
	ctx, release := r.runner.memory.ForRow(r.calls)
	defer release()
	// The page that the row was read in would otherwise keep its new outputs in memory until every row was done.
	for i := range lines {
		lines[i].Results = slices.Clone(lines[i].Results)
	}
	_ = w.work(ctx, lines) // an error has already stopped the run
}
