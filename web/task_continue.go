package web

import (
	"cmp"
	"net/url"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/text"
	"assay/jobs"
	"assay/jobs/run"
	"assay/views"
)

func (s *Server) resumeTask(r *request) error { return s.continueTask(r, false) }

func (s *Server) retryTask(r *request) error { return s.continueTask(r, true) }

// continueTask resumes a task or retries its errors, unless there is something to ask first.
func (s *Server) continueTask(r *request, retry bool) error {
	state, err := s.taskState(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	changes, err := s.jobs.Changes(r.ctx, r.workspace, state.Task, retry)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	if jobs.NeedsNewCap(state.Task, retry) || jobs.NeedsChoice(changes) {
		return r.redirect(r.url("/tasks/%d/continue?retry=%t&next=%s", state.ID, retry, url.QueryEscape(r.cameFrom())))
	}
	err = s.requeue(r, state.ID, retry, jobs.Terms{})
	if err == nil && changes != nil {
		r.flash("“%s” goes on with the new key. %s", state.Name, changes[0])
		return r.redirect(r.cameFrom())
	}
	return r.redirectAfterAction(err, state.Task, continued(state.Name, retry), r.cameFrom())
}

func (s *Server) requeue(r *request, id int64, retry bool, terms jobs.Terms) error {
	if retry {
		return s.jobs.Retry(r.ctx, r.workspace, id, &terms)
	}
	return s.jobs.Resume(r.ctx, r.workspace, id, &terms)
}

func continued(name string, retry bool) text.Message {
	if retry {
		return text.New("Retrying the errors of “%s”.", name)
	}
	return text.New("Resumed “%s”.", name)
}

func (s *Server) bindContinueForm(r *request) (jobs.State, views.ContinueForm, error) {
	var form views.ContinueForm
	state, err := s.taskState(r)
	if err == nil {
		err = r.bind(&form)
	}
	if err == nil {
		form.Changes, err = s.jobs.Changes(r.ctx, r.workspace, state.Task, form.Retry)
	}
	form.Next = localAddress(cmp.Or(form.Next, r.url("/tasks")))
	return state, form, err
}

func (s *Server) continueForm(r *request) error {
	state, form, err := s.bindContinueForm(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	form.Cost, form.Tokens = draft.NumberValue(state.Spec.Cap.Cost), draft.NumberValue(state.Spec.Cap.Tokens)
	form.WithCap = jobs.NeedsNewCap(state.Task, form.Retry)
	return r.render(views.ContinuePage(state, form))
}

// continueOnTerms resumes a task, or retries its errors, with the form's cap and its answer to the changes.
func (s *Server) continueOnTerms(r *request) error {
	state, form, err := s.bindContinueForm(r)
	if err != nil {
		return r.redirectIfDeleted(err)
	}
	terms := jobs.Terms{Changes: form.Choice}
	if form.WithCap {
		terms.Cap = new(eval.Cap)
		*terms.Cap, err = raisedCap(form, state.Usage)
	}
	if err == nil && form.Choice == "" && jobs.NeedsChoice(form.Changes) {
		err = eval.Invalid("", "Settings have changed since this page was opened. Choose whether to take them up.")
	}
	if err == nil {
		err = s.requeue(r, state.ID, form.Retry, terms)
	}
	if eval.ProblemsIn(err) == nil {
		return r.redirectAfterAction(err, state.Task, continued(state.Name, form.Retry), form.Next)
	}
	return r.renderProblems(err, func(problems eval.Problems) templ.Component {
		// A model whose prices have been removed is refused under a cost cap, which the form must then show.
		form.Problems, form.WithCap = problems, form.WithCap || problems.Has("cost")
		return views.ContinuePage(state, form)
	})
}

// raisedCap reads the form's cap. It refuses, under its own field, each part that the spending has already reached.
func raisedCap(form views.ContinueForm, spent eval.Usage) (eval.Cap, error) {
	var read draft.Numbers
	limit := eval.Cap{Cost: read.Amount("cost", form.Cost), Tokens: read.Count("tokens", form.Tokens)}
	problems := read.Problems()
	if reached := run.CapReached(eval.Cap{Cost: limit.Cost}, spent); !reached.IsZero() {
		problems.Add("cost", "%s", reached)
	}
	if reached := run.CapReached(eval.Cap{Tokens: limit.Tokens}, spent); !reached.IsZero() {
		problems.Add("tokens", "%s", reached)
	}
	return limit, problems.Err()
}
