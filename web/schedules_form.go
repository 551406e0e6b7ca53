package web

import (
	"errors"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/draft"
	"assay/jobs"
	"assay/store"
	"assay/views"
)

// openScheduleForm returns the form with the task's saved schedule, or with the defaults for a new one.
func openScheduleForm(r *request) (form views.ScheduleForm, err error) {
	if form.Task, err = r.workspace.Task(r.ctx, r.id("task")); err != nil {
		return form, err
	}
	if err := r.guardEdit(store.ScheduleRecord, form.Task.ID); err != nil {
		return form, err
	}
	if form.Hooks, err = r.workspace.Webhooks(r.ctx); err != nil {
		return form, err
	}
	saved, err := r.workspace.Schedule(r.ctx, form.Task.ID)
	if form.New = errors.Is(err, eval.ErrNotFound); form.New {
		saved.Settings = eval.Schedule{
			Timing: eval.Timing{Every: eval.Daily, At: "06:00", Weekday: "monday", Zone: "UTC"}, Cap: form.Task.SuggestedCap(),
		}
		err = jobs.CanRunAgain(form.Task)
	}
	form.Settings = saved.Settings
	form.Cost, form.Tokens = draft.NumberValue(saved.Settings.Cap.Cost), draft.NumberValue(saved.Settings.Cap.Tokens)
	form.Min = map[string]string{}
	for metric, least := range saved.Settings.Min {
		form.Min[metric] = draft.OptionalValue(&least)
	}
	return form, err
}

// openTaskSchedule leads to the schedule that a task has, or is a run of. For any other task it leads to a new one.
func openTaskSchedule(r *request) error {
	task, err := r.workspace.Task(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	id, err := r.workspace.ScheduleOf(r.ctx, task.ID)
	if errors.Is(err, eval.ErrNotFound) {
		return r.redirect(r.url("/tasks/%d/schedule/edit", task.ID))
	} else if err != nil {
		return err
	}
	return r.redirect(r.url("/schedules/%d", id))
}

func scheduleForm(r *request) error {
	form, err := openScheduleForm(r)
	if err != nil {
		return err
	}
	return r.render(views.ScheduleFormPage(form))
}

func (s *Server) saveSchedule(r *request) error {
	form, err := openScheduleForm(r)
	if err != nil {
		return err
	}
	saved := form.Settings
	if err = readScheduleForm(r, &form); err == nil {
		r.compareEdit(saved, form.Settings)
		err = s.jobs.SaveSchedule(r.ctx, r.workspace, form.Task, form.Settings)
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			form.Problems = problems
			return views.ScheduleFormPage(form)
		})
	}
	r.flash("The schedule has been saved.")
	return r.redirect(r.url("/schedules/%d", form.Task.ID))
}

// readScheduleForm replaces all that the form has a field for. Numbers are kept as they were typed, too.
func readScheduleForm(r *request, form *views.ScheduleForm) error {
	var sent struct {
		eval.Timing
		Webhooks []int64 `form:"webhooks"`
		Always   bool    `form:"always"`
	}
	if err := r.bind(&sent); err != nil {
		return err
	}
	sent.Zone = strings.TrimSpace(sent.Zone)
	form.Cost, form.Tokens = r.FormValue("cap.cost"), r.FormValue("cap.tokens")
	var read draft.Numbers
	form.Settings = eval.Schedule{
		Timing: sent.Timing, Paused: form.Settings.Paused, Webhooks: sent.Webhooks, Always: sent.Always,
		Cap: eval.Cap{Cost: read.Amount("cap.cost", form.Cost), Tokens: read.Count("cap.tokens", form.Tokens)},
		Min: map[string]float64{},
	}
	for _, metric := range form.Task.Frozen.Metrics {
		field := "min." + metric.Name
		form.Min[metric.Name] = r.FormValue(field)
		if least := read.Optional(field, r.FormValue(field)); least != nil {
			form.Settings.Min[metric.Name] = *least
		}
	}
	return read.Problems().Err()
}
