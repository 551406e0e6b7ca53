package jobs

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/store"
)

// StartOrContinue runs a task file. If the latest task of the same name and work is unfinished or has errors,
// it continues that one and retries the errors. Otherwise it starts a new one, under a numbered name if need be.
func (s *Scheduler) StartOrContinue(
	ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen,
) (id int64, continued bool, err error) {
	task, found, err := latestTwin(ctx, w, sub.Spec.Name, frozen)
	if err != nil {
		return 0, false, err
	}
	if found && (task.Status != eval.Succeeded || task.Progress.Errors > 0) {
		return task.ID, true, s.takeUp(ctx, w, task, sub.Spec, frozen)
	}
	if sub.Spec.Name, err = w.FreeTaskName(ctx, sub.Spec.Name); err != nil {
		return 0, false, err
	}
	id, err = s.StartFrozen(ctx, w, sub, frozen)
	return id, false, err
}

func (s *Scheduler) takeUp(ctx context.Context, w store.Workspace, task eval.Task, spec eval.Spec, frozen *eval.Frozen) error {
	if task.Status.Active() {
		if s.runOf(task.ID) != nil {
			return nil
		}
		// A process that was killed left it so.
		if err := w.SuspendTask(ctx, task.ID); err != nil {
			return err
		}
	}
	spec.Name, frozen.Notes = task.Name, task.Frozen.Notes
	task.Spec, task.Frozen = spec, frozen
	return s.queueAgain(ctx, w, task, true)
}

// latestTwin looks through the series "name", "name (2)"… for the newest task that does the same work.
// The series has gaps where tasks have been deleted.
func latestTwin(ctx context.Context, w store.Workspace, name string, frozen *eval.Frozen) (eval.Task, bool, error) {
	// A long name loses its end to the number.
	start := []rune(name)
	start = start[:min(len(start), eval.MaxNameLength/2)]
	tasks, _, err := w.Tasks(ctx, store.TaskFilter{Search: string(start), Started: true})
	wanted := workOf(frozen)
	for _, task := range tasks {
		if inSeries(task.Name, name) && task.SourceID == 0 && workOf(task.Frozen) == wanted {
			return task, true, err
		}
	}
	return eval.Task{}, false, err
}

func inSeries(candidate, name string) bool {
	n, _ := strconv.Atoi(strings.TrimSuffix(candidate[strings.LastIndex(candidate, "(")+1:], ")"))
	return candidate == name || candidate == store.NumberedName(name, n)
}

// workOf describes a frozen spec without its keys and limits, which can change with no effect on results.
func workOf(frozen *eval.Frozen) string {
	work := *frozen
	work.Notes, work.Models, work.Variants = nil, maps.Clone(work.Models), slices.Clone(work.Variants)
	work.Breakdown = "" // a reader of the report may have picked another
	for name, model := range work.Models {
		model.Limits, model.APIKeyEnv, model.HasKey = eval.Limits{}, "", false
		work.Models[name] = model
	}
	for i := range work.Variants {
		work.Variants[i].App.Limits = eval.Limits{}
	}
	text, _ := json.Marshal(work) // it has been, or is about to be, stored as JSON
	return string(text)
}
