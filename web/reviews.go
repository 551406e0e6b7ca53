package web

import (
	"cmp"
	"net/http"

	"assay/eval"
	"assay/views"
	rowsview "assay/views/rows"
)

// defaultSampleRows is the number of rows that a new blind review suggests.
const defaultSampleRows = 50

func (s *Server) listReviews(r *request) error { return s.renderReviews(r, nil, nil) }

// renderReviews shows the page with a refused form, or else with a new one.
func (s *Server) renderReviews(r *request, form *rowsview.QueueForm, problems eval.Problems) error {
	state, err := s.taskState(r)
	if err != nil {
		return err
	}
	if state.Status == eval.Draft {
		return r.render(rowsview.DraftTabPage(state, views.ReviewsTab))
	}
	results, err := r.workspace.Results(r.ctx, state.Task)
	if err != nil {
		return err
	}
	page := rowsview.Reviews{State: state, Problems: problems}
	if page.Queues, err = results.QueueStatuses(r.ctx, r.user.ID); err != nil {
		return err
	}
	if form != nil {
		page.Form = *form
		return r.renderStatus(http.StatusUnprocessableEntity, rowsview.ReviewsPage(page))
	}
	page.Form = rowsview.QueueForm{Metric: state.Frozen.Primary, Rows: min(defaultSampleRows, state.Frozen.Rows), Reviewers: 1}
	r.forbidCaching()
	return r.render(rowsview.ReviewsPage(page))
}

func (s *Server) createReview(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	var form rowsview.QueueForm
	if err = r.bind(&form); err == nil {
		_, err = results.CreateQueue(r.ctx, form.Metric, form.Rows, form.Reviewers)
	}
	if problems := eval.ProblemsIn(err); problems != nil {
		return s.renderReviews(r, &form, problems)
	} else if err != nil {
		return err
	}
	r.flash("The sample has been drawn. Send this page's address to your reviewers.")
	return r.redirect(r.url("/tasks/%d/reviews", r.id("task")))
}

func (s *Server) closeReview(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	if err := results.CloseQueue(r.ctx, r.id("queue")); err != nil {
		return err
	}
	r.flash("The blind review has been closed.")
	return r.redirect(r.url("/tasks/%d/reviews", r.id("task")))
}

func (s *Server) deleteReview(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	if err := results.DeleteQueue(r.ctx, r.id("queue")); err != nil {
		return err
	}
	r.flash("The blind review has been deleted.")
	return r.redirect(r.url("/tasks/%d/reviews", r.id("task")))
}

// leaveReviews lets an analyst see the rows of a task that are withheld from them.
func (s *Server) leaveReviews(r *request) error {
	if err := r.revealRows(r.id("task")); err != nil {
		return err
	}
	return r.redirect(cmp.Or(r.referringPage(), r.url("/tasks/%d/rows", r.id("task"))))
}

// revealRows ends the sender's part in the blind reviews whose sample a task shows.
func (r *request) revealRows(taskID int64) error {
	results, err := r.workspace.TaskResults(r.ctx, taskID)
	if err != nil {
		return err
	}
	return results.Reveal(r.ctx, r.user.ID)
}
