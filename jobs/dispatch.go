package jobs

import (
	"context"

	"assay/eval"
	"assay/jobs/run"
	"assay/store"
)

var taskPlaces = places{all: 32, big: 8}

// dispatch starts a run for each active task that has none, as far as there is room.
func (s *Scheduler) dispatch(ctx context.Context) error {
	tasks, err := s.db.ActiveTasks(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, task := range tasks {
		if ctx.Err() != nil || s.runs[task.ID] != nil || !s.serving && !s.queuedHere[task.ID] {
			continue
		}
		if taskPlaces.hasRoom(len(s.runs), task.Progress.Total-task.Progress.Done) {
			s.launch(task)
		}
	}
	return nil
}

// launch needs s.mu held.
func (s *Scheduler) launch(task eval.Task) {
	r := s.Runner.NewRun(s.closing, s.calls, task)
	s.runs[task.ID] = r
	s.goroutines.Go(func() {
		r.Execute(s.ended.send)
		s.mu.Lock()
		delete(s.runs, task.ID)
		s.mu.Unlock()
		s.ended.send()
		s.queued.send()
		s.purgeAfterRun()
	})
}

// enqueue tells the dispatcher of a task that has just been marked as queued.
func (s *Scheduler) enqueue(id int64) {
	s.mu.Lock()
	s.queuedHere[id] = true
	s.mu.Unlock()
	s.queued.send()
}

// willRun reports whether this scheduler runs an active task, or will when it has room.
func (s *Scheduler) willRun(id int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.serving || s.queuedHere[id]
}

func (s *Scheduler) runOf(id int64) *run.Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.runs[id]
}

// Wait returns a task once it is at rest, with its last calls stored.
func (s *Scheduler) Wait(ctx context.Context, w store.Workspace, id int64) (eval.Task, error) {
	for {
		ended, r := s.ended.next(), s.runOf(id)
		task, err := w.Task(ctx, id)
		if err != nil {
			return task, err
		}
		if r == nil && !task.Status.Active() && s.runOf(id) == nil || r != nil && r.Unrecorded() {
			return r.Overlay(task), nil
		}
		select {
		case <-ctx.Done():
			return task, ctx.Err()
		case <-ended:
		}
	}
}
