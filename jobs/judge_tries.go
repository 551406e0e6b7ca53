package jobs

import (
	"context"
	"errors"
	"time"

	"assay/eval"
	"assay/jobs/tuning"
	"assay/store"
)

var judgeTryPlaces = places{all: 8}

// StartTry checks a changed judge, and starts in the background what the request asks of it. It returns the try's ID.
func (s *Scheduler) StartTry(ctx context.Context, session *tuning.Session, request tuning.Request) (int64, error) {
	defer s.queue.changed.send()
	return session.Add(ctx, request)
}

// StopTry lets a task's running try start no more calls, nor wait for any. Those in flight are stored.
func (s *Scheduler) StopTry(ctx context.Context, session *tuning.Session) error {
	stopped, err := session.Suspend(ctx)
	for _, id := range stopped {
		s.queue.interrupt(store.JudgeTryJob, id)
	}
	return err
}

func (s *Scheduler) tryJudge(ctx context.Context, job store.Job) (time.Time, error) {
	try, err := s.db.JudgeTry(ctx, job.Subject)
	if errors.Is(err, eval.ErrNotFound) {
		return time.Time{}, nil // its task has been deleted
	} else if err != nil || try.Status != eval.Running {
		return time.Time{}, err
	}
	return time.Time{}, s.Runner.TryJudge(ctx, s.calls, try)
}
