package jobs

import (
	"context"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs/writing"
	"assay/store"
)

var writingPlaces = places{all: 8}

// StartWriting has questions written in the background, for a writing from writing.Prepare. It returns its ID.
func (s *Scheduler) StartWriting(ctx context.Context, w store.Workspace, prepared eval.Writing) (int64, error) {
	defer s.queue.changed.send()
	id, err := s.Writings.Start(ctx, w, prepared)
	if err == nil {
		s.Runner.StopWriting(id) // a run that is under way makes room for one with the new cap
	}
	return id, err
}

// ResumeWriting goes on with a stopped writing, under a new cap.
func (s *Scheduler) ResumeWriting(ctx context.Context, w store.Workspace, stopped eval.Writing, limit eval.Cap) error {
	defer s.queue.changed.send()
	err := writing.Resume(ctx, w, stopped, limit)
	if err == nil {
		s.Runner.StopWriting(stopped.ID) // as in StartWriting
	}
	return err
}

// StopWriting lets no new call start, and puts what has been written in the set. Calls in flight are added as they end.
func (s *Scheduler) StopWriting(ctx context.Context, w store.Workspace, id int64) error {
	if err := w.SuspendWriting(ctx, id); err != nil {
		return err
	}
	s.Runner.StopWriting(id)
	return s.publishWriting(ctx, w, id)
}

// DeleteWriting stops a writing, and erases it. Its set stays.
func (s *Scheduler) DeleteWriting(ctx context.Context, w store.Workspace, id int64) error {
	if err := w.DeleteWriting(ctx, id); err != nil {
		return err
	}
	s.Runner.StopWriting(id)
	s.Purge()
	return nil
}

// RunWriting makes the calls of a writing, in a process that does not Serve. Once ctx ends it starts no more.
func (s *Scheduler) RunWriting(ctx context.Context, id int64) error {
	defer context.AfterFunc(ctx, s.Stop)()
	_, err := s.writeQuestions(s.closing, store.Job{Subject: id})
	return err
}

func (s *Scheduler) writeQuestions(ctx context.Context, job store.Job) (never time.Time, _ error) {
	current, err := s.db.Writing(ctx, job.Subject)
	if errors.Is(err, eval.ErrNotFound) {
		return never, nil // it has been deleted
	} else if err != nil || current.Status != eval.Running {
		return never, err
	}
	status, cause, err := s.Runner.WriteQuestions(ctx, s.calls, current)
	if err != nil || ctx.Err() != nil {
		return never, err
	}
	// The set comes first, so that whoever sees the writing end finds it.
	w := s.db.In(current.WorkspaceID)
	if err := s.publishWriting(ctx, w, current.ID); eval.ProblemsIn(err) != nil {
		status, cause = eval.Failed, text.New("The questions could not be added to their set. %s", text.Of(err))
	} else if err != nil {
		return never, err
	} else if status == eval.Running {
		return time.Now(), nil // it was stopped, but may have been resumed since
	}
	return never, w.EndWriting(ctx, current, status, cause)
}

func (s *Scheduler) publishWriting(ctx context.Context, w store.Workspace, id int64) error {
	if _, err := s.Writings.Publish(ctx, w, id); !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	return nil
}
