package web

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/jobs"
	reportview "assay/views/report"
)

// planAgain reads the form of Run again, and checks the task that it describes.
func (s *Server) planAgain(r *request, form *reportview.AgainForm) (again jobs.Again, err error) {
	if form.Task, err = r.workspace.Task(r.ctx, r.id("task")); err != nil {
		return again, err
	}
	if err := jobs.CanRunAgain(form.Task); err != nil {
		return again, err
	}
	if err := r.bind(form); err != nil {
		return again, err
	}
	return s.jobs.PlanAgain(r.ctx, r.workspace, form.Task, form.Rows, form.Reuse)
}

func (s *Server) againForm(r *request) error {
	var form reportview.AgainForm
	again, err := s.planAgain(r, &form)
	if err == nil {
		form.Offer, err = again.Offer(r.ctx, r.workspace)
	}
	if form.Problems = eval.ProblemsIn(err); err != nil && form.Problems == nil {
		return r.redirectIfDeleted(err)
	}
	if r.QueryParam("only") == "form" {
		return r.render(reportview.AgainChoices(form))
	}
	return r.renderEither(reportview.AgainPage(form), reportview.AgainDialog(form))
}

// runAgain starts nothing but the work whose prices were shown.
func (s *Server) runAgain(r *request) error {
	var form reportview.AgainForm
	again, err := s.planAgain(r, &form)
	if err == nil && again.Fingerprint() != form.Seen {
		form.Offer, err = again.Offer(r.ctx, r.workspace)
		if err == nil {
			err = eval.Invalid("", "The rows or the settings have changed since the calls were counted. Choose again.")
		}
	}
	var id int64
	if err == nil {
		id, err = s.startAgain(r, again)
	}
	switch {
	case err == nil:
		return r.redirect(r.url("/tasks/%d", id))
	case errors.Is(err, eval.ErrNotFound):
		return r.redirectIfDeleted(err)
	}
	return r.renderProblems(err, func(problems eval.Problems) templ.Component {
		form.Problems = problems
		return reportview.AgainPage(form)
	})
}

func (s *Server) startAgain(r *request, again jobs.Again) (int64, error) {
	again.Submission.OwnerID = r.user.ID
	return s.jobs.StartFrozen(r.ctx, r.workspace, again.Submission, again.Frozen)
}

func (s *Server) apiPlanAgain(r *request, reuse bool) (jobs.Again, error) {
	task, err := r.workspace.Task(r.ctx, r.id("task"))
	if err != nil {
		return jobs.Again{}, err
	}
	rows, err := r.number("rows", 0, 1, eval.MaxTaskRows)
	if err != nil {
		return jobs.Again{}, err
	}
	return s.jobs.PlanAgain(r.ctx, r.workspace, task, rows, reuse)
}

func (s *Server) apiPriceAgain(r *request) error {
	again, err := s.apiPlanAgain(r, false)
	if err != nil {
		return err
	}
	offer, err := again.Offer(r.ctx, r.workspace)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, offer)
}

func (s *Server) apiRunAgain(r *request) error {
	reuse, err := strconv.ParseBool(cmp.Or(r.QueryParam("reuse"), "false"))
	if err != nil {
		return eval.Invalid("reuse", "reuse must be true or false.")
	}
	again, err := s.apiPlanAgain(r, reuse)
	if err != nil {
		return err
	}
	id, err := s.startAgain(r, again)
	if err != nil {
		return err
	}
	return s.replyTask(r, http.StatusCreated, id)
}
