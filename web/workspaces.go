package web

import (
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

func (s *Server) newWorkspaceForm(r *request) error { return r.render(views.NewWorkspacePage("", nil)) }

func (s *Server) createWorkspace(r *request) error {
	name := strings.TrimSpace(r.FormValue("name"))
	workspace, err := s.db.CreateWorkspace(r.ctx, name, r.user.ID)
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			return views.NewWorkspacePage(name, problems)
		})
	}
	r.flash("You are now in “%s”, as its admin.", name)
	return r.redirect(kit.WorkspaceURL(workspace.ID, ""))
}

func (s *Server) workspaceSettings(r *request) error {
	if err := r.guardEdit(store.WorkspaceRecord, r.workspace.ID); err != nil {
		return err
	}
	contents, err := r.workspace.Contents(r.ctx)
	if err != nil {
		return err
	}
	return r.render(views.SettingsPage(r.viewer.Workspace, contents, nil))
}

// refuseSettings shows the settings again, with the name that was entered and what was wrong.
func (s *Server) refuseSettings(r *request, name string, cause error) error {
	contents, err := r.workspace.Contents(r.ctx)
	if err != nil {
		return err
	}
	return r.renderProblems(cause, func(problems eval.Problems) templ.Component {
		return views.SettingsPage(name, contents, problems)
	})
}

func (s *Server) renameWorkspace(r *request) error {
	if err := r.guardEdit(store.WorkspaceRecord, r.workspace.ID); err != nil {
		return err
	}
	name := strings.TrimSpace(r.FormValue("name"))
	r.compareEdit(map[string]string{"name": r.viewer.Workspace}, map[string]string{"name": name})
	if err := r.workspace.Rename(r.ctx, name); err != nil {
		return s.refuseSettings(r, name, err)
	}
	r.flash("The workspace is now named “%s”.", name)
	return r.redirect(r.url("/settings"))
}

func (s *Server) deleteWorkspace(r *request) error {
	if err := r.guardEdit(store.WorkspaceRecord, r.workspace.ID); err != nil { // a refusal shows the form for the name too
		return err
	}
	name := r.viewer.Workspace
	if strings.TrimSpace(r.FormValue("confirm")) != name {
		return s.refuseSettings(r, name, eval.Invalid("confirm", "Type “%s” exactly to delete this workspace.", name))
	}
	if err := r.workspace.Delete(r.ctx, r.user.ID); err != nil {
		return err
	}
	s.jobs.AbortWorkspace(r.workspace.ID)
	s.log.Info("workspace deleted", "workspace", r.workspace.ID, "user", r.user.ID)
	r.flash("The workspace “%s” has been deleted.", name)
	return r.redirect("/")
}
