package jobs

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

// schedulePlaces has no limit, because a schedule's job mostly waits for its task, and tasks have places of their own.
var schedulePlaces = places{all: math.MaxInt}

// SaveSchedule checks a schedule, and that the task could run as it is now, and stores it.
func (s *Scheduler) SaveSchedule(ctx context.Context, w store.Workspace, task eval.Task, settings eval.Schedule) error {
	_, err := w.Schedule(ctx, task.ID)
	if errors.Is(err, eval.ErrNotFound) {
		err = CanRunAgain(task)
	}
	if err != nil {
		return err
	}
	hooks, err := w.Webhooks(ctx)
	if err != nil {
		return err
	}
	problems := eval.ProblemsIn(settings.Check(task.Frozen))
	for _, id := range settings.Webhooks {
		if !slices.ContainsFunc(hooks, func(h eval.Webhook) bool { return h.ID == id }) {
			problems.Add("webhooks", "There is no webhook with the id %d. It may have been deleted.", id)
		}
	}
	// A schedule whose task no longer runs can still be paused.
	if !settings.Paused {
		sub := againSubmission(task, false)
		sub.Spec.Cap = settings.Cap
		_, err := s.Runner.Check(ctx, w, sub)
		if err != nil && eval.ProblemsIn(err) == nil {
			return err
		}
		problems = append(problems, eval.ProblemsIn(err)...)
	}
	if len(problems) > 0 {
		return problems
	}
	defer s.queue.changed.send()
	return w.SaveSchedule(ctx, task.ID, settings)
}

// PauseSchedule pauses or resumes a task's schedule. A run that is going is not stopped, and the times that pass
// during a pause are not made up for.
func (s *Scheduler) PauseSchedule(ctx context.Context, w store.Workspace, taskID int64, paused bool) error {
	schedule, err := w.Schedule(ctx, taskID)
	if err != nil {
		return err
	}
	schedule.Settings.Paused = paused
	defer s.queue.changed.send()
	return w.SaveSchedule(ctx, taskID, schedule.Settings)
}

// RunScheduleNow makes one run of a task's schedule at once. Its later times stay as they are.
func (s *Scheduler) RunScheduleNow(ctx context.Context, w store.Workspace, taskID int64) error {
	defer s.queue.changed.send()
	return w.SetNextRun(ctx, taskID, time.Now())
}

// keepSchedule takes the one step that a schedule is at: it waits for its run, records the result, starts the next run
// or sleeps until that is due. So runs never overlap, and after a restart it goes on from what is stored.
func (s *Scheduler) keepSchedule(ctx context.Context, job store.Job) (next time.Time, err error) {
	schedule, err := s.db.Schedule(ctx, job.Subject)
	if errors.Is(err, eval.ErrNotFound) {
		return next, nil
	} else if err != nil {
		return next, err
	}
	w := s.db.In(schedule.WorkspaceID)
	active, err := s.db.ActiveRun(ctx, schedule.TaskID)
	switch {
	case err != nil:
	case schedule.Running():
		err = s.seeRunOut(ctx, w, schedule.TaskID, schedule.Runs[0])
	case schedule.NextAt.IsZero() || schedule.NextAt.After(time.Now()):
		return schedule.NextAt, nil
	case active != 0:
		_, err = s.waitUntilRecorded(ctx, w, active)
	default:
		err = s.startRun(ctx, w, schedule)
	}
	if errors.Is(err, eval.ErrNotFound) || errors.Is(err, store.ErrRescheduled) {
		err = nil // the next step sees what has been deleted or changed
	}
	return time.Now(), err
}

// waitUntilRecorded is Wait, but fails for a task whose ending the database refuses to store.
func (s *Scheduler) waitUntilRecorded(ctx context.Context, w store.Workspace, id int64) (eval.Task, error) {
	task, err := s.Wait(ctx, w, id)
	if r := s.runOf(id); err == nil && r != nil && r.Unrecorded() {
		err = errors.New("the end of the task is not stored yet")
	}
	return task, err
}

// startRun starts the run that is due, or records why it cannot start.
func (s *Scheduler) startRun(ctx context.Context, w store.Workspace, schedule store.Schedule) error {
	task, err := w.Task(ctx, schedule.TaskID)
	if err != nil {
		return err
	}
	sub := againSubmission(task, false)
	sub.OwnerID, sub.Schedule, sub.Spec.Cap = task.OwnerID, &schedule, schedule.Settings.Cap
	when := time.Now().In(schedule.Settings.Location()).Format(" 2006-01-02 15:04")
	sub.Spec.Name = eval.Shorten(sub.Spec.Name, eval.MaxNameLength-len(when)) + when
	frozen, err := s.freezeAgainstReference(ctx, w, task, sub)
	if err == nil {
		_, err = s.StartFrozen(ctx, w, sub, frozen)
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, store.ErrRescheduled) {
		return err
	}
	cause := text.Of(err)
	if !errors.As(err, new(text.Worded)) {
		s.log.Error("start a scheduled run", "task", task.ID, "error", err)
		cause = text.New("The server's log has the details.")
	}
	verdict := text.Sentences(text.New("The run could not start."), cause)
	return s.endRun(ctx, schedule, eval.ScheduledRun{Result: eval.RunFailed, Verdict: text.Public{Message: verdict}})
}
