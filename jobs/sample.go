package jobs

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/store"
	"assay/testdata"
)

// IsSampleSet says whether a name is that of the sample set, in any language.
func IsSampleSet(name string) bool {
	for _, sample := range testdata.Samples {
		if sample.SetName == name {
			return true
		}
	}
	return false
}

// IsSample says whether a task is the one that Assay itself started on the sample set.
func IsSample(task eval.Task) bool {
	return task.OwnerID == 0 && task.Frozen != nil && IsSampleSet(task.Frozen.Sets[0].Name)
}

// AddSample gives a new server's Default workspace the sample set, and starts the sample task on it.
// It does nothing where the sample is there already or someone may have deleted it.
func AddSample(ctx context.Context, s *Scheduler) error {
	if noneDeleted, err := s.db.NoSetDeletedYet(ctx); err != nil || !noneDeleted {
		return err
	}
	_, err := s.startSample(ctx, s.db.In(store.DefaultWorkspaceID), testdata.Samples[text.English.Tag])
	return err
}

// OpenSample returns the id of a workspace's sample task in the language of ctx, or else in English.
// It starts one that is missing.
func OpenSample(ctx context.Context, s *Scheduler, w store.Workspace) (int64, error) {
	return s.startSample(ctx, w, cmp.Or(testdata.Samples[text.LanguageOf(ctx).Tag], testdata.Samples[text.English.Tag]))
}

// TranslateSample replaces the English sample with the one in the language of ctx, if there is one. It is for the
// moment at which the first account is made: the server could not know the language before, and nobody has yet
// annotated the sample.
func TranslateSample(ctx context.Context, s *Scheduler) error {
	language := text.LanguageOf(ctx)
	sample, exists := testdata.Samples[language.Tag]
	if !exists || language == text.English {
		return nil
	}
	w := s.db.In(store.DefaultWorkspaceID)
	tasks, _, err := w.Tasks(ctx, store.TaskFilter{})
	if err != nil {
		return err
	}
	if _, err := s.startSample(ctx, w, sample); err != nil {
		return err
	}
	for _, task := range tasks {
		if IsSample(task) {
			return errors.Join(w.DeleteSet(ctx, task.Frozen.Sets[0].ID), s.Delete(ctx, w, task.ID))
		}
	}
	return nil
}

// addingSample makes the second of two clicks wait, and then find the task of the first.
var addingSample sync.Mutex

func (s *Scheduler) startSample(ctx context.Context, w store.Workspace, sample testdata.Sample) (int64, error) {
	source, err := testdata.Files.ReadFile(sample.TaskFile)
	if err != nil {
		return 0, err
	}
	file, err := plan.Parse(source)
	if err != nil {
		return 0, err
	}
	addingSample.Lock()
	defer addingSample.Unlock()
	if task, err := w.TaskNamed(ctx, file.Spec.Name); !errors.Is(err, eval.ErrNotFound) {
		return task.ID, err
	}
	if err := s.importSample(ctx, w, sample.SetName, &file.Spec); err != nil {
		return 0, err
	}
	return s.Start(ctx, w, store.Submission{Spec: file.Spec})
}

// importSample saves the file that a spec names as a set, and has the spec name the set instead.
func (s *Scheduler) importSample(ctx context.Context, w store.Workspace, name string, spec *eval.Spec) error {
	rows, err := testdata.Files.Open(spec.Sets[0])
	if err != nil {
		return err
	}
	staged, err := s.Imports.Stage(w, spec.Sets[0], rows)
	if err != nil {
		return err
	}
	defer staged.Discard()
	staged.Choose(name, sheet.Options{Roles: spec.Columns})
	set, err := s.Imports.FromFile(ctx, w, staged.State().Upload)
	spec.Sets, spec.Columns = []string{set.Name}, eval.Roles{}
	return err
}
