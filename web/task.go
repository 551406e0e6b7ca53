package web

import (
	"errors"

	"assay/eval"
	"assay/jobs"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

// taskState returns the present state of the task in the address.
func (s *Server) taskState(r *request) (jobs.State, error) { return s.stateOf(r, r.id("task")) }

// stateOf returns a task's present state. To a viewer or an annotator, a draft does not exist.
func (s *Server) stateOf(r *request, id int64) (jobs.State, error) {
	state, err := s.jobs.State(r.ctx, r.workspace, id)
	if state.Status == eval.Draft && !r.role.Includes(store.Analyst) {
		return jobs.State{}, eval.ErrNotFound
	}
	return state, err
}

// taskHeader refreshes the header of a changing task.
func (s *Server) taskHeader(r *request) error {
	state, err := s.taskState(r)
	if errors.Is(err, eval.ErrNotFound) && r.sentByScript() {
		r.flashAs(kit.Info, "The task that you were looking at has been deleted.")
		return r.redirect(r.url("/tasks"))
	}
	if err != nil {
		return err
	}
	if !state.Changing() {
		// The report refreshes less often, and would still say "partial" under a header that says "Succeeded".
		r.Response().Header().Set("HX-Trigger", "task-stopped")
	}
	return r.render(views.TaskHeader(state, views.TaskTab(r.QueryParam("tab"))))
}
