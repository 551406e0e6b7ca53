package web

import (
	"net/http"

	"assay/views"
	"assay/web/api"
)

// A trial's own request is answered only at its end, so what holds it up is asked for apart.

func (s *Server) showTrialWaits(r *request) error {
	r.keepFresh()
	return r.render(views.Waits(s.jobs.TrialWaits(r.workspace, r.user.ID)))
}

func (s *Server) apiTrying(r *request) error {
	return r.JSON(http.StatusOK, api.Trying{Waiting: s.jobs.TrialWaits(r.workspace, r.user.ID)})
}
