package web

import (
	"bytes"
	"net/http"

	"assay/eval"
	"assay/eval/sheet"
	"assay/store"
	"assay/views"
)

const (
	setsPerPage      = 25
	setRowsPerPage   = 25
	setTasksShown    = 5
	setVersionsShown = 8
)

func (s *Server) listSets(r *request) (err error) {
	list := views.SetList{Paging: r.paging(setsPerPage)}
	if list.Sets, list.Paging.Total, err = r.workspace.SetsPage(r.ctx, list.Paging.Offset(), setsPerPage); err != nil {
		return err
	}
	if list.Tasks, err = r.workspace.SetUses(r.ctx); err != nil {
		return err
	}
	if list.Drafts, err = r.workspace.SetDrafts(r.ctx); err != nil {
		return err
	}
	for _, upload := range s.jobs.Imports.StagedIn(r.workspace) {
		if state := upload.State(); state.Importing || state.Problems != nil {
			list.Uploads = append(list.Uploads, views.SetUpload{ID: upload.ID, StagedState: state})
		}
	}
	return r.render(views.SetsPage(list))
}

// setRows returns the set that the address names, with one page of its rows.
func (r *request) setRows(pageSize int) (page views.SetRows, err error) {
	if page.Set, err = r.setVersion(); err != nil {
		return page, err
	}
	if page.Newest, err = r.workspace.Set(r.ctx, page.Set.ID); err != nil {
		return page, err
	}
	page.Paging = r.paging(pageSize)
	page.Paging.Total = page.Set.Rows
	page.Rows, err = r.workspace.SetRows(r.ctx, page.Set, page.Paging.Offset(), pageSize)
	return page, err
}

func (s *Server) showSet(r *request) error {
	page, err := r.setRows(setRowsPerPage)
	if err != nil {
		return err
	}
	if r.wantsFragment() {
		return r.render(views.SetTable(page, true))
	}
	if page.Versions, err = r.workspace.SetVersions(r.ctx, page.Newest, 0, setVersionsShown); err != nil {
		return err
	}
	var uses views.SetUses
	uses.Latest, uses.Tasks, err = r.workspace.Tasks(r.ctx, store.TaskFilter{SetID: page.Set.ID, Limit: setTasksShown})
	if err != nil {
		return err
	}
	drafts, err := r.workspace.SetDrafts(r.ctx)
	if err != nil {
		return err
	}
	uses.Drafts = drafts[page.Set.Name]
	r.forbidCaching()
	return r.render(views.SetPage(page, uses))
}

func (s *Server) showSetRow(r *request) error {
	page, err := r.setRows(1)
	if err != nil {
		return err
	}
	if len(page.Rows) == 0 {
		return eval.ErrNotFound
	}
	return r.render(views.SetRowPage(page, setRowsPerPage))
}

func (s *Server) downloadSetTemplate(r *request) error {
	kind := sheet.TemplateBasic
	if r.QueryParam("kind") != "" {
		kind = sheet.TemplateKind(r.QueryParam("kind"))
	}
	var workbook bytes.Buffer
	if err := sheet.WriteTemplate(r.ctx, &workbook, kind); err != nil {
		return err
	}
	r.offerFile("template-"+string(kind)+".xlsx", int64(workbook.Len()))
	return r.Blob(http.StatusOK, "", workbook.Bytes())
}

func (s *Server) deleteSet(r *request) error {
	set, err := r.workspace.Set(r.ctx, r.id("set"))
	if err != nil {
		return err
	}
	if err := r.workspace.DeleteSet(r.ctx, set.ID); err != nil {
		return err
	}
	s.jobs.Purge()
	r.flash("The set “%s” has been deleted.", set.Name)
	return r.redirect(r.url("/sets"))
}
