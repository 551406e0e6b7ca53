package jobs

import (
	"context"

	"assay/eval"
	"assay/jobs/run"
	"assay/store"
)

// Suspend lets no new call of a task start. Those in flight finish and are stored.
func (s *Scheduler) Suspend(ctx context.Context, w store.Workspace, id int64) error {
	if err := w.SuspendTask(ctx, id); err != nil {
		return err
	}
	if r := s.runOf(id); r != nil {
		r.Stop()
	}
	s.ended.send()
	return nil
}

// NeedsNewCap reports whether only its cap keeps a task from being resumed or, with retry, from being retried.
func NeedsNewCap(task eval.Task, retry bool) bool {
	return capBlocks(task, retry) && canContinue(task, retry)
}

func capBlocks(task eval.Task, retry bool) bool {
	return !run.CapReached(task.Spec.Cap, task.Usage).IsZero() && (retry || !task.Progress.Finished())
}

// Delete makes a task vanish at once, in any state, and cuts off its calls. Its results are purged in the background.
func (s *Scheduler) Delete(ctx context.Context, w store.Workspace, id int64) error {
	if err := w.DeleteTask(ctx, id); err != nil {
		return err
	}
	if r := s.runOf(id); r != nil {
		r.Abort()
	}
	s.ended.send()
	s.Purge()
	return nil
}

// AbortWorkspace cuts off the runs and imports of a workspace that has been deleted, and purges it.
func (s *Scheduler) AbortWorkspace(id int64) {
	for _, taskID := range s.running() {
		if r := s.runOf(taskID); r != nil && r.WorkspaceID() == id {
			r.Abort()
		}
	}
	for _, upload := range s.Imports.StagedIn(s.db.In(id)) {
		upload.Discard()
	}
	s.Purge()
}
