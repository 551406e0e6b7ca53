package web

import (
	"fmt"
	"net/http"
	"path"
	"strings"

	"assay/eval"
	"assay/eval/sheet"
	"assay/jobs/setedit"
	"assay/views"
)

// setVersion returns the set that the address names: at the version in the query, or else at its newest.
func (r *request) setVersion() (eval.Set, error) {
	if version := r.QueryParam("version"); version != "" {
		return r.workspace.SetVersion(r.ctx, r.id("set"), parseIndex(version))
	}
	return r.workspace.Set(r.ctx, r.id("set"))
}

// downloadSet sends the file that was uploaded, or for any other version a workbook of its rows.
func downloadSet(r *request) error {
	set, err := r.setVersion()
	if err != nil {
		return err
	}
	if set.Version == 0 && set.Size > 0 {
		r.offerFile(set.FileName, set.Size)
		return r.workspace.WriteSetFile(r.ctx, set, r.Response())
	}
	rows, err := r.workspace.OpenSet(r.ctx, set)
	if err != nil {
		return err
	}
	name := set.Name
	if name == set.FileName && set.Size > 0 {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	r.offerFile(fmt.Sprintf("%s v%d.xlsx", name, set.Version), 0)
	r.Response().Header().Del("Content-Length") // the workbook is written as it is sent
	return sheet.Write(r.Response(), set.Columns, func(yield func([]string, error) bool) {
		for row, err := range rows.All(r.ctx) {
			if !yield(row.Cells, err) {
				return
			}
		}
	})
}

func listSetVersions(r *request) error {
	set, err := r.workspace.Set(r.ctx, r.id("set"))
	if err != nil {
		return err
	}
	paging := r.paging(setsPerPage)
	paging.Total = set.Version + 1
	versions, err := r.workspace.SetVersions(r.ctx, set, paging.Offset(), paging.Size)
	if err != nil {
		return err
	}
	return r.render(views.SetVersionsPage(set, versions, paging))
}

// restoring names the version to restore, and the newest one that the sender has seen.
type restoring struct {
	Restore *int `json:"restore"`
	Version *int `json:"version"`
}

func restoreSet(r *request) error {
	before, err := r.workspace.Set(r.ctx, r.id("set"))
	if err != nil {
		return err
	}
	var sent restoring
	if err := r.bindEither(&sent); err != nil {
		return err
	}
	if sent.Restore == nil || *sent.Restore < 0 || *sent.Restore > before.Version {
		return eval.Invalid("restore", "Name the version to restore, from 0 to %d.", before.Version)
	}
	set, err := setedit.Restore(r.ctx, r.asAuthor(), before.ID, *sent.Restore, sent.Version)
	if err != nil {
		return err
	}
	if r.api() {
		return r.JSON(http.StatusOK, set)
	}
	r.flashSaved(set, before.Version)
	return r.redirect(r.url("/sets/%d", set.ID))
}
