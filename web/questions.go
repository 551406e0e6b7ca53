package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs/writing"
	writingview "assay/views/writing"
)

// startFromDocuments leads a newcomer to a knowledge base for their documents, which it makes if there is none.
func startFromDocuments(r *request) error {
	bases, err := r.workspace.KnowledgeBases(r.ctx)
	switch {
	case err != nil:
		return err
	case len(bases) > 1:
		return r.redirect(r.url("/knowledge"))
	case len(bases) == 1:
		return r.redirect(r.url("/knowledge/%d", bases[0].ID))
	}
	id, err := r.workspace.SaveKnowledgeBase(r.ctx, eval.KnowledgeBase{Name: text.T(r.ctx, "My documents")})
	if err != nil {
		return err
	}
	r.flash("Add your documents. A model can then write test questions from them.")
	return r.redirect(r.url("/knowledge/%d", id))
}

// writingForm reads the request for questions in a form, and prices it. The form holds what is wrong with it.
func (r *request) writingForm() (form writingview.Form, prepared eval.Writing, err error) {
	form.Count = writing.DefaultCount
	unread := cmp.Or(r.bind(&form), r.checkTypedCap())
	if form.Base, err = r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
		return form, prepared, err
	}
	if form.Models, err = r.modelNames(); err != nil {
		return form, prepared, err
	}
	if form.Earlier, err = r.workspace.Writings(r.ctx, form.Base.ID); err != nil {
		return form, prepared, err
	}
	form.Examples = strings.Split(form.ExampleLines, "\n")
	prepared, err = writing.Prepare(r.ctx, r.workspace, form.Base, form.WritingRequest, nil)
	form.Model, form.Name, err = prepared.Model, prepared.Name, cmp.Or(unread, err)
	if err == nil {
		form.Cost = new(writing.Estimate(prepared, form.Base))
	} else if form.Problems = eval.ProblemsIn(err); form.Problems == nil {
		return form, prepared, err
	}
	return form, prepared, nil
}

func showWritingForm(r *request) error {
	form, _, err := r.writingForm()
	if err != nil {
		return err
	}
	form.Problems = nil // nothing has been typed yet
	return r.renderEither(form.Page(), form.Card())
}

func priceWriting(r *request) error {
	form, _, err := r.writingForm()
	if err != nil {
		return err
	}
	return r.render(form.Price())
}

func (s *Server) startWriting(r *request) error {
	form, prepared, err := r.writingForm()
	if err != nil {
		return err
	}
	if form.Problems != nil {
		return r.renderProblems(form.Problems, func(eval.Problems) templ.Component { return form.Page() })
	}
	id, err := s.jobs.StartWriting(r.ctx, r.workspace, prepared)
	if err != nil {
		return err
	}
	return r.redirect(r.url("/questions/%d", id))
}

// withWriting loads the writing in the address.
func withWriting(handle func(*request, eval.Writing) error) func(*request) error {
	return func(r *request) error {
		found, err := r.workspace.Writing(r.ctx, r.id("writing"))
		if err != nil {
			return err
		}
		return handle(r, found)
	}
}

func (r *request) writingPage(w eval.Writing) (page writingview.Page, err error) {
	r.forbidCaching()
	page = writingview.Page{Writing: w, Shown: int(r.queryID("question"))}
	if page.Base, err = r.workspace.KnowledgeBase(r.ctx, w.BaseID); err != nil {
		return page, err
	}
	if page.Set, err = r.workspace.Set(r.ctx, w.SetID); err != nil && !errors.Is(err, eval.ErrNotFound) {
		return page, err
	}
	if page.Applications, err = r.workspace.Applications(r.ctx); err != nil {
		return page, err
	}
	page.Questions, err = writing.Questions(r.ctx, r.workspace, w)
	return page, err
}

func showWriting(r *request, w eval.Writing) error {
	page, err := r.writingPage(w)
	if err != nil {
		return err
	}
	if r.QueryParam("part") == "progress" {
		return r.renderEither(page.Draw(), page.Progress())
	}
	return r.renderEither(page.Draw(), page.Review())
}

// afterWritingAction returns to a writing's page, with the problems in err if there are any.
func (r *request) afterWritingAction(w eval.Writing, err error) error {
	if err == nil {
		return r.redirect(r.url("/questions/%d", w.ID))
	}
	page, loadErr := r.writingPage(w)
	if loadErr != nil {
		return loadErr
	}
	return r.renderProblems(err, func(problems eval.Problems) templ.Component {
		page.Problems = problems
		return page.Draw()
	})
}

func (s *Server) stopWriting(r *request, w eval.Writing) error {
	return r.afterWritingAction(w, s.jobs.StopWriting(r.ctx, r.workspace, w.ID))
}

func (s *Server) resumeWriting(r *request, w eval.Writing) error {
	var form struct {
		Cap eval.Cap `json:"cap"`
	}
	err := cmp.Or(r.bind(&form), r.checkTypedCap())
	if err == nil {
		err = s.jobs.ResumeWriting(r.ctx, r.workspace, w, form.Cap)
	}
	w.Cap = cmp.Or(form.Cap, w.Cap) // a refused form keeps what was typed
	return r.afterWritingAction(w, err)
}

func (s *Server) deleteWriting(r *request, w eval.Writing) error {
	if err := s.jobs.DeleteWriting(r.ctx, r.workspace, w.ID); err != nil {
		return err
	}
	if r.api() {
		return r.NoContent(http.StatusNoContent)
	}
	return r.redirect(r.url("/knowledge/%d", w.BaseID))
}

// reviewQuestion stores a decision, and shows the next question that nobody has reviewed.
func (s *Server) reviewQuestion(r *request, w eval.Writing) error {
	var decision writing.Decision
	if err := r.bind(&decision); err != nil {
		return err
	}
	number := int(r.id("question"))
	refused := s.jobs.Writings.Decide(r.ctx, r.workspace, w.ID, number, decision)
	page, err := r.writingPage(w)
	if err != nil {
		return err
	}
	if refused != nil {
		return r.renderProblems(refused, func(problems eval.Problems) templ.Component {
			page.Shown, page.Problems = number, problems
			if i := slices.IndexFunc(page.Questions, func(q eval.WrittenQuestion) bool { return q.Number == number }); i >= 0 {
				typed := page.Questions[i]
				if decision.State == eval.QuestionEdited {
					typed, page.Clash = decision.Edit(typed)
				}
				page.Typed = &typed
			}
			if !r.wantsFragment() {
				return page.Draw()
			}
			return page.Review()
		})
	}
	if i := slices.IndexFunc(page.Questions, func(q eval.WrittenQuestion) bool { return q.Number > number && q.State == eval.QuestionNew }); i >= 0 {
		page.Shown = page.Questions[i].Number
	}
	if !r.wantsFragment() {
		return r.redirect(r.url("/questions/%d?question=%d", w.ID, page.Shown))
	}
	return r.render(page.Review())
}
