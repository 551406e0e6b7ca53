package web

import (
	"net/http"
	"strconv"

	"assay/eval/text"
	"assay/static"
	"assay/views"
	"assay/views/kit"
)

func (s *Server) home(r *request) error {
	if r.viewer.WorkspaceID == 0 {
		return r.render(views.ErrorPage(text.New("No workspace"),
			text.New("You are not a member of any workspace. Ask an admin to invite you.")))
	}
	return r.redirect(kit.WorkspaceURL(r.viewer.WorkspaceID, "/tasks"))
}

// workspaceHome switches to a workspace, and remembers it for the next visit.
func (s *Server) workspaceHome(r *request) error {
	r.setCookie(workspaceCookie, strconv.FormatInt(r.workspace.ID, 10), year)
	return r.redirect(r.url("/tasks"))
}

// health answers 200 while the database can be read.
func (s *Server) health(r *request) error {
	if _, err := s.db.HasUsers(r.ctx); err != nil {
		return err
	}
	return r.String(http.StatusOK, "ok\n")
}

func serveStatic(r *request) error {
	static.Serve(r.Response(), r.Request())
	return nil
}
