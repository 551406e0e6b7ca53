package web

import (
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/draft"
	"assay/eval/text"
	"assay/jobs/writing"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

func (s *Server) evaluateWriting(r *request, w eval.Writing) error {
	id, err := s.startFirstEvaluation(r, w, r.FormValue("application"))
	if err != nil {
		return r.afterWritingAction(w, err)
	}
	return r.redirect(r.url("/tasks/%d", id))
}

// evaluateNewApplication goes on from the form of an application that was added in order to be tested on a writing.
func (s *Server) evaluateNewApplication(r *request, writingID int64, application string) error {
	w, err := r.workspace.Writing(r.ctx, writingID)
	if err != nil {
		return err
	}
	id, err := s.startFirstEvaluation(r, w, application)
	if problems := eval.ProblemsIn(err); problems != nil {
		r.flashMessage(kit.Warn, text.New("The application “%s” has been saved, but not evaluated. %s", application, problems[0].Message))
		return r.redirect(r.url("/questions/%d", w.ID))
	} else if err != nil {
		return err
	}
	return r.redirect(r.url("/tasks/%d", id))
}

// startFirstEvaluation starts a RAG task on a writing's set, judged by the model that wrote it.
// Without the name of an application, that model also answers, from the knowledge base.
func (s *Server) startFirstEvaluation(r *request, w eval.Writing, application string) (taskID int64, err error) {
	set, err := s.jobs.Writings.Publish(r.ctx, r.workspace, w.ID)
	if errors.Is(err, eval.ErrNotFound) {
		return 0, eval.Invalid("", "There is no question to evaluate.")
	} else if err != nil {
		return 0, err
	}
	base, err := r.workspace.KnowledgeBase(r.ctx, w.BaseID)
	if err != nil {
		return 0, err
	}
	if model, _, err := r.workspace.ModelSecrets(r.ctx, w.Writer.ID); err == nil {
		w.Model = model.Name // it may have been renamed
	}
	spec := eval.Spec{
		Sets: []string{set.Name}, App: eval.App{Name: application},
		Scorers: []eval.Scorer{{Kind: eval.ScorerRAG, Model: w.Model}},
	}
	if slices.Contains(set.Columns, writing.KindColumn) {
		spec.Breakdown = writing.KindColumn
	}
	if application == "" {
		spec.App = eval.App{Kind: eval.AppPrompt, Model: w.Model, System: views.PassagesPrompt, Knowledge: &eval.Knowledge{Name: base.Name}}
	}
	if spec.Name, err = r.workspace.FreeTaskName(r.ctx, eval.Shorten(draft.TaskName(r.ctx, spec), eval.MaxNameLength-1)); err != nil {
		return 0, err
	}
	return s.jobs.Start(r.ctx, r.workspace, store.Submission{OwnerID: r.user.ID, Spec: spec})
}
