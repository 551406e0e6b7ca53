package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"assay/store"
)

const (
	// retryDelay is how long work that has failed waits before it is tried again.
	retryDelay = 10 * time.Second
	// longestSleep bounds how late a job is after the machine has slept or its clock has been set, which timers ignore.
	longestSleep = 5 * time.Minute
	// maxRestarts is when a job that may be what exhausts the server's memory gives up, instead of doing so at every start.
	maxRestarts = 3
)

// kind says how to do one kind of job.
type kind struct {
	name   string
	places places
	// work does a job, and returns the time at which to run it again, or zero. After an error it runs again shortly.
	// After a crash it runs again from its start, so it must find out from the database what is left to do.
	work func(ctx context.Context, job store.Job) (next time.Time, err error)
}

// queue runs the jobs in the database as they fall due. While none is due, it only waits on a channel.
type queue struct {
	db  *store.DB
	log *slog.Logger
	// changed is signalled when a job has been added, has ended or has fallen due.
	changed    signal
	goroutines sync.WaitGroup

	// mu is held from listing the jobs to starting them, so that none starts after it has ended or been cancelled.
	mu sync.Mutex
	// kinds has the kinds that this process runs. Jobs of other kinds stay in the database.
	kinds map[string]*runningKind
	// alarm signals changed when the next job falls due.
	alarm *time.Timer
}

// runningKind is a kind with those of its jobs that are running, by subject.
type runningKind struct {
	kind
	jobs map[int64]runningJob
}

type runningJob struct {
	cancel context.CancelFunc
	ended  chan struct{}
}

func newQueue(db *store.DB, log *slog.Logger) *queue {
	return &queue{db: db, log: log, changed: make(signal, 1), kinds: map[string]*runningKind{}}
}

// handle has the queue run jobs of these kinds from now on.
func (q *queue) handle(kinds ...kind) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, k := range kinds {
		q.kinds[k.name] = &runningKind{k, map[int64]runningJob{}}
	}
	q.changed.send()
}

// add stores jobs. It is not cut short, since what calls for a job has usually been stored already.
func (q *queue) add(jobs ...store.Job) error {
	defer q.changed.send()
	return q.db.AddJobs(context.Background(), jobs...)
}

// serve runs jobs until ctx ends, and then waits for those that are running. They stay in the database.
func (q *queue) serve(ctx context.Context) {
	q.changed.each(ctx, q.log, "start jobs", q.startDue)
	q.goroutines.Wait()
}

func (q *queue) startDue(ctx context.Context) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	jobs, err := q.db.Jobs(ctx)
	if q.alarm != nil {
		q.alarm.Stop()
	}
	for _, job := range jobs {
		if wait := time.Until(job.RunAt); wait > 0 {
			q.alarm = time.AfterFunc(min(wait, longestSleep), q.changed.send)
			break
		}
		k := q.kinds[job.Kind]
		if k == nil || !k.places.hasRoom(len(k.jobs), job.Size) {
			continue
		}
		if _, running := k.jobs[job.Subject]; !running {
			q.start(ctx, k, job)
		}
	}
	return err
}

// start needs q.mu held.
func (q *queue) start(ctx context.Context, k *runningKind, job store.Job) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	k.jobs[job.Subject] = runningJob{cancel, ended}
	q.goroutines.Go(func() {
		q.do(ctx, k.kind, job)
		cancel()
		q.mu.Lock()
		delete(k.jobs, job.Subject)
		q.mu.Unlock()
		close(ended)
		q.changed.send()
	})
}

func (q *queue) do(ctx context.Context, k kind, job store.Job) {
	next, err := k.work(ctx, job)
	if ctx.Err() != nil {
		return // it was cancelled, or is left for the next process
	}
	if err != nil {
		q.log.Error("do a job", "kind", job.Kind, "subject", job.Subject, "error", err)
		next = time.Now().Add(retryDelay)
	}
	if err := q.db.EndJob(context.Background(), job, next); err != nil {
		q.log.Error("record the end of a job", "kind", job.Kind, "subject", job.Subject, "error", err)
		select { // it is still due, and would be started again at once
		case <-ctx.Done():
		case <-time.After(retryDelay):
		}
	}
}

// interrupt ends the context of a job that is running, without waiting. The job stays on the queue, and so runs again.
func (q *queue) interrupt(kind string, subject int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if k := q.kinds[kind]; k != nil {
		if job, running := k.jobs[subject]; running {
			job.cancel()
		}
	}
}

// cancel takes a job off the queue. If it is running, cancel cuts it off and waits for its end.
func (q *queue) cancel(kind string, subject int64) error {
	var job runningJob
	q.mu.Lock()
	if k := q.kinds[kind]; k != nil {
		job = k.jobs[subject]
	}
	if job.cancel != nil {
		job.cancel()
		defer func() { <-job.ended }()
	}
	defer q.mu.Unlock()
	return q.db.RemoveJob(context.Background(), kind, subject)
}
