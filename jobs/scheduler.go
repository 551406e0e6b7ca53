// Package jobs is the scheduler: it runs tasks, imports and exports in goroutines of this process.
// The database is its queue, so resuming, recovering from a crash and retrying errors are all the same thing:
// doing the work that has no stored result.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/python"
	"assay/store"
)

// Grace is how long calls in flight get to finish when the scheduler closes.
const Grace = 5 * time.Second

// Big tasks cannot take every place, so a small one never queues behind them.
const (
	maxRuns      = 32
	maxBigRuns   = 8
	smallOutputs = 2000
)

// Scheduler runs the work of one data directory.
type Scheduler struct {
	db     *store.DB
	log    *slog.Logger
	lock   *flock.Flock
	pool   *llm.Pool
	memory *llm.Memory
	python *python.Runtime
	env    func(string) (string, bool)
	stage  stage
	// trials has the person of each trial in progress, by the trial's *llm.Waits.
	trials sync.Map
	// rerunning is held during StartOrContinue.
	rerunning sync.Mutex

	// closing ends when Stop is called, and calls when the grace that follows is over.
	closing, calls         context.Context
	stopStarting, cutCalls context.CancelFunc
	goroutines             sync.WaitGroup
	wakeDispatch           chan struct{}
	wakePurge              chan struct{}
	wakeExports            chan struct{}

	mu   sync.Mutex
	runs map[int64]*run
	// own holds the tasks queued through this scheduler. With serving, it runs those of earlier processes too.
	own     map[int64]bool
	serving bool
	// ended is closed, and replaced, whenever a run or an export ends.
	ended chan struct{}
}

// New takes ownership of the database's directory. It runs the tasks that are started through it.
func New(db *store.DB, log *slog.Logger) (*Scheduler, error) {
	lock := flock.New(filepath.Join(db.Dir(), store.LockFileName))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data directory: %w", err)
	} else if !locked {
		return nil, eval.Conflict("Another Assay process is using " + db.Dir() +
			". Stop it, choose another directory with --data, or send the task to that server with --server.")
	}
	s := &Scheduler{
		memory: llm.NewMemory(db.Dir()),
		db:     db, log: log, lock: lock, pool: llm.NewPool(), python: python.NewRuntime(filepath.Join(db.Dir(), "cache")),
		wakeDispatch: make(chan struct{}, 1), wakePurge: make(chan struct{}, 1), wakeExports: make(chan struct{}, 1),
		runs: map[int64]*run{}, own: map[int64]bool{}, ended: make(chan struct{}),
	}
	s.closing, s.stopStarting = context.WithCancel(context.Background())
	s.calls, s.cutCalls = context.WithCancel(context.Background())
	if err := db.AbandonImports(s.closing); err != nil {
		s.Close()
		return nil, fmt.Errorf("give up interrupted imports: %w", err)
	}
	if err := db.CountListReferences(s.closing); err != nil {
		s.Close()
		return nil, fmt.Errorf("look for lists among the sets' references: %w", err)
	}
	s.clearStage()
	s.whenWoken(s.wakeDispatch, "start tasks", s.dispatch)
	s.servePurges()
	return s, nil
}

// Serve makes the scheduler continue the tasks that earlier processes left queued or running,
// and write exports. Call it once.
func (s *Scheduler) Serve() {
	s.mu.Lock()
	s.serving = true
	s.mu.Unlock()
	wake(s.wakeDispatch)
	s.serveExports()
	s.Purge()
}

// UseEnvironment lets specs define their own models and take keys from variables. Only the command line calls it,
// before anything else.
func (s *Scheduler) UseEnvironment(lookup func(string) (string, bool)) { s.env = lookup }

// Pool returns the process's one pool of model clients, whose limits every caller shares.
func (s *Scheduler) Pool() *llm.Pool { return s.pool }

// Stop starts no more calls, and cuts off those that are still in flight after the Grace.
// Running tasks stay marked as running, so that the next server continues them.
func (s *Scheduler) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopStarting()
	time.AfterFunc(Grace, s.cutCalls)
}

// Close stops, waits until the last results are stored, and gives up the directory. Closing again does nothing.
func (s *Scheduler) Close() {
	s.Stop()
	s.goroutines.Wait()
	if err := s.lock.Unlock(); err != nil {
		s.log.Error("unlock the data directory", "error", err)
	}
}

// Go runs work in the background. Its context ends when the scheduler closes, and Close waits for it.
// Go reports false, and runs nothing, after Close.
func (s *Scheduler) Go(work func(ctx context.Context)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Err() != nil {
		return false
	}
	s.goroutines.Go(func() { work(s.closing) })
	return true
}

func wake(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// whenWoken runs work after each signal, and again a little later if it fails. It costs nothing while idle.
func (s *Scheduler) whenWoken(signal chan struct{}, action string, work func(context.Context) error) {
	s.Go(func(ctx context.Context) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-signal:
			}
			if err := work(ctx); err != nil && ctx.Err() == nil {
				s.log.Error(action, "error", err)
				time.AfterFunc(10*time.Second, func() { wake(signal) })
			}
		}
	})
}

func (s *Scheduler) running() []int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.runs))
}
