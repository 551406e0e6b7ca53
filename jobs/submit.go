package jobs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/report"
	"assay/store"
)

// Catalog gathers what a submission's names can refer to.
func (s *Scheduler) Catalog(ctx context.Context, w store.Workspace, sub store.Submission) (plan.Catalog, error) {
	catalog := plan.Catalog{Python: s.python, Env: s.env}
	var errs [5]error
	catalog.Models, errs[0] = w.Models(ctx)
	catalog.Applications, errs[1] = w.Applications(ctx)
	catalog.KnowledgeBases, errs[2] = w.KnowledgeBases(ctx)
	catalog.Templates, errs[3] = w.JudgeTemplates(ctx)
	if sub.SourceID == 0 {
		catalog.Sets, errs[4] = w.SetsNamed(ctx, sub.Spec.Sets)
		return catalog, errors.Join(errs[:]...)
	}
	source, err := w.Task(ctx, sub.SourceID)
	if errors.Is(err, eval.ErrNotFound) {
		return catalog, eval.Invalid("", "The task whose outputs were to be scored again has been deleted.")
	}
	catalog.Source = &source
	catalog.Sets, errs[4] = w.SetsOf(ctx, source)
	return catalog, errors.Join(err, errors.Join(errs[:]...))
}

// Check returns a submission's frozen spec, or eval.Problems. It calls no model and stores nothing.
func (s *Scheduler) Check(ctx context.Context, w store.Workspace, sub store.Submission) (*eval.Frozen, error) {
	catalog, err := s.Catalog(ctx, w, sub)
	if err != nil {
		return nil, err
	}
	frozen, err := plan.Check(ctx, sub.Spec, catalog)
	if err != nil {
		return nil, err
	}
	return frozen, checkLabels(ctx, w.RowsOf(frozen), frozen)
}

// checkLabels refuses a label that cannot be read, which would otherwise drop out of the agreement unseen.
func checkLabels(ctx context.Context, rows *store.TaskRows, frozen *eval.Frozen) error {
	for _, key := range slices.Sorted(maps.Keys(frozen.Labels)) {
		cells, err := rows.Column(ctx, frozen.Labels[key])
		if err != nil {
			return err
		}
		for position, cell := range cells {
			if cause := report.CheckLabel(frozen, key, cell); cause != nil {
				at, err := rows.Rows(ctx, []int{position})
				if err != nil {
					return err
				}
				return eval.Invalid("labels."+key, "Row %d of “%s”, column “%s”: %v", at[0].Number, at[0].Set, frozen.Labels[key], cause)
			}
		}
	}
	return nil
}

// Freeze checks a submission and pins its knowledge bases as they are now.
func (s *Scheduler) Freeze(ctx context.Context, w store.Workspace, sub store.Submission) (*eval.Frozen, error) {
	frozen, err := s.Check(ctx, w, sub)
	if err != nil {
		return nil, err
	}
	pinned := map[string]int64{}
	for _, variant := range frozen.Variants {
		k := variant.App.Knowledge
		if k == nil || k.Version != 0 {
			continue
		}
		if pinned[k.Name] == 0 {
			if pinned[k.Name], err = w.PinKnowledge(ctx, k.Name); err != nil {
				return nil, fmt.Errorf("pin the knowledge base %s: %w", k.Name, err)
			}
		}
		k.Version = pinned[k.Name]
	}
	return frozen, nil
}

// Start checks a submission, stores it as a task and queues it. Nothing is stored if it has problems.
func (s *Scheduler) Start(ctx context.Context, w store.Workspace, sub store.Submission) (int64, error) {
	frozen, err := s.Freeze(ctx, w, sub)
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
		return eval.Conflict("This task has already been started.")
	}
	_, err = s.Start(ctx, w, store.Submission{DraftID: id, SourceID: task.SourceID, Spec: task.Spec})
	return err
}
