package jobs

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/text"
	"assay/jobs/run"
	"assay/store"
)

// Terms say how a task is to go on. Nil changes nothing.
type Terms struct {
	// Cap, unless it is nil, replaces the task's.
	Cap *eval.Cap `json:"cap"`
	// Changes answers what Scheduler.Changes lists. Without an answer, changes that call for one are a Conflict.
	Changes Choice `json:"changes"`
}

// Choice says whether a task takes up what has changed since it was frozen.
type Choice string

// The choices.
const (
	TakeChanges   Choice = "take"
	IgnoreChanges Choice = "ignore"
)

// Resume continues a task that stopped short of its end.
func (s *Scheduler) Resume(ctx context.Context, w store.Workspace, id int64, terms *Terms) error {
	return s.requeue(ctx, w, id, *cmp.Or(terms, &Terms{}), false)
}

// Retry does again the calls that ended in errors, and any other work that is left. Scores are kept.
func (s *Scheduler) Retry(ctx context.Context, w store.Workspace, id int64, terms *Terms) error {
	return s.requeue(ctx, w, id, *cmp.Or(terms, &Terms{}), true)
}

func canContinue(task eval.Task, retry bool) bool {
	return retry && task.CanRetry() || !retry && task.CanResume()
}

func (s *Scheduler) requeue(ctx context.Context, w store.Workspace, id int64, terms Terms, retry bool) error {
	task, err := w.Task(ctx, id)
	switch {
	case err != nil:
		return err
	case terms.Changes != "" && terms.Changes != TakeChanges && terms.Changes != IgnoreChanges:
		return eval.Invalid("changes", "Say “%s” or “%s”.", TakeChanges, IgnoreChanges)
	case task.Status.Active():
		return eval.Conflict(text.New("This task is already running."))
	case retry && !task.CanRetry():
		return eval.Conflict(text.New("This task has no errors to retry."))
	case !retry && !task.CanResume():
		return eval.Conflict(text.New("This task has no work left to resume."))
	}
	left, err := readWorkLeft(ctx, w, task, retry)
	if err != nil {
		return err
	}
	if outputs, _ := left.count(task.Frozen, eval.Part{}); outputs == 0 && task.Finished() {
		return onlyApplicationErrors(task)
	}
	now, changes, err := s.frozenWithChanges(ctx, w, task, left)
	if err != nil {
		return err
	}
	if take, err := shouldTakeChanges(task, changes, terms.Changes); err != nil {
		return err
	} else if take {
		task.Frozen = withHistory(now, task, changes)
	}
	task.Spec.Cap, task.Kept = *cmp.Or(terms.Cap, &task.Spec.Cap), left.kept()
	return s.queueAgain(ctx, w, task, retry)
}

// onlyApplicationErrors refuses to retry a re-score in which no scorer has an error.
func onlyApplicationErrors(task eval.Task) error {
	if task.SourceDeleted {
		return eval.Conflict(text.New("Its errors are the application's, which a re-score never calls, and the original task " +
			"has been deleted. Copy this task to make all its outputs again."))
	}
	return eval.Conflict(text.New("Its errors are the application's, which a re-score never calls. " +
		"Retry them in the original task, then re-score that again."))
}

// shouldTakeChanges reports whether changes are to be taken up, or refuses a choice that is missing or cannot work.
func shouldTakeChanges(task eval.Task, changes []eval.Change, choice Choice) (take bool, err error) {
	required := slices.IndexFunc(changes, func(c eval.Change) bool { return c.Required })
	switch {
	case choice == IgnoreChanges && required >= 0:
		return false, eval.Conflict(text.New(
			"The task cannot go on as it started, because the key that it used is gone. %s", changes[required]))
	case choice == IgnoreChanges:
		return false, nil
	case choice == TakeChanges || !NeedsChoice(changes) || onlyFixesFailure(task, changes):
		return true, nil
	}
	listed := make([]text.Message, len(changes))
	for i, change := range changes {
		listed[i] = change.Words()
	}
	return false, eval.Conflict(text.New("Settings have changed since the task started. %s "+
		`Ask again with "changes": "take" to use them, or "ignore" to go on as before.`, text.Sentences(listed...)))
}

// NeedsChoice reports whether a task could go on both with and without some of the changes, or must move to another
// server. A new key alone needs none: keys are always read as they are now.
func NeedsChoice(changes []eval.Change) bool {
	return slices.ContainsFunc(changes, func(c eval.Change) bool { return !touchesOnly(c, eval.SettingKey) })
}

// onlyFixesFailure reports whether the changes do no more than say where to find what a task failed to reach.
func onlyFixesFailure(task eval.Task, changes []eval.Change) bool {
	return task.Status == eval.Failed && !slices.ContainsFunc(changes, func(c eval.Change) bool {
		failed := task.Usage.Calls == 0 || slices.Contains(task.HaltedBy, c.Key())
		address := touchesOnly(c, eval.SettingKey, eval.SettingRecord, "url") ||
			c.Kind == eval.PartModel && touchesOnly(c, eval.SettingKey, eval.SettingRecord, "base_url", "model")
		return !failed || !address
	})
}

func touchesOnly(change eval.Change, names ...string) bool {
	return change.Problem.IsZero() &&
		!slices.ContainsFunc(change.Settings, func(s eval.ChangedSetting) bool { return !slices.Contains(names, s.Name) })
}

// withHistory gives a task's new frozen spec what the old one had noted and learnt, and a note of each change.
func withHistory(now *eval.Frozen, task eval.Task, changes []eval.Change) *eval.Frozen {
	now.Notes, now.Streams = slices.Clone(task.Frozen.Notes), maps.Clone(task.Frozen.Streams)
	now.Past = task.Frozen.Past
	now.Mixed = mixedParts(task.Frozen, now, changes)
	for _, change := range changes {
		if !change.Problem.IsZero() {
			continue
		}
		now.Notes = append(now.Notes, text.Plural(change.Total,
			"A change was taken up with %[2]d of %[1]d output left to do. %[3]s",
			"A change was taken up with %[2]d of %[1]d outputs left to do. %[3]s", text.Count(change.Left), change))
		if change.Kind == eval.PartApp {
			delete(now.Streams, change.Name) // the changed application may stream in another way
		}
	}
	return now
}

func (s *Scheduler) queueAgain(ctx context.Context, w store.Workspace, task eval.Task, retry bool) error {
	if err := plan.CheckCap(task.Spec.Cap, task.Frozen); err != nil {
		return err
	}
	if capBlocks(task, retry) {
		return eval.Conflict(run.CapReached(task.Spec.Cap, task.Usage))
	}
	if err := w.RequeueTask(ctx, task, retry); err != nil {
		return err
	}
	s.enqueue(task.ID)
	return nil
}
