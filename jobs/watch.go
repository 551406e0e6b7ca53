package jobs

import (
	"fmt"
	"sync"

	"assay/eval"
)

// hopelessOutputs is on how many of its very first outputs an application or a judge must fail for a task to stop.
const hopelessOutputs = 50

// watch follows a run's results for the reasons that it has to stop itself.
type watch struct {
	// prepared is set before the first row, by the run's own goroutine.
	prepared bool

	mu    sync.Mutex
	limit eval.Cap
	spent eval.Usage
	// unproven counts the errors of each step, the application's or a scorer's, for as long as it has never worked.
	unproven map[string]int
}

func (w *watch) begin(task eval.Task) {
	w.prepared, w.limit, w.spent, w.unproven = true, task.Spec.Cap, task.Usage, map[string]int{}
	if task.Progress.Done == task.Progress.Errors {
		w.unproven[eval.NameApp] = 0
	}
	// Judges are watched on a task's first run only, so that one who resumes it can have the other scores.
	if task.Progress.Done == 0 {
		w.unproven[eval.NamePairwise] = 0
		for _, scorer := range task.Frozen.Scorers {
			w.unproven[scorer.Name] = 0
		}
	}
}

// spend adds to the task's spending, and returns a reason to stop if that has reached its cap.
func (w *watch) spend(usage eval.Usage) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.spent.Add(usage)
	if reached := CapReached(w.limit, w.spent); reached != "" {
		return capError(reached)
	}
	return nil
}

// wouldPass returns a reason to stop if spending that is not stored yet takes the task to its cap.
func (w *watch) wouldPass(unsaved eval.Usage) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	unsaved.Add(w.spent)
	if reached := CapReached(w.limit, unsaved); reached != "" {
		return capError(reached)
	}
	return nil
}

// observe stops the run when a step that calls a model or a service has only ever failed.
func (w *watch) observe(u *unit, step string, endpoints []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, unproven := w.unproven[step]; !unproven || len(endpoints) == 0 {
		return
	}
	last, failed := u.change.Result.Errors()[step]
	switch preference := u.change.Result.Verdicts[step].Preference; {
	case preference != nil && preference.Identical, failed && step != eval.NameApp && !u.paid:
		// A judge that was not called, as on identical outputs or a blank reference, has shown nothing.
	case !failed:
		delete(w.unproven, step)
	default:
		if w.unproven[step]++; w.unproven[step] == hopelessOutputs {
			u.stop(blame(eval.Halt{Cause: hopeless(step, last)}, endpoints...))
		}
	}
}

func hopeless(step, lastError string) error {
	if step == eval.NameApp {
		return fmt.Errorf("The application's first %d calls all failed, so the rest were not made. The last one: %s",
			hopelessOutputs, lastError)
	}
	return fmt.Errorf("The judge of “%s” gave no usable verdict on its first %d outputs, so the task stopped. "+
		"Fix the judge's model and retry the errors, copy the task with another judge, or resume it to go on regardless. "+
		"The last error: %s", step, hopelessOutputs, lastError)
}
