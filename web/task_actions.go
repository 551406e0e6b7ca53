package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/views"
	"assay/views/kit"
)

// referringPage returns the page of this workspace from which a form was sent, or "".
func (r *request) referringPage() string {
	from, err := url.Parse(r.Request().Referer())
	if err != nil || !strings.HasPrefix(from.Path, r.url("/")) {
		return ""
	}
	return from.RequestURI()
}

func (r *request) cameFrom() string { return cmp.Or(r.referringPage(), r.url("/tasks")) }

// redirectIfDeleted returns err, except where a page still showed a task that has gone: that leads to the list.
func (r *request) redirectIfDeleted(err error) error {
	if !errors.Is(err, eval.ErrNotFound) || r.referringPage() == "" {
		return err
	}
	r.flashAs(kit.Info, "That task has already been deleted.")
	return r.redirect(r.url("/tasks"))
}

// redirectAfterAction goes on to a page that says what was done to a task. A Conflict is no failure: it means that
// someone else, or the first of two clicks, got there first.
func (r *request) redirectAfterAction(err error, task eval.Task, done text.Message, next string) error {
	conflict, overtaken := errors.AsType[eval.Conflict](err)
	switch {
	case overtaken:
		r.flashAs(kit.Info, "Nothing was changed in “%s”. %s", task.Name, conflict)
	case err != nil:
		return r.redirectIfDeleted(err)
	default:
		r.flashMessage(kit.Good, done)
	}
	return r.redirect(next)
}

// startDraft sends a draft that has problems to the wizard, which shows them beside their fields.
func (s *Server) startDraft(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	err = s.jobs.StartDraft(r.ctx, r.workspace, state.ID)
	if problems := eval.ProblemsIn(err); problems != nil {
		r.flashAs(kit.Warn, "This draft cannot start yet. %s", problems[0].Message)
		return r.redirect(r.url("/tasks/%d/edit", state.ID))
	}
	return r.redirectAfterAction(err, state.Task, text.New("Started “%s”.", state.Name), r.cameFrom())
}

func (s *Server) suspendTask(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	return r.redirectAfterAction(s.jobs.Suspend(r.ctx, r.workspace, state.ID), state.Task, text.New("Suspended “%s”.", state.Name), r.cameFrom())
}

// taskLosses gives the text of the question that comes before deleteTask.
func (s *Server) taskLosses(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return err
	}
	losses, err := r.workspace.Losses(r.ctx, state.Task)
	if err != nil {
		return err
	}
	return r.String(http.StatusOK, views.LossesText(state.Task, losses).In(r.ctx))
}

func (s *Server) deleteTask(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	next := r.cameFrom()
	if !strings.HasPrefix(next, r.url("/tasks?")) {
		next = r.url("/tasks")
	}
	return r.redirectAfterAction(s.jobs.Delete(r.ctx, r.workspace, state.ID), state.Task, text.New("Deleted “%s”.", state.Name), next)
}
