package jobs

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"assay/eval"
	"assay/store"
)

// feedBytes is how much stored text a run has in hand at once, unless a single row has more.
const feedBytes = 32 << 20

// fedLine is a row on its way to a goroutine, with the part of feedBytes that it takes.
type fedLine struct {
	line  eval.Line
	bytes int64
}

// feed streams the unfinished rows through a pool of goroutines, which grows if the limits are raised.
func (r *run) feed(results *store.Results, w *worker, width func() int) error {
	lines, workers := make(chan fedLine), 0
	inHand := semaphore.NewWeighted(feedBytes)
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
				for fed := range lines {
					r.finishLine(w, fed.line)
					inHand.Release(fed.bytes)
				}
			})
		}
		fed := fedLine{line, int64(min(line.Size(), feedBytes))}
		if inHand.Acquire(r.going, fed.bytes) == nil {
			select {
			case lines <- fed:
			case <-r.going.Done():
			}
		}
		if r.going.Err() != nil {
			return nil
		}
	}
	return nil
}

func (r *run) finishLine(w *worker, line eval.Line) {
	ctx, release := r.s.memory.ForRow(r.calls)
	defer release()
	// The page that the row was read in would otherwise keep its new outputs in memory until every row was done.
	line.Results = slices.Clone(line.Results)
	_ = w.line(ctx, line) // an error has already stopped the run
}
