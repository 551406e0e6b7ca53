package web

import (
	"errors"

	"assay/eval"
	"assay/jobs"
	"assay/views"
)

// taskState returns the present state of the task in the address.
func (s *Server) taskState(r *request) (jobs.State, error) {
	return s.jobs.State(r.ctx, r.workspace, r.id("task"))
}

// taskHeader refreshes the header of a changing task.
func (s *Server) taskHeader(r *request) error {
	state, err := s.taskState(r)
	if errors.Is(err, eval.ErrNotFound) && r.scripted() {
		r.flashAs(views.Info, "The task that you were looking at has been deleted.")
		return r.redirect(r.url("/tasks"))
	}
	if err != nil {
		return err
	}
	return r.render(views.TaskHeader(state, views.TaskTab(r.QueryParam("tab"))))
}
