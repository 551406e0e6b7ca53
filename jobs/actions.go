package jobs

import (
	"context"
	"fmt"

	"assay/eval"
	"assay/eval/plan"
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

// Resume continues a task that stopped short of its end. A limit that is not nil replaces its cap.
func (s *Scheduler) Resume(ctx context.Context, w store.Workspace, id int64, limit *eval.Cap) error {
	return s.requeue(ctx, w, id, limit, false)
}

// Retry does again the calls that ended in errors, and any other work that is left. Scores are kept.
func (s *Scheduler) Retry(ctx context.Context, w store.Workspace, id int64, limit *eval.Cap) error {
	return s.requeue(ctx, w, id, limit, true)
}

func (s *Scheduler) requeue(ctx context.Context, w store.Workspace, id int64, limit *eval.Cap, retry bool) error {
	task, err := w.Task(ctx, id)
	switch {
	case err != nil:
		return err
	case task.Status.Active():
		return eval.Conflict("This task is already running.")
	case retry && !task.CanRetry():
		return eval.Conflict("This task has no errors to retry.")
	case !retry && !task.CanResume():
		return eval.Conflict("This task has no work left to resume.")
	}
	if limit != nil {
		task.Spec.Cap = *limit
	}
	if err := adoptCorrections(ctx, w, task); err != nil {
		return err
	}
	return s.queueAgain(ctx, w, task, retry)
}

func (s *Scheduler) queueAgain(ctx context.Context, w store.Workspace, task eval.Task, retry bool) error {
	if err := plan.CheckCap(task.Spec.Cap, task.Frozen); err != nil {
		return err
	}
	if capBlocks(task, retry) {
		return eval.Conflict(CapReached(task.Spec.Cap, task.Usage))
	}
	if err := w.RequeueTask(ctx, task, retry); err != nil {
		return err
	}
	s.enqueue(task.ID)
	return nil
}

// NeedsNewCap reports whether only its cap keeps a task from being resumed or, with retry, from being retried.
func NeedsNewCap(task eval.Task, retry bool) bool {
	return capBlocks(task, retry) && (retry && task.CanRetry() || !retry && task.CanResume())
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
