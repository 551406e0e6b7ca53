package python

import (
	"context"
	"crypto/sha256"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"assay/eval/text"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
)

// Runtime starts sandboxes. It is safe for concurrent use; a process needs only one.
type Runtime struct {
	// RowLimit is the time for a row. It must not change while a row runs.
	RowLimit time.Duration

	cacheDir string
	// loadLimit is the time for compiling the code and running its top level once.
	loadLimit time.Duration
	// workers is the most that one program runs.
	workers int
	// turns bounds the rows running across all programs. The limit is on the clock, so twenty scorers sharing two
	// cores would otherwise time each other out. It is twice workers, so that a slow program leaves room for others.
	turns *semaphore.Weighted
	// compiling lets one worker fill the cache, rather than all at once, until compiled is set.
	compiling *semaphore.Weighted
	compiled  atomic.Bool
	// sound holds the hashes of code that Check has passed, since an editor asks again at every change nearby.
	sound *lru.Cache[[sha256.Size]byte, bool]
}

// NewRuntime returns a Runtime, and starts nothing. The interpreter is compiled to machine code on first use and kept
// in cacheDir, which is made if need be. Workers execute what is there, so nobody else may be able to write to it.
func NewRuntime(cacheDir string) *Runtime {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	sound, _ := lru.New[[sha256.Size]byte, bool](256) // fails only for a size below 1
	return &Runtime{
		sound:     sound,
		cacheDir:  cacheDir,
		RowLimit:  timeLimit,
		loadLimit: timeLimit,
		workers:   workers,
		turns:     semaphore.NewWeighted(int64(2 * workers)),
		compiling: semaphore.NewWeighted(1),
	}
}

// Check compiles code, runs its top level and makes sure that it defines score(row). A fault in the code is a
// [*CodeError]; any other error is [ErrUnavailable] or the context's.
func (r *Runtime) Check(ctx context.Context, code string) error {
	hash := sha256.Sum256([]byte(code))
	if _, passed := r.sound.Get(hash); passed {
		return nil
	}
	if err := r.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.turns.Release(1)

	w, loaded, err := r.load(ctx, code)
	if errors.Is(err, ErrTimeout) {
		return &CodeError{Message: text.New(
			"the code outside score(row) was still running after %v; look for a loop that never ends", r.loadLimit)}
	}
	if err != nil {
		return err
	}
	w.stop()
	if loaded.Fault != nil {
		return loaded.Fault.err()
	}
	r.sound.Add(hash, true)
	return nil
}

// load starts a worker and gives it code. The worker comes back even if the reply holds a fault, unless it is spent.
func (r *Runtime) load(ctx context.Context, code string) (*worker, reply, error) {
	w, err := r.start(ctx)
	if err != nil {
		return nil, reply{}, err
	}
	loaded, err := w.ask(ctx, code, r.loadLimit)
	if err == nil && loaded.Spent {
		_, err = loaded.result()
	}
	if err != nil {
		w.stop()
		return nil, reply{}, err
	}
	return w, loaded, nil
}

func (r *Runtime) start(ctx context.Context) (*worker, error) {
	if err := r.compiling.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if r.compiled.Load() {
		r.compiling.Release(1)
	} else {
		defer r.compiling.Release(1)
	}

	w, err := startWorker(ctx, r.cacheDir)
	if errors.Is(err, errDied) {
		// A signal meant for Assay can reach a worker in the moment before it has a process group of its own.
		w, err = startWorker(ctx, r.cacheDir)
	}
	switch {
	case err == nil:
		r.compiled.Store(true)
		return w, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	// The cause stays text: a start that timed out is not a row's ErrTimeout.
	return nil, text.Errorf("%w: %s", ErrUnavailable, text.Of(err))
}
