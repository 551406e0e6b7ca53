package web

import (
	"net/http"

	"assay/views"
	"assay/web/api"
)

// A trial's own request is answered only when it ends, so the page asks separately what it is waiting for.

func (s *Server) showTrialWaits(r *request) error {
	r.forbidCaching()
	return r.render(views.Waits(s.jobs.Runner.TrialWaits(r.workspace, r.user.ID)))
}

func (s *Server) apiTrying(r *request) error {
	return r.JSON(http.StatusOK, api.Trying{Waiting: s.jobs.Runner.TrialWaits(r.workspace, r.user.ID)})
}
