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

// queuedLine is a row on its way to a goroutine, with the part of feedBytes that it takes.
type queuedLine struct {
	line  eval.Line
	bytes int64
}

// feed streams the unfinished rows through a pool of goroutines, which grows if the limits are raised.
func (r *Run) feed(results *store.Results, w *worker, width func() int) error {
	lines, workers := make(chan queuedLine), 0
	memory := semaphore.NewWeighted(feedBytes)
	var pool sync.WaitGroup
	defer pool.Wait()
	defer close(lines)
	for line, err := range results.UnfinishedLines(r.calls) {
		if err != nil {
			return fmt.Errorf("read the rows: %w", err)
		}
		if workers < width() {
			workers++
			pool.Go(func() {
				for queued := range lines {
					r.finishLine(w, queued.line)
					memory.Release(queued.bytes)
				}
			})
		}
		queued := queuedLine{line, int64(min(line.Size(), feedBytes))}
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

func (r *Run) finishLine(w *worker, line eval.Line) {
	ctx, release := r.runner.memory.ForRow(r.calls)
	defer release()
	// The page that the row was read in would otherwise keep its new outputs in memory until every row was done.
	line.Results = slices.Clone(line.Results)
	_ = w.line(ctx, line) // an error has already stopped the run
}
