package web

import (
	"net/http"

	"assay/eval"
	"assay/views"
)

// In these routes, :schedule is the id of the scheduled task.

func listSchedules(r *request) error {
	schedules, err := r.workspace.Schedules(r.ctx)
	if r.api() {
		return replyAll(r, schedules, err)
	} else if err != nil {
		return err
	}
	return r.render(views.SchedulesPage(schedules))
}

func showSchedule(r *request) error {
	schedule, err := r.workspace.Schedule(r.ctx, r.id("schedule"))
	if err != nil {
		return err
	} else if r.api() {
		return r.JSON(http.StatusOK, schedule)
	}
	hooks, err := r.workspace.Webhooks(r.ctx)
	if err != nil {
		return err
	}
	return r.renderEither(views.SchedulePage(schedule, hooks), views.ScheduleState(schedule, hooks))
}

// afterScheduleAction replies with the schedule as it now is, unless the action failed.
func afterScheduleAction(r *request, err error) error {
	if err != nil {
		return err
	} else if r.api() {
		return showSchedule(r)
	}
	return r.redirect(r.url("/schedules/%d", r.id("schedule")))
}

func (s *Server) runScheduleNow(r *request) error {
	return afterScheduleAction(r, s.jobs.RunScheduleNow(r.ctx, r.workspace, r.id("schedule")))
}

// pauseSchedule returns the handler that pauses a schedule, or the one that resumes it.
func (s *Server) pauseSchedule(paused bool) func(*request) error {
	return func(r *request) error {
		return afterScheduleAction(r, s.jobs.PauseSchedule(r.ctx, r.workspace, r.id("schedule"), paused))
	}
}

func acceptScheduledRun(r *request) error {
	return afterScheduleAction(r, r.workspace.AcceptLatestRun(r.ctx, r.id("schedule"), r.queryID("run")))
}

func deleteSchedule(r *request) error {
	if err := r.workspace.DeleteSchedule(r.ctx, r.id("schedule")); err != nil {
		return err
	} else if r.api() {
		return r.NoContent(http.StatusNoContent)
	}
	r.flash("The schedule has been deleted. Its tasks are kept.")
	return r.redirect(r.url("/schedules"))
}

// apiSaveSchedule gives a task a schedule, or replaces its schedule whole.
func (s *Server) apiSaveSchedule(r *request) error {
	task, err := r.workspace.Task(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	var body struct {
		eval.Schedule
		// Cap is a pointer so that leaving it out never means spending without limit.
		Cap *eval.Cap `json:"cap"`
	}
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	body.Schedule.Cap = task.SuggestedCap()
	if body.Cap != nil {
		body.Schedule.Cap = *body.Cap
	}
	if err := s.jobs.SaveSchedule(r.ctx, r.workspace, task, body.Schedule); err != nil {
		return err
	}
	schedule, err := r.workspace.Schedule(r.ctx, task.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, schedule)
}
