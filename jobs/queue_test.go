package jobs

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"assay/store"
	"assay/store/storetest"
)

// queueRig is a queue with one kind of job, which reports each start and then waits to be told how to end.
type queueRig struct {
	*testing.T
	*queue
	started chan store.Job
	endings chan func() (time.Time, error)
	stop    func()
}

func newQueueRig(t *testing.T, db *store.DB) *queueRig {
	r := &queueRig{T: t, queue: newQueue(db, slog.New(slog.DiscardHandler)),
		started: make(chan store.Job, 10), endings: make(chan func() (time.Time, error))}
	r.handle(kind{"test", places{all: 2, big: 1}, func(ctx context.Context, job store.Job) (time.Time, error) {
		r.started <- job
		select {
		case end := <-r.endings:
			return end()
		case <-ctx.Done():
			return time.Time{}, ctx.Err()
		}
	}})
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() { r.serve(ctx); close(stopped) }()
	r.stop = func() { cancel(); <-stopped }
	t.Cleanup(r.stop)
	return r
}

func (r *queueRig) ok(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *queueRig) wantStart(subject int64) store.Job {
	job := <-r.started
	if r.Helper(); job.Subject != subject || job.RunAt.After(time.Now()) {
		r.Fatalf("%+v started, want subject %d when it is due", job, subject)
	}
	return job
}

func (r *queueRig) end(next time.Time, err error) {
	r.endings <- func() (time.Time, error) { return next, err }
}

func TestJobsRunWhenTheyAreDue(t *testing.T) {
	t.Parallel()
	r := newQueueRig(t, storetest.Open(t))
	r.ok(r.add(
		store.Job{Kind: "test", Subject: 1, RunAt: time.Now().Add(time.Hour)},
		store.Job{Kind: "test", Subject: 2, RunAt: time.Now().Add(30 * time.Millisecond)},
		store.Job{Kind: "of a later release"},
	))
	r.wantStart(2)
	r.end(time.Now().Add(30*time.Millisecond), nil)
	r.wantStart(2)
	r.ok(r.add(store.Job{Kind: "test", Subject: 1}))
	r.wantStart(1)
}

func TestAJobThatIsAddedWhileItRunsRunsOnceMore(t *testing.T) {
	t.Parallel()
	r := newQueueRig(t, storetest.Open(t))
	job := store.Job{Kind: "test", Subject: 1}
	r.ok(r.add(job))
	r.wantStart(1)
	r.ok(r.add(job, job))
	r.end(time.Time{}, nil)
	r.wantStart(1)
}

func TestSmallJobsPassBigOnesAndAFailedJobWaits(t *testing.T) {
	t.Parallel()
	r := newQueueRig(t, storetest.Open(t))
	const big = smallOutputs + 1
	r.ok(r.add(store.Job{Kind: "test", Subject: 1, Size: big}, store.Job{Kind: "test", Subject: 2, Size: big}))
	r.wantStart(1)
	r.ok(r.add(store.Job{Kind: "test", Subject: 3}))
	r.wantStart(3)
	r.ok(r.cancel("test", 3))
	r.end(time.Time{}, errors.New("failed"))
	r.wantStart(2)
	if jobs, err := r.db.Jobs(t.Context()); err != nil || len(jobs) != 2 || jobs[1].Subject != 1 || !jobs[1].RunAt.After(time.Now()) {
		t.Errorf("the queue is %+v (%v)", jobs, err)
	}
}

func TestAnInterruptedJobRunsInTheNextProcess(t *testing.T) {
	t.Parallel()
	r := newQueueRig(t, storetest.Open(t))
	r.ok(r.add(store.Job{Kind: "test", Subject: 1, Details: []byte(`{"a":1}`)}))
	r.wantStart(1)
	r.stop()
	r.ok(r.db.CountRestart(t.Context()))
	if job := newQueueRig(t, r.db).wantStart(1); job.Restarts != 1 || string(job.Details) != `{"a":1}` {
		t.Errorf("the job is %+v", job)
	}
}
