package web

import (
	"assay/store"
	"assay/views"
)

const applicationTasksPerPage = 25

func (s *Server) listApplications(r *request) error {
	apps, err := r.workspace.Applications(r.ctx)
	if err != nil {
		return err
	}
	return r.render(views.ApplicationsPage(apps))
}

func (s *Server) showApplication(r *request) error {
	app, err := r.workspace.Application(r.ctx, r.id("application"))
	if err != nil {
		return err
	}
	page := views.Application{App: app, Paging: r.paging(applicationTasksPerPage), Try: blankTry(app)}
	page.Try.URL = r.url("/applications/%d/try", app.ID)
	page.Tasks, page.Paging.Total, err = r.workspace.Tasks(r.ctx,
		store.TaskFilter{ApplicationID: app.ID, Offset: page.Paging.Offset(), Limit: page.Paging.Size})
	if err != nil {
		return err
	}
	return r.render(views.ApplicationPage(page))
}

func (s *Server) deleteApplication(r *request) error {
	app, err := r.workspace.Application(r.ctx, r.id("application"))
	if err != nil {
		return err
	}
	if err := r.workspace.DeleteApplication(r.ctx, app.ID); err != nil {
		return err
	}
	s.jobs.Purge()
	r.flash("The application “%s” has been deleted.", app.Name)
	return r.redirect(r.url("/applications"))
}
