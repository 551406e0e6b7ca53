package jobs

import (
	"context"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

// Start checks a submission, stores it as a task and queues it. Nothing is stored if it has problems.
func (s *Scheduler) Start(ctx context.Context, w store.Workspace, sub store.Submission) (int64, error) {
	frozen, err := s.Runner.Freeze(ctx, w, sub)
	if err != nil {
		return 0, err
	}
	return s.StartFrozen(ctx, w, sub, frozen)
}

// StartFrozen is Start for a caller that already has the result of Freeze.
func (s *Scheduler) StartFrozen(
	ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen,
) (int64, error) {
	id, err := w.StartTask(ctx, sub, frozen)
	if err == nil {
		s.enqueue(id)
	}
	return id, err
}

// StartDraft starts a draft as it is stored.
func (s *Scheduler) StartDraft(ctx context.Context, w store.Workspace, id int64) error {
	// Checking takes time, and starting stores the spec that was checked. A save in between must not be overwritten.
	last, err := w.LastSave(ctx, store.DraftRecord, id)
	if err != nil {
		return err
	}
	w = w.Editing(store.Edit{Seen: &last.Revision})
	task, err := w.Task(ctx, id)
	if err != nil {
		return err
	}
	if task.Status != eval.Draft {
		return eval.Conflict(text.New("This task has already been started."))
	}
	_, err = s.Start(ctx, w, store.Submission{DraftID: id, SourceID: task.SourceID, Spec: task.Spec})
	return err
}
