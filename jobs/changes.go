package jobs

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/text"
	"assay/store"
)

// Changes lists what has changed, since a task at rest was frozen, in the saved models, applications and knowledge
// bases that resuming it would use; with retry, that retrying its errors would.
func (s *Scheduler) Changes(ctx context.Context, w store.Workspace, task eval.Task, retry bool) ([]eval.Change, error) {
	if !canContinue(task, retry) {
		return nil, nil
	}
	left, err := readWorkLeft(ctx, w, task, retry)
	if err != nil {
		return nil, err
	}
	_, changes, err := s.frozenWithChanges(ctx, w, task, left)
	return changes, err
}

// frozenWithChanges returns a task's frozen spec with the changes that bear on its work left, and those changes.
// A part that has nothing left to do stays as it was, so that the report still describes what made its results.
func (s *Scheduler) frozenWithChanges(
	ctx context.Context, w store.Workspace, task eval.Task, left workLeft,
) (*eval.Frozen, []eval.Change, error) {
	catalog, err := s.Runner.Catalog(ctx, w, store.Submission{})
	if err != nil {
		return nil, nil, err
	}
	now, problems := plan.Update(task, catalog)
	if task.SourceID == 0 {
		if err := pinPresentDocuments(ctx, w, now); err != nil {
			return nil, nil, err
		}
	}
	changes, err := changesBetween(ctx, w, task, now)
	for _, problem := range slices.Backward(problems) {
		part := eval.Part{Kind: eval.PartApp, Name: problem.Field}
		changes = slices.DeleteFunc(changes, func(c eval.Change) bool { return c.Part == part })
		changes = slices.Insert(changes, 0, eval.Change{Part: part, Problem: text.Public{Message: problem.Message}})
	}
	var relevant []eval.Change
	for _, change := range changes {
		change = left.withWorkAffected(now, change)
		if change.Left > 0 || change.Total > 0 && slices.Contains(HaltingParts(task), change.Part) {
			relevant = append(relevant, change)
		} else {
			revertPart(now, task.Frozen, change.Part)
		}
	}
	dropUnusedModels(now)
	return now, relevant, err
}

// pinPresentDocuments moves a frozen spec on to its saved knowledge bases as they are now.
// One that has been deleted or emptied keeps its version.
func pinPresentDocuments(ctx context.Context, w store.Workspace, frozen *eval.Frozen) error {
	for i, variant := range frozen.Variants {
		if k := variant.App.Knowledge; k != nil && k.Path == "" {
			version, err := w.PinKnowledge(ctx, k.Name)
			if eval.ProblemsIn(err) != nil && k.Version != 0 {
				continue
			}
			if err != nil {
				return err
			}
			present := *k
			present.Version = version
			frozen.Variants[i].App.Knowledge = &present
		}
	}
	return nil
}

// revertPart gives one part of now the settings that it has in then.
func revertPart(now, then *eval.Frozen, part eval.Part) {
	switch {
	case part.Kind == eval.PartModel:
		now.Models[part.Name] = then.Models[part.Name]
	case part.Kind == eval.PartApp:
		variant := then.VariantIndex(part.Name)
		now.Variants[variant] = then.Variants[variant]
	case part.Name == eval.NamePairwise:
		now.Judge = then.Judge
	default:
		i := slices.IndexFunc(then.Scorers, func(s eval.Scorer) bool { return s.Name == part.Name })
		now.Scorers[i] = then.Scorers[i]
	}
}
