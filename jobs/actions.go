package jobs

import (
	"context"
	"fmt"

	"assay/eval"
	"assay/store"
)

// Suspend lets no new call of a task start. Those in flight finish and are stored.
func (s *Scheduler) Suspend(ctx context.Context, w store.Workspace, id int64) error {
	if err := w.SuspendTask(ctx, id); err != nil {
		return err
	}
	if r := s.runOf(id); r != nil {
		r.stop(errAsked)
	}
	s.announce()
	return nil
}

// NeedsNewCap reports whether only its cap keeps a task from being resumed or, with retry, from being retried.
func NeedsNewCap(task eval.Task, retry bool) bool {
	return capBlocks(task, retry) && canGoOn(task, retry)
}

func capBlocks(task eval.Task, retry bool) bool {
	return CapReached(task.Spec.Cap, task.Usage) != "" && (retry || !task.Progress.Finished())
}

// CapReached says in a sentence that spending has reached a cap. It returns "" if it has not.
func CapReached(limit eval.Cap, spent eval.Usage) string {
	const advice = " Raise or remove the cap to go on."
	switch {
	case limit.Cost > 0 && spent.Cost >= limit.Cost:
		return fmt.Sprintf("The task has reached its cost cap of %s.", eval.FormatCost(limit.Cost)) + advice
	case limit.Tokens > 0 && spent.Tokens() >= limit.Tokens:
		return fmt.Sprintf("The task has reached its cap of %d tokens.", limit.Tokens) + advice
	case limit != (eval.Cap{}) && spent.Uncounted >= blindCalls && spent.Tokens() == 0:
		return "The task's calls report no token counts, so its cap cannot be kept. Remove the cap to go on."
	}
	return ""
}

// blindCalls is how many calls without token counts show that a cap would never be reached.
const blindCalls = 10

// Delete makes a task vanish at once, in any state, and cuts off its calls. Its results are purged in the background.
func (s *Scheduler) Delete(ctx context.Context, w store.Workspace, id int64) error {
	if err := w.DeleteTask(ctx, id); err != nil {
		return err
	}
	if r := s.runOf(id); r != nil {
		r.abort()
	}
	s.announce()
	s.Purge()
	return nil
}

// AbortWorkspace cuts off the runs of a workspace that has been deleted, and purges it.
func (s *Scheduler) AbortWorkspace(id int64) {
	for _, taskID := range s.running() {
		if r := s.runOf(taskID); r != nil && r.w.ID == id {
			r.abort()
		}
	}
	s.Purge()
}
