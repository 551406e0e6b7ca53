package web

import (
	"fmt"
	"net/http"
	"net/url"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs/tuning"
	tuningview "assay/views/tuning"
)

const disagreementsPerPage = 20

// withJudge opens the judge behind ?metric= of the task in the address.
func (s *Server) withJudge(handle func(*request, *tuning.Session) error) func(*request) error {
	return func(r *request) error {
		session, err := tuning.Open(r.ctx, s.jobs.Runner, r.workspace, r.id("task"), r.user.ID, r.QueryParam("metric"))
		if err != nil {
			return err
		}
		return handle(r, session)
	}
}

func judgeURL(r *request, session *tuning.Session) string {
	return r.url("/tasks/%d/judge?metric=%s", session.Task.ID, url.QueryEscape(session.Metric))
}

// judgePage reads the page with the judge of a try in its editor.
func judgePage(r *request, session *tuning.Session, tryID int64) (page tuningview.Page, err error) {
	page = tuningview.Page{Session: session, Paging: r.paging(disagreementsPerPage)}
	// After a refused form, the request's own address is not one that can be opened.
	page.Paging.URL.Path = r.url("/tasks/%d/judge", session.Task.ID)
	if page.Overview, err = session.Overview(r.ctx, tryID, page.Paging.Offset(), page.Paging.Size); err != nil {
		return page, err
	}
	page.Paging.Total, page.Form = page.AllDisagreements, tuning.Request{Prompt: page.Prompt, Model: page.Model}
	r.forbidCaching()
	return page, nil
}

func showJudge(r *request, session *tuning.Session) error {
	page, err := judgePage(r, session, r.queryID("try"))
	if err != nil {
		return err
	}
	if r.wantsFragment() {
		return r.render(page.Results())
	}
	return renderJudge(r, http.StatusOK, page)
}

func renderJudge(r *request, status int, page tuningview.Page) (err error) {
	if page.Shortage == nil {
		if page.Prices, err = judgePrices(r, page.Session, page.Form); err != nil {
			return err
		}
	}
	return r.renderStatus(status, page.Draw())
}

// judgePrices says what each button would cost, or else why it cannot be used.
func judgePrices(r *request, session *tuning.Session, form tuning.Request) (map[eval.TryKind]text.Message, error) {
	prices := map[eval.TryKind]text.Message{}
	for _, form.Kind = range []eval.TryKind{eval.TryTuning, eval.TryHeldBack, eval.TryProposal} {
		cost, err := session.Cost(r.ctx, form)
		if problems := eval.ProblemsIn(err); problems != nil {
			prices[form.Kind] = problems[0].Message
		} else if err != nil {
			return nil, err
		} else {
			prices[form.Kind] = cost.Words()
		}
	}
	return prices, nil
}

// priceJudge shows the buttons again as the form is edited.
func priceJudge(r *request, session *tuning.Session) (err error) {
	page := tuningview.Page{Session: session, Overview: &tuning.Overview{}}
	if err := r.bind(&page.Form); err != nil {
		return err
	}
	if page.Prices, err = judgePrices(r, session, page.Form); err != nil {
		return err
	}
	if page.HeldBackUses, err = session.HeldBackUses(r.ctx); err != nil {
		return err
	}
	return r.render(page.Actions())
}

// tryJudge does what the form's button asks. One that adds an example only keeps the edits.
func (s *Server) tryJudge(r *request, session *tuning.Session) error {
	form := tuning.Request{Kind: eval.TryDraft}
	err := r.bind(&form)
	var key eval.OutputKey
	if _, noExample := fmt.Sscan(r.FormValue("example"), &key.Position, &key.Variant, &key.Repeat); noExample == nil {
		form.Examples = []eval.OutputKey{key}
	}
	if err == nil {
		_, err = s.jobs.StartTry(r.ctx, session, form)
	}
	if problems := eval.ProblemsIn(err); problems != nil {
		page, err := judgePage(r, session, 0)
		if err != nil {
			return err
		}
		form.Examples = nil
		page.Form, page.Problems = form, problems
		return renderJudge(r, http.StatusUnprocessableEntity, page)
	} else if err != nil {
		return err
	}
	if form.Examples != nil {
		r.flash("The example is in the prompt. Its question is left out of this judge's agreement.")
	}
	return r.redirect(judgeURL(r, session))
}

func (s *Server) stopJudge(r *request, session *tuning.Session) error {
	if err := s.jobs.StopTry(r.ctx, session); err != nil {
		return err
	}
	return r.redirect(judgeURL(r, session))
}

func saveJudge(r *request, session *tuning.Session) error {
	tryID, name := parseID(r.FormValue("try")), r.FormValue("name")
	template, err := session.SaveTemplate(r.ctx, tryID, name)
	if problems := eval.ProblemsIn(err); problems != nil {
		page, err := judgePage(r, session, tryID)
		if err != nil {
			return err
		}
		page.TemplateName, page.Problems = name, problems
		return renderJudge(r, http.StatusUnprocessableEntity, page)
	} else if err != nil {
		return err
	}
	r.flash("The template “%s” has been saved. Choose it for a judge in a new task or a re-score.", template.Name)
	return r.redirect(fmt.Sprint(judgeURL(r, session), "&try=", tryID))
}
