package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/diff"
	"assay/eval/text"
	"assay/store"
)

// Rerun says which earlier task, if any, a spec that is run again may continue. Continuing retries its errors too.
type Rerun string

// The ways to run a spec again, which are modes of the API too. Each continues what the one before it does, and more.
const (
	// RerunNew continues nothing.
	RerunNew Rerun = "new"
	// RerunUnfinished continues the latest task that does the same work, if it has never run to its end.
	// Clients send it unasked on every run, so it must never pass a finished task's outputs off as new ones.
	RerunUnfinished Rerun = "continue"
	// RerunErrors continues it also if it ran to its end with errors.
	RerunErrors Rerun = "retry"
	// RerunTakeChanges continues it even if the settings of its models, applications or judges' models differ.
	RerunTakeChanges Rerun = "take-changes"
)

// Reruns lists every Rerun.
var Reruns = []Rerun{RerunNew, RerunUnfinished, RerunErrors, RerunTakeChanges}

// StartOrContinue runs a task file. It continues an earlier task of the same name, as far as rerun allows.
// Otherwise it starts a new one, under a numbered name if need be.
func (s *Scheduler) StartOrContinue(
	ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen, rerun Rerun,
) (id int64, continued bool, err error) {
	// Of two commands at once, the second must see what the first has started or continued.
	s.rerunning.Lock()
	defer s.rerunning.Unlock()
	sub.Series = cmp.Or(sub.Series, sub.Spec.Name)
	describe := workOf
	if rerun == RerunTakeChanges {
		describe = outlineOf
	}
	task, found, err := latestWithSameWork(ctx, w, sub.Spec.Name, frozen, describe)
	if err != nil {
		return 0, false, err
	}
	if found && rerun.continues(task) && rerun.allowsReuse(task, frozen) {
		if err := keepAgainst(frozen, task); err != nil {
			return 0, false, err
		}
		if !sub.Gates.IsZero() {
			task.Gates = sub.Gates
		}
		return task.ID, true, s.continueAs(ctx, w, task, sub.Spec, frozen)
	}
	sub.Numbered = true
	id, err = s.StartFrozen(ctx, w, sub, frozen)
	return id, false, err
}

func (r Rerun) continues(task eval.Task) bool {
	switch r {
	case RerunNew:
		return false
	case RerunUnfinished:
		return !task.Finished() && !task.Reopened
	}
	return task.Status != eval.Succeeded || task.Progress.Errors > 0
}

// allowsReuse reports whether a task has reused what a command asks for. Only a command that is told to continue may
// take up a task with reused results without asking for them.
func (r Rerun) allowsReuse(task eval.Task, now *eval.Frozen) bool {
	had := task.Frozen.Reuses
	if now.Reuses == nil {
		return had == nil || r != RerunUnfinished
	}
	return now.Reuses.TaskID == task.ID || had != nil && had.TaskID == now.Reuses.TaskID
}

// continueAs continues a task under a task file's present spec, and notes for the report how that differs.
func (s *Scheduler) continueAs(ctx context.Context, w store.Workspace, task eval.Task, spec eval.Spec, frozen *eval.Frozen) error {
	spec.Language, frozen.Language = task.Spec.Language, task.Frozen.Language
	left, err := readWorkLeft(ctx, w, task, true)
	if err != nil {
		return err
	}
	if task.Kept = left.kept(); task.Status.Active() {
		if s.willRun(task.ID) {
			return join(ctx, w, task, frozen)
		}
		// A process that was killed left it so.
		if err := w.SuspendTask(ctx, task.ID); err != nil {
			return err
		}
	}
	changes, err := changesBetween(ctx, w, task, frozen)
	if err != nil {
		return err
	}
	for i, change := range changes {
		changes[i] = left.withWorkAffected(frozen, change)
	}
	spec.Name = task.Name
	keepReferenceList(withHistory(frozen, task, changes), task.Frozen)
	task.Spec, task.Frozen = spec, frozen
	return s.queueAgain(ctx, w, task, true)
}

