package run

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
func (rn *Runner) Catalog(ctx context.Context, w store.Workspace, sub store.Submission) (plan.Catalog, error) {
	catalog := plan.Catalog{Python: rn.python, Env: rn.env}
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
func (rn *Runner) Check(ctx context.Context, w store.Workspace, sub store.Submission) (*eval.Frozen, error) {
	catalog, err := rn.Catalog(ctx, w, sub)
	if err != nil {
		return nil, err
	}
	frozen, err := plan.Check(ctx, sub.Spec, catalog)
	if err != nil {
		return nil, err
	}
	if sub.SourceID == 0 && frozen.Roles.Conversation != "" && frozen.Rows < frozen.SetRows() {
		if err := w.SampleConversations(ctx, frozen); err != nil {
			return nil, err
		}
	}
	if err := followEarlier(ctx, w, sub, frozen); err != nil {
		return nil, err
	}
	if sub.SourceID == 0 {
		if err := checkConversations(ctx, w.RowsOf(frozen), frozen); err != nil {
			return nil, err
		}
	}
	if err := checkAgainst(ctx, w, sub, frozen); err != nil {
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
func (rn *Runner) Freeze(ctx context.Context, w store.Workspace, sub store.Submission) (*eval.Frozen, error) {
	frozen, err := rn.Check(ctx, w, sub)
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
