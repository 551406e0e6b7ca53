package jobs

import (
	"context"
	"errors"
	"strings"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/sheet"
	"assay/store"
	"assay/testdata"
)

// SampleSetName is the name of the set that AddSample imports.
const SampleSetName = "Sample: support questions"

// IsSample says whether a task is the one that AddSample started: a server's first, on the sample set.
func IsSample(task eval.Task) bool {
	return task.ID == 1 && task.Frozen != nil && task.Frozen.Sets[0].Name == SampleSetName
}

// AddSample gives a new server's Default workspace the sample set, and starts the sample task on it.
// It does nothing where the sample is there already or someone may have deleted it.
func AddSample(ctx context.Context, s *Scheduler) error {
	if noneDeleted, err := s.db.NoSetDeletedYet(ctx); err != nil || !noneDeleted {
		return err
	}
	file, err := plan.Parse(testdata.SampleTask)
	if err != nil {
		return err
	}
	w, spec := s.db.In(store.DefaultWorkspaceID), file.Spec
	if _, err := w.TaskNamed(ctx, spec.Name); !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	staged, err := s.Imports.Stage(w, spec.Sets[0], strings.NewReader(testdata.SampleSet))
	if err != nil {
		return err
	}
	defer staged.Discard()
	staged.Choose(SampleSetName, sheet.Options{Roles: spec.Columns})
	set, err := s.Imports.FromFile(ctx, w, staged.State().Upload)
	if err != nil {
		return err
	}
	spec.Sets, spec.Columns = []string{set.Name}, eval.Roles{}
	_, err = s.Start(ctx, w, store.Submission{Spec: spec})
	return err
}
