package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/text"
	"assay/jobs"
	"assay/store"
	"assay/views/wizard"
)

// wizard turns a handler of the wizard's form into that of a route.
func (s *Server) wizard(handle func(*request, *wizard.Wizard) error) func(*request) error {
	return func(r *request) error {
		var form draft.Form
		if err := r.bind(&form); err != nil {
			return err
		}
		form.TakeText(r.Request().Form)
		started, err := r.findDraft(&form)
		if err != nil {
			return err
		}
		w, err := s.loadWizard(r, form)
		if err != nil {
			return err
		}
		if started { // nothing is saved or paid for until the author has read that
			return s.showWizard(r, w, store.ErrStale)
		}
		return handle(r, w)
	}
}

// findDraft guards the draft that the form edits. If that has been deleted or started, the form becomes a new task's.
func (r *request) findDraft(form *draft.Form) (started bool, err error) {
	if form.DraftID == 0 {
		return false, nil
	}
	if err := r.guardEdit(store.DraftRecord, form.DraftID); err != nil {
		return false, err
	}
	task, err := r.workspace.Task(r.ctx, form.DraftID)
	switch {
	case errors.Is(err, eval.ErrNotFound):
		form.Notes = append(form.Notes, text.T(r.ctx, "This draft has been deleted. What you see here would be a new task."))
	case err != nil:
		return false, err
	default:
		if form.SourceID = task.SourceID; task.Status == eval.Draft {
			return false, nil
		}
		started = true
		form.Notes = append(form.Notes, text.T(r.ctx, "This draft has already been started, as it was last saved. "+
			"What you see here would be a new task, and needs a name of its own."))
	}
	form.DraftID, r.viewer.Edit = 0, nil
	return started, nil
}

// compareDraft has the form show how it differs from a save of its draft that it has missed.
func (r *request) compareDraft(w *wizard.Wizard) error {
	if !r.missedSave() {
		return nil
	}
	task, err := r.workspace.Task(r.ctx, w.Form.DraftID)
	r.compareEdit(task.Spec, w.Spec)
	return err
}

// editWizard applies the button that was pressed, if any, and shows the form again. It stores nothing.
func (s *Server) editWizard(r *request, w *wizard.Wizard) error {
	verb, rest, _ := strings.Cut(r.FormValue("do"), " ")
	path, argument, _ := strings.Cut(rest, " ")
	if verb == "add-set" {
		// The sample is ticked for a newcomer only for want of another set, and its columns would clash.
		w.Form.Sets = slices.DeleteFunc(w.Form.Sets, jobs.IsSampleSet)
	}
	w.Focus = w.Edit(verb, path, argument)
	w.ApplyDefaults()
	if w.Form.Following() {
		name, err := r.workspace.FreeTaskName(r.ctx, draft.TaskName(r.ctx, w.Spec))
		if err != nil {
			return err
		}
		w.Form.Suggest(name)
	}
	if verb != "next" {
		return s.showWizard(r, w, nil)
	}
	if err := s.reviewWizard(r, w); err != nil {
		return err
	}
	inFirstStep := slices.DeleteFunc(w.Problems, func(p eval.Problem) bool { return strings.HasPrefix(p.Field, "compare") })
	if len(inFirstStep) > 0 {
		w.Form.Attempted = true
	} else {
		w.Form.Step, w.Focus = 2, "step-2"
	}
	return s.showWizard(r, w, inFirstStep.Err())
}

// showWizard replies with the form as it stands. If cause is about bad input, its problems join the form's own.
func (s *Server) showWizard(r *request, w *wizard.Wizard, cause error) error {
	problems, status := eval.ProblemsIn(cause), http.StatusOK
	stale := errors.Is(cause, store.ErrStale)
	if cause != nil && problems == nil && !stale {
		return cause
	}
	if err := cmp.Or(s.reviewWizard(r, w), r.compareDraft(w)); err != nil {
		return err
	}
	if stale {
		status, w.Status, w.Focus = http.StatusConflict, text.New("Nothing was saved or started."), "wizard-notices"
	}
	if problems != nil {
		status, w.Focus = http.StatusUnprocessableEntity, problems[0].Field
		others := slices.DeleteFunc(w.Problems, func(p eval.Problem) bool { return slices.Contains(problems, p) })
		w.Problems = slices.Concat(problems, others)
	}
	for i, problem := range w.Problems {
		w.Problems[i].Message = cmp.Or(problem.InForm, problem.Message)
	}
	if r.wantsFragment() {
		return r.renderStatus(status, wizard.Fields(w))
	}
	return r.renderStatus(status, wizard.Page(w))
}

func (r *request) wizardSubmission(w *wizard.Wizard) store.Submission {
	return store.Submission{DraftID: w.Form.DraftID, SourceID: w.Form.SourceID, OwnerID: r.user.ID, Spec: w.Spec}
}

func (s *Server) saveWizard(r *request, w *wizard.Wizard) error {
	if _, err := r.workspace.SaveDraft(r.ctx, r.wizardSubmission(w)); err != nil {
		w.Form.Attempted = true
		return s.showWizard(r, w, err)
	}
	r.flash("The draft “%s” has been saved.", w.Spec.Name)
	return r.redirect(r.url("/tasks"))
}

// startWizard cannot start a task twice: the second request finds the name taken, or the draft started.
func (s *Server) startWizard(r *request, w *wizard.Wizard) error {
	id, err := s.jobs.Start(r.ctx, r.workspace, r.wizardSubmission(w))
	if err != nil {
		w.Form.Attempted = true
		return s.showWizard(r, w, err)
	}
	return r.redirect(r.url("/tasks/%d", id))
}

func (s *Server) tryWizard(r *request, w *wizard.Wizard) error {
	w.Form.Attempted = true
	submission := r.wizardSubmission(w)
	frozen, err := s.jobs.Runner.Freeze(r.ctx, r.workspace, submission)
	if err == nil {
		w.Trial, err = s.jobs.Try(r.ctx, r.workspace, submission, frozen, wizard.TrialRows)
	}
	if halt, ok := errors.AsType[eval.Conflict](err); ok {
		w.TrialFailure, err = halt.Words(), nil
	}
	return s.showWizard(r, w, err)
}
