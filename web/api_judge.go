package web

import (
	"net/http"

	"assay/eval"
	"assay/jobs/tuning"
)

func apiShowJudge(r *request, session *tuning.Session) error {
	paging, err := r.apiPaging()
	if err != nil {
		return err
	}
	overview, err := session.Overview(r.ctx, r.queryID("try"), paging.Offset(), paging.Size)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, overview)
}

func apiPriceJudge(r *request, session *tuning.Session) error {
	var body tuning.Request
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	cost, err := session.Cost(r.ctx, body)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, cost)
}

func (s *Server) apiTryJudge(r *request, session *tuning.Session) error {
	var body tuning.Request
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	id, err := s.jobs.StartTry(r.ctx, session, body)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusAccepted, map[string]int64{"id": id})
}

func (s *Server) apiStopJudge(r *request, session *tuning.Session) error {
	if err := s.jobs.StopTry(r.ctx, session); err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}

func apiSaveJudge(r *request, session *tuning.Session) error {
	var body struct {
		Try  int64  `json:"try"`
		Name string `json:"name"`
	}
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	template, err := session.SaveTemplate(r.ctx, body.Try, body.Name)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, struct {
		Name     string                  `json:"name"`
		Measured *eval.MeasuredAgreement `json:"measured,omitempty"`
	}{template.Name, template.Measured})
}
