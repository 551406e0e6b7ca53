package jobs

import (
	"fmt"
	"sync"

	"assay/eval"
	"assay/store"
)

// hopelessOutputs is how many of a task's very first calls to its applications must all fail for it to stop.
const hopelessOutputs = 50

// watch follows a run's results for the reasons that it has to stop itself.
type watch struct {
	// prepared is set before the first row, by the run's own goroutine.
	prepared bool

	mu     sync.Mutex
	frozen *eval.Frozen
	limit  eval.Cap
	spent  eval.Usage
	// failures counts the called applications' errors for as long as none has ever answered.
	failures int
	answered bool
}

func (w *watch) begin(task eval.Task) {
	w.prepared, w.frozen, w.limit, w.spent = true, task.Frozen, task.Spec.Cap, task.Usage
	w.answered = task.Progress.Done > task.Progress.Errors || task.SourceID != 0
}

func (w *watch) spend(usage eval.Usage) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.spent.Add(usage)
}

// see returns a reason to stop, if the change gives one.
func (w *watch) see(change store.Change) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.spent.Add(change.Spent.App)
	w.spent.Add(change.Spent.Judge)
	if reached := CapReached(w.limit, w.spent); reached != "" {
		return capError(reached)
	}
	variant := w.frozen.Variants[change.Variant]
	if w.answered || !change.NewOutput || variant.App.Kind == eval.AppRecorded {
		return nil
	}
	if w.answered = change.Result.Output.Error == ""; w.answered {
		return nil
	}
	if w.failures++; w.failures < hopelessOutputs {
		return nil
	}
	return blame(eval.Halt{Cause: fmt.Errorf("The application's first %d calls all failed, so the rest were not made. "+
		"The last one: %s", hopelessOutputs, change.Result.Output.Error)}, endpointsOf(variant)...)
}
