package web

import (
	"cmp"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/jobs"
	"assay/views"
)

func (s *Server) bindCapForm(r *request) (jobs.State, views.CapForm, error) {
	var form views.CapForm
	state, err := s.taskState(r)
	if err == nil {
		err = r.bind(&form)
	}
	form.Next = localAddress(cmp.Or(form.Next, r.url("/tasks")))
	return state, form, err
}

func (s *Server) capForm(r *request) error {
	state, form, err := s.bindCapForm(r)
	if err != nil {
		return err
	}
	form.Cost, form.Tokens = views.NumberValue(state.Spec.Cap.Cost), views.NumberValue(state.Spec.Cap.Tokens)
	return r.render(views.CapPage(state, form))
}

// continueWithCap resumes a task, or retries its errors, under a new cap.
func (s *Server) continueWithCap(r *request) error {
	state, form, err := s.bindCapForm(r)
	if err != nil {
		return err
	}
	limit, err := raisedCap(form, state.Usage)
	if err == nil {
		err = s.requeue(r, state.ID, form.Retry, &limit)
	}
	if eval.ProblemsIn(err) == nil {
		return r.afterAction(err, state.Task, continued(form.Retry), form.Next)
	}
	return r.renderProblems(err, func(problems eval.Problems) templ.Component {
		form.Problems = problems
		return views.CapPage(state, form)
	})
}

// raisedCap reads the form's cap. It refuses, under its own field, each part that the spending has already reached.
func raisedCap(form views.CapForm, spent eval.Usage) (eval.Cap, error) {
	var read numberReader
	limit := eval.Cap{Cost: read.capped("cost", form.Cost), Tokens: read.count("tokens", form.Tokens)}
	var problems eval.Problems
	for _, unread := range read.unread {
		problems = append(problems, unread.Problem)
	}
	if reached := jobs.CapReached(eval.Cap{Cost: limit.Cost}, spent); reached != "" {
		problems.Add("cost", "%s", reached)
	}
	if reached := jobs.CapReached(eval.Cap{Tokens: limit.Tokens}, spent); reached != "" {
		problems.Add("tokens", "%s", reached)
	}
	return limit, problems.Err()
}
