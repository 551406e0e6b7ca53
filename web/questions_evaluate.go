package web

import (
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/app"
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

// startFirstEvaluation starts a task on a writing's set, judged by the model that wrote it.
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
	spec := eval.Spec{Sets: []string{set.Name}, App: eval.App{Name: application}, Language: text.LanguageOf(r.ctx).Stored()}
	if spec.Scorers, err = r.firstScorers(w.Model, set, application); err != nil {
		return 0, err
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

// firstScorers returns the RAG scorer, or a judge of correctness for an application that gives no passages.
// Only the knowledge base itself gets the retrieval scorer, since a service may know the documents by other names.
func (r *request) firstScorers(model string, set eval.Set, application string) ([]eval.Scorer, error) {
	rag := eval.Scorer{Kind: eval.ScorerRAG, Model: model}
	if application == "" && set.Roles.Source != "" {
		return []eval.Scorer{rag, {Kind: eval.ScorerRetrieval}}, nil
	}
	saved, err := r.workspace.Applications(r.ctx)
	if slices.ContainsFunc(saved, func(a eval.App) bool { return a.Name == application && !app.HasPassages(a, set.ChosenHeader()) }) {
		r.flashAs(kit.Info, "“%s” gives no passages, so only its answers are judged. The RAG metrics need its passages too.", application)
		return []eval.Scorer{{Name: "correct", Kind: eval.ScorerJudge, Model: model, Template: "correctness"}}, nil
	}
	return []eval.Scorer{rag}, err
}
