package web

import (
	"net/http"
	"slices"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
	"assay/views/wizard"
)

func (s *Server) listTemplates(r *request) error {
	own, err := r.workspace.JudgeTemplates(r.ctx)
	if err != nil {
		return err
	}
	return r.render(wizard.TemplatesPage(slices.Concat(own, score.Templates())))
}

// saveTemplate saves one of the wizard's judges as a template, which that judge then uses.
func (s *Server) saveTemplate(r *request, w *wizard.Wizard) error {
	path := r.FormValue("judge")
	judge := w.Form.Scorer(path)
	if judge == nil {
		return eval.Invalid("", "Choose the judge whose prompt to save.")
	}
	template, err := w.AsTemplate(r.ctx, path, *judge)
	if err == nil {
		_, err = r.workspace.CreateJudgeTemplate(r.ctx, template)
	}
	if problems := eval.ProblemsIn(err); problems != nil {
		return s.showWizard(r, w, eval.Invalid(path+".save_as", "%s", problems[0].Message))
	} else if err != nil {
		return err
	}
	if w.Catalog.Templates, err = r.workspace.JudgeTemplates(r.ctx); err != nil {
		return err
	}
	judge.Text["template"], judge.SaveAs = template.Name, ""
	w.Status, w.Focus = text.New("The template “%s” has been saved.", template.Name), path+".template"
	return s.showWizard(r, w, nil)
}

func (s *Server) deleteTemplate(r *request) error {
	if err := r.workspace.DeleteJudgeTemplate(r.ctx, r.id("template")); err != nil {
		return err
	}
	s.jobs.Purge()
	if r.sentByScript() {
		return r.NoContent(http.StatusNoContent)
	}
	r.flash("The template has been deleted.")
	return r.redirect(r.url("/templates"))
}
