package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/score"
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
	template, err := templateOf(w, path, *judge)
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
	judge.Template, judge.SaveAs = template.Name, ""
	w.Status, w.Focus = fmt.Sprintf("The template “%s” has been saved.", template.Name), path+".template"
	return s.showWizard(r, w, nil)
}

// templateOf checks what a template can be checked for without a set: its variables are checked where it is used.
func templateOf(w *wizard.Wizard, path string, judge wizard.ScorerForm) (eval.JudgeTemplate, error) {
	read, name := &specReader{Wizard: w}, strings.TrimSpace(judge.SaveAs)
	scorer := read.scorer(path, judge)
	template := eval.JudgeTemplate{
		Name: name, Title: name, Prompt: scorer.Prompt, Pairwise: path == wizard.PairwisePath,
	}
	if !template.Pairwise {
		template.Scale, template.Step, template.Pass = scorer.Scale, scorer.Step, scorer.Pass
		if template.Scale == nil {
			template.Scale = []float64{0, 1}
		}
	}
	switch {
	case len(read.unread) > 0:
		return template, eval.Problems{read.unread[0].Problem}
	case strings.TrimSpace(template.Prompt) == "":
		return template, eval.Invalid("", "Write the prompt first.")
	case slices.ContainsFunc(score.Templates(), func(t eval.JudgeTemplate) bool {
		return strings.EqualFold(t.Name, name) || strings.EqualFold(t.Title, name)
	}):
		return template, eval.Invalid("", "One of Assay’s own templates is named “%s”. Choose another name.", name)
	case !template.Pairwise:
		from, _ := w.Template(judge.Template, false)
		return template, score.CheckDescribedScale(scorer, &from)
	}
	return template, nil
}

func (s *Server) deleteTemplate(r *request) error {
	if err := r.workspace.DeleteJudgeTemplate(r.ctx, r.id("template")); err != nil {
		return err
	}
	s.jobs.Purge()
	if r.scripted() {
		return r.NoContent(http.StatusNoContent)
	}
	r.flash("The template has been deleted.")
	return r.redirect(r.url("/templates"))
}
