package web

import (
	"net/http"

	"assay/eval"
	"assay/jobs/checking"
	checkview "assay/views/checking"
)

func checkSubject(r *request) checking.Subject {
	if r.Param("task") == "" {
		return checking.Subject{Trial: r.QueryParam("trial")}
	}
	return checking.Subject{TaskID: r.id("task")}
}

// withChecks opens the checks of the task in the address, or else of the trial in ?trial=.
func (s *Server) withChecks(handle func(*request, *checking.Session) error) func(*request) error {
	return func(r *request) error {
		if r.Param("task") != "" && r.id("task") == 0 {
			return eval.ErrNotFound
		}
		session, err := s.jobs.OpenChecks(r.ctx, r.workspace, r.user.ID, checkSubject(r))
		if err != nil {
			return err
		}
		return handle(r, session)
	}
}

// bindCheck reads a judge's form. With no box ticked it has no faults, which is not the same as leaving them out.
func bindCheck(r *request) (form checking.Request, err error) {
	if err = r.bind(&form); form.Faults == nil && r.FormValue("choosing") != "" {
		form.Faults = []string{}
	}
	return form, err
}

// showChecks shows every judge. A script asks for one judge's card while it is checked, or for its price as boxes are ticked.
func showChecks(r *request, session *checking.Session) (err error) {
	var form checking.Request
	if r.wantsFragment() {
		if form, err = bindCheck(r); err != nil {
			return err
		}
	}
	page := checkview.Page{Name: session.Name, Subject: checkSubject(r)}
	if page.Overview, err = session.Overview(r.ctx, form); err != nil {
		return err
	}
	r.forbidCaching()
	switch {
	case form.Faults != nil:
		return r.render(page.Start(page.Judges[0]))
	case form.Metric != "":
		return r.render(page.Judge(page.Judges[0]))
	}
	return r.render(page.Draw())
}

func (s *Server) startCheck(r *request, session *checking.Session) error {
	form, err := bindCheck(r)
	if err != nil {
		return err
	}
	if err := s.jobs.StartCheck(r.ctx, session, form); err != nil {
		return err
	}
	return r.redirect(r.Request().URL.RequestURI())
}

func apiShowChecks(r *request, session *checking.Session) error {
	return answerChecks(r, session, checking.Request{Metric: r.QueryParam("metric"), Faults: r.QueryParams()["faults"]})
}

func (s *Server) apiStartCheck(r *request, session *checking.Session) error {
	var body checking.Request
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	if err := s.jobs.StartCheck(r.ctx, session, body); err != nil {
		return err
	}
	return answerChecks(r, session, body)
}

func answerChecks(r *request, session *checking.Session, asked checking.Request) error {
	overview, err := session.Overview(r.ctx, asked)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, overview)
}
