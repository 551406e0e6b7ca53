package jobs

import (
	"context"

	"assay/eval"
	"assay/jobs/checking"
	"assay/jobs/run"
	"assay/store"
)

// Try runs a trial, and remembers it so that its judges can be checked.
func (s *Scheduler) Try(ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen, rows int) (*run.Trial, error) {
	trial, err := s.Runner.Try(ctx, w, sub, frozen, rows)
	if err == nil {
		s.trials.Keep(s.Runner, w, sub.OwnerID, trial)
	}
	return trial, err
}

// OpenChecks begins a person's session on the checks of a task, or of a trial of their own.
func (s *Scheduler) OpenChecks(ctx context.Context, w store.Workspace, userID int64, of checking.Subject) (*checking.Session, error) {
	if of.TaskID == 0 {
		return s.trials.Open(w, userID, of.Trial)
	}
	return checking.OpenTask(ctx, w, of.TaskID, userID)
}

// StartCheck checks judges on planted faults: a task's in the background, and a trial's before it returns.
func (s *Scheduler) StartCheck(ctx context.Context, session *checking.Session, request checking.Request) error {
	defer s.queue.changed.send()
	return session.Start(ctx, request)
}

// RunChecks makes the calls of a task's checks, in a process that does not Serve. Once ctx ends it starts no more.
func (s *Scheduler) RunChecks(ctx context.Context, w store.Workspace, taskID int64) error {
	defer context.AfterFunc(ctx, s.Stop)()
	results, err := w.TaskResults(ctx, taskID)
	if err != nil {
		return err
	}
	checks, err := results.JudgeChecks(ctx)
	for _, check := range checks {
		if _, err := s.tryJudge(s.closing, store.Job{Subject: check.ID}); err != nil {
			return err
		}
	}
	return err
}
