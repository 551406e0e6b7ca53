package run

import (
	"sync"

	"assay/eval"
	"assay/eval/text"
)

// maxFirstFailures is on how many of its very first outputs an application or a judge must fail for a task to stop.
const maxFirstFailures = 50

// monitor stops a run that has reached its cap, or whose application or judge has never worked.
type monitor struct {
	// prepared is set before the first row, by the run's own goroutine.
	prepared bool

	mu    sync.Mutex
	limit eval.Cap
	spent eval.Usage
	// failures counts the errors of each step, the application's or a scorer's. A step is removed once it has worked.
	failures map[string]int
}

// begin is told how many outputs had errors in the task that this one reuses. Those are asked for again and may be all
// the work that is left, so their failing again says nothing about the application.
func (m *monitor) begin(task eval.Task, earlierErrors int) {
	m.prepared, m.limit, m.spent, m.failures = true, task.Spec.Cap, task.Usage, map[string]int{}
	// What a task has taken over shows nothing of whether its calls work today.
	onlyReused := task.Usage.Calls == 0 && task.Progress.Errors == 0 && task.Reused[eval.FromReused].Outputs > 0
	if onlyReused {
		m.failures[eval.NameApp] = -earlierErrors
	} else if task.Progress.Done == task.Progress.Errors {
		m.failures[eval.NameApp] = 0
	}
	// Judges are watched on a task's first run only, so that one who resumes it can have the other scores.
	if task.Progress.Done == 0 || onlyReused {
		m.failures[eval.NamePairwise] = 0
		for _, scorer := range task.Frozen.Scorers {
			m.failures[scorer.Name] = 0
		}
	}
}

// spend adds to the task's spending, and returns a reason to stop if that has reached its cap.
func (m *monitor) spend(usage eval.Usage) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.spent.Add(usage)
	if reached := CapReached(m.limit, m.spent); !reached.IsZero() {
		return capError(reached)
	}
	return nil
}

// wouldReachCap returns a reason to stop if spending that is not stored yet takes the task to its cap.
func (m *monitor) wouldReachCap(unsaved eval.Usage) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	unsaved.Add(m.spent)
	if reached := CapReached(m.limit, unsaved); !reached.IsZero() {
		return capError(reached)
	}
	return nil
}

// observe stops the run when a step that calls a model or a service has only ever failed.
func (m *monitor) observe(o *outputWork, step string, endpoints []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, counted := m.failures[step]; !counted || len(endpoints) == 0 {
		return
	}
	last, failed := o.change.Result.Errors()[step]
	switch preference := o.change.Result.Verdicts[step].Preference; {
	case preference != nil && preference.Identical, failed && step != eval.NameApp && !o.paid:
		// A judge that was not called, as on identical outputs or a blank reference, has shown nothing.
	case !failed:
		delete(m.failures, step)
	default:
		if m.failures[step]++; m.failures[step] == maxFirstFailures {
			o.stop(withEndpoints(eval.Halt{Cause: alwaysFailedError(step, last)}, endpoints...))
		}
	}
}

func alwaysFailedError(step string, lastError text.Message) error {
	if step == eval.NameApp {
		return text.Errorf("The application's first %d calls all failed, so the rest were not made. The last one: %s",
			maxFirstFailures, lastError)
	}
	return text.Errorf("The judge of “%s” gave no usable verdict on its first %d outputs, so the task stopped. "+
		"Fix the judge's model and retry the errors, copy the task with another judge, or resume it to go on regardless. "+
		"The last error: %s", eval.StepLabel(step), maxFirstFailures, lastError)
}
