package score

import (
	"context"
	"errors"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"assay/eval/call"
)

// cheap is the work that a row's rules may do without waiting for a core. A task has hundreds of rows in hand,
// and a page waits behind every one that is running.
const cheap = 300 * time.Microsecond

// scoringCores leaves one core for pages, where there is more than one.
var scoringCores = int64(max(1, runtime.GOMAXPROCS(0)-1))

// cores are shared by the costly rows of every task.
var cores = semaphore.NewWeighted(scoringCores)

// effort is the work of one row's rules. A rule announces its work before doing it, as an estimate from the sizes of
// its texts and never from the clock.
//
// A cheap row is always finished, so an output that arrives while its task is stopping is stored with its score.
type effort struct {
	// ctx also ends when the run stops, from the moment that the row is no longer cheap. release is set from then.
	ctx     context.Context
	release func()
	// queue is the scorer's own. It keeps most of a task's rows out of the queue for cores, so that tasks take turns.
	queue   *semaphore.Weighted
	spent   time.Duration
	hasCore bool
}

// spend announces work, and waits for a core once the row is no longer cheap. Its error is the context's.
func (e *effort) spend(work time.Duration) error {
	if e.spent += work; e.spent <= cheap {
		return nil
	}
	if e.hasCore {
		return e.ctx.Err()
	}
	if e.release == nil {
		e.ctx, e.release = call.UntilStopped(e.ctx)
	}
	if err := e.queue.Acquire(e.ctx, 1); err != nil {
		return err
	}
	if err := cores.Acquire(e.ctx, 1); err != nil {
		e.queue.Release(1)
		return err
	}
	e.hasCore = true
	return nil
}

// read announces one pass over texts.
func (e *effort) read(perByte time.Duration, texts ...string) error {
	length := 0
	for _, text := range texts {
		length += len(text)
	}
	return e.spend(time.Duration(length) * perByte)
}

// interrupt returns the context that long work must watch.
func (e *effort) interrupt() context.Context {
	if e.hasCore {
		return e.ctx
	}
	return context.Background()
}

func (e *effort) end() {
	if e.hasCore {
		cores.Release(1)
		e.queue.Release(1)
	}
	if e.release != nil {
		e.release()
	}
}

// blameStop returns the reason why ctx has ended in place of err, so that stopped work is not a row's error.
func blameStop(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Rough times for a byte of text, by what is done with it.
const (
	toSearch    = 1 * time.Nanosecond
	toNormalize = 10 * time.Nanosecond
	toDecode    = 40 * time.Nanosecond
	toParse     = 150 * time.Nanosecond
)

// searchTime is the work of looking for a value in an output that is already normalised.
func searchTime(output, value string) time.Duration {
	return time.Duration(len(output))*toSearch + time.Duration(len(value))*toNormalize
}