// keepAgainst leaves a continued task compared with what it was, unless another task is named. A task that ended with
// errors can itself be the one that "last" stands for.
func keepAgainst(now *eval.Frozen, task eval.Task) error {
	itself := now.Against != nil && now.Against.TaskID == task.ID
	if itself && task.Frozen.Against == nil {
		return eval.Invalid("against", "“%s” is the task that would be continued, so it cannot be the earlier one. "+
			"Name another, or start a new task.", task.Name)
	}
	if itself || now.Against == nil {
		now.Against = task.Frozen.Against
	}
	return nil
}

// keepReferenceList has a continued task read lists as it did at its start, so that all its rows are scored alike.
func keepReferenceList(now, then *eval.Frozen) {
	if then.ReferenceList == "" && now.ReferenceList != "" {
		now.AddNote(text.New("This task started without reference_list, so a reference that is a list counts as plain text in " +
			"every row. Re-score it to read each list as one answer."))
	}
	now.ReferenceList = then.ReferenceList
}

// join lets a second command follow a task that is queued or running.
func join(ctx context.Context, w store.Workspace, task eval.Task, frozen *eval.Frozen) error {
	if workOf(task.Frozen) != workOf(frozen) {
		return eval.Conflict(text.New("The task is still running, so it cannot take up changes. Suspend it first."))
	}
	return w.SetKept(ctx, task.ID, task.Kept)
}

// latestWithSameWork looks through the series "name", "name (2)"… for the newest task that describe cannot tell from frozen.
// The series has gaps where tasks have been deleted.
func latestWithSameWork(
	ctx context.Context, w store.Workspace, name string, frozen *eval.Frozen, describe func(*eval.Frozen) string,
) (eval.Task, bool, error) {
	// A long name loses its end to the number.
	start := []rune(name)
	start = start[:min(len(start), eval.MaxNameLength/2)]
	tasks, _, err := w.Tasks(ctx, store.TaskFilter{Search: string(start), Started: true})
	wanted := describe(frozen)
	for _, task := range tasks {
		if inSeries(task.Name, name) && task.SourceID == 0 && describe(task.Frozen) == wanted {
			return task, true, err
		}
	}
	return eval.Task{}, false, err
}

func inSeries(candidate, name string) bool {
	n, _ := strconv.Atoi(strings.TrimSuffix(candidate[strings.LastIndex(candidate, "(")+1:], ")"))
	return candidate == name || candidate == eval.NumberedName(name, n)
}

// workOf describes a frozen spec without its keys and limits, which can change with no effect on results.
func workOf(frozen *eval.Frozen) string {
	work := *frozen
	work.Notes, work.Streams, work.Against, work.Past = nil, nil, nil, eval.Past{}
	work.Models, work.Variants = maps.Clone(work.Models), slices.Clone(work.Variants)
	work.Breakdown = "" // a reader of the report may have picked another
	work.Language = ""  // a continued task keeps its own, so asking for a summary in another language never starts it anew
	if work.ReferenceList == eval.ReferenceWhole {
		work.ReferenceList = "" // a task that started without the choice may be continued: see keepReferenceList
	}
	for name, model := range work.Models {
		model.ID, model.Limits, model.APIKeyEnv, model.HasKey = 0, eval.Limits{}, "", false
		work.Models[name] = model
	}
	for i, variant := range work.Variants {
		app := diff.Comparable(variant.App)
		app.ID, app.APIKeyEnv, app.SecretHeadersEnv, app.HasSecrets = 0, "", nil, false
		work.Variants[i].App = app
	}
	data, _ := json.Marshal(work) // it has been, or is about to be, stored as JSON
	return string(data)
}

// outlineOf is workOf without the settings that a task can take up: it keeps the rows, and what is asked of each output.
func outlineOf(frozen *eval.Frozen) string {
	outline := *frozen
	outline.Models, outline.Variants, outline.Scorers = nil, slices.Clone(frozen.Variants), slices.Clone(frozen.Scorers)
	for i, variant := range outline.Variants {
		outline.Variants[i].App = eval.App{Kind: variant.App.Kind}
	}
	for i := range outline.Scorers {
		outline.Scorers[i].Model, outline.Scorers[i].Params = "", nil
	}
	if frozen.Judge != nil {
		outline.Judge = new(*frozen.Judge)
		outline.Judge.Model, outline.Judge.Params = "", nil
	}
	return workOf(&outline)
}
