// Package jobs schedules background work in goroutines of this process: tasks, and the jobs of one durable queue.
// The database holds both, so resuming, recovering from a crash and retrying errors are all the same thing:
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
	"assay/eval/text"
	"assay/jobs/checking"
	"assay/jobs/run"
	"assay/jobs/writing"
	"assay/store"
)

// Grace is how long calls in flight get to finish when the scheduler closes.
const Grace = 5 * time.Second

// places limits how many tasks, or jobs of one kind, run at once.
// Big ones cannot take every place, so a small one never waits behind them.
type places struct{ all, big int }

// smallOutputs is how many outputs a task or a job may have and still count as small.
const smallOutputs = 2000

func (p places) hasRoom(running, outputs int) bool {
	return running < p.big || outputs <= smallOutputs && running < p.all
}

// Scheduler runs the work of one data directory.
type Scheduler struct {
	Runner  *run.Runner
	Imports *Imports
	Exports *Exports
	// BaseURL is the address at which people reach the server, without a closing slash. It may be empty.
	// Set it before Serve.
	BaseURL string
	// Writings keeps written questions and their sets in step.
	Writings writing.Desk

	db    *store.DB
	log   *slog.Logger
	lock  *flock.Flock
	queue *queue
	// trials has the latest trials, whose judges can still be checked.
	trials checking.Trials
	// rerunning is held during StartOrContinue.
	rerunning sync.Mutex
	// unread is held while an upload of documents enters its folder, and while that is cleared.
	unread sync.Mutex

	// closing ends when Stop is called, and calls when the grace that follows is over.
	closing, calls         context.Context
	stopStarting, cutCalls context.CancelFunc
	goroutines             sync.WaitGroup
	// queued is signalled when a task may be ready to start, and ended is sent when one may have come to rest.
	queued signal
	ended  broadcast

	mu   sync.Mutex
	runs map[int64]*run.Run
	// queuedHere holds the tasks queued through this scheduler. With serving, it runs those of earlier processes too.
	queuedHere map[int64]bool
	serving    bool
}

// New takes ownership of the database's directory. It runs the tasks that are started through it.
func New(db *store.DB, log *slog.Logger) (*Scheduler, error) {
	lock := flock.New(filepath.Join(db.Dir(), store.LockFileName))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data directory: %w", err)
	} else if !locked {
		return nil, eval.Conflict(text.New("Another Assay process is using %s. "+
			"Stop it, choose another directory with --data, or send the task to that server with --server.", db.Dir()))
	}
	s := &Scheduler{
		Runner: run.NewRunner(db, log), db: db, log: log, lock: lock,
		queue: newQueue(db, log), queued: make(signal, 1), runs: map[int64]*run.Run{}, queuedHere: map[int64]bool{},
	}
	s.Imports = &Imports{db: db, log: log, queue: s.queue, purge: s.Purge}
	s.Exports = &Exports{db: db, log: log, queue: s.queue}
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
	if err := s.Imports.restore(s.closing); err != nil {
		s.Close()
		return nil, fmt.Errorf("find the imports that are queued: %w", err)
	}
	s.queue.handle(kind{purgeJob, places{all: 1}, s.purge})
	s.goroutines.Go(func() { s.queue.serve(s.closing) })
	s.goroutines.Go(func() { s.queued.each(s.closing, log, "start tasks", s.dispatch) })
	return s, nil
}

// Serve makes the scheduler continue the tasks that earlier processes left queued or running,
// and run every kind of job. Without it, the only jobs that run are purges. Call it once.
func (s *Scheduler) Serve() {
	s.mu.Lock()
	s.serving = true
	s.mu.Unlock()
	s.queued.send()
	if err := s.db.CountRestart(s.closing); err != nil {
		s.log.Error("count a restart", "error", err)
	}
	s.removeReadUploads(s.closing)
	s.queue.handle(
		kind{importJob, importPlaces, s.Imports.importStaged},
		kind{store.ExportJob, exportPlaces, s.Exports.write},
		kind{exportCleanupJob, places{all: 1}, s.Exports.cleanUp},
		kind{store.ReadingJob, readingPlaces, s.readDocuments},
		kind{store.JudgeTryJob, judgeTryPlaces, s.tryJudge},
		kind{store.ScheduleJob, schedulePlaces, s.keepSchedule},
		kind{store.AlertJob, alertPlaces, s.deliverAlert},
		kind{store.WritingJob, writingPlaces, s.writeQuestions},
		kind{store.ThemesJob, themePlaces, s.findThemes},
	)
	s.Purge()
}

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

func (s *Scheduler) running() []int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.runs))
}
