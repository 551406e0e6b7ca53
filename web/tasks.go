package web

import (
	"errors"
	"slices"
	"strings"

	"assay/eval"
	"assay/jobs"
	"assay/store"
	"assay/views"
)

const tasksPerPage = 25

func (s *Server) listTasks(r *request) error {
	list := views.TaskList{Paging: r.paging(tasksPerPage), Filter: taskFilter(r)}
	list.Filter.Offset, list.Filter.Limit = list.Paging.Offset(), list.Paging.Size
	tasks, total, err := r.workspace.Tasks(r.ctx, list.Filter)
	if err != nil {
		return err
	}
	list.Paging.Total = total
	if r.role.Includes(store.Viewer) {
		if err := jobs.FillVerdicts(r.ctx, r.workspace, tasks); err != nil {
			return err
		}
	}
	if list.States, err = s.jobs.States(r.ctx, tasks...); err != nil {
		return err
	}
	onlySamples := total > 0 && total == len(tasks) && !slices.ContainsFunc(tasks, func(t eval.Task) bool { return !jobs.IsSample(t) })
	if onlySamples && !list.Filtered() && r.role.Includes(store.Analyst) {
		if list.FirstSteps, err = firstSteps(r); err != nil {
			return err
		}
	}
	if r.role.Includes(store.Analyst) {
		if list.Schedules, err = r.workspace.HasSchedules(r.ctx); err != nil {
			return err
		}
	}
	return r.renderEither(views.TasksPage(list), views.TaskTable(list))
}

func (s *Server) openSample(r *request) error {
	id, err := jobs.OpenSample(r.ctx, s.jobs, r.workspace)
	if err != nil {
		return err
	}
	return r.redirect(r.url("/tasks/%d", id))
}

func firstSteps(r *request) (*views.FirstSteps, error) {
	sets, setsErr := r.workspace.Sets(r.ctx)
	models, modelsErr := r.workspace.Models(r.ctx)
	apps, appsErr := r.workspace.Applications(r.ctx)
	return &views.FirstSteps{
		HasModel: len(models) > 0, HasApplication: len(apps) > 0,
		HasSet: slices.ContainsFunc(sets, func(set eval.Set) bool { return !jobs.IsSampleSet(set.Name) }),
	}, errors.Join(setsErr, modelsErr, appsErr)
}

// taskFilter reads the list's filters. One that cannot be read is left out.
func taskFilter(r *request) store.TaskFilter {
	filter := store.TaskFilter{Search: strings.TrimSpace(r.QueryParam("q")), Started: !r.role.Includes(store.Analyst)}
	if status := eval.Status(r.QueryParam("status")); slices.Contains(eval.Statuses, status) {
		filter.Status = status
	}
	filter.SetID, filter.ApplicationID = r.queryID("set"), r.queryID("application")
	return filter
}
