package web

import (
	"net/http"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs"
	"assay/jobs/setedit"
	"assay/store"
)

// apiSetRow is a row of a set as the API gives it.
type apiSetRow struct {
	Row   int           `json:"row"`
	Cells setedit.Cells `json:"cells"`
}

func apiSetRowOf(row eval.Row) apiSetRow { return apiSetRow{row.Number, setedit.CellsOf(row)} }

func apiCreateEmptySet(r *request) error {
	var sent struct {
		Name    string     `json:"name"`
		Columns []string   `json:"columns"`
		Roles   eval.Roles `json:"roles"`
	}
	if err := r.bindJSON(&sent); err != nil {
		return err
	}
	set, err := setedit.Create(r.ctx, r.asAuthor(), sent.Name, sent.Columns, sent.Roles)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, set)
}

func apiShowSet(r *request) error {
	set, err := r.setVersion()
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, set)
}

func (s *Server) apiDeleteSet(r *request) error {
	if err := r.workspace.DeleteSet(r.ctx, r.id("set")); err != nil {
		return err
	}
	s.jobs.Purge()
	return r.NoContent(http.StatusNoContent)
}

// listSetRows gives whole rows, to the API and to the editor, whose table shows only the start of a long cell.
func listSetRows(r *request) error {
	set, err := r.setVersion()
	if err != nil {
		return err
	}
	paging, err := r.apiPaging()
	if err != nil {
		return err
	}
	rows, err := r.workspace.OpenSet(r.ctx, set)
	if err != nil {
		return err
	}
	paging.Total = set.Rows
	return streamPage(r, paging, func(yield func(apiSetRow, error) bool) {
		for row, err := range rows.Between(r.ctx, paging.Offset(), paging.Offset()+paging.Size) {
			if err != nil {
				yield(apiSetRow{}, err)
				return
			}
			if !yield(apiSetRowOf(row), nil) {
				return
			}
		}
	})
}

func apiListSetVersions(r *request) error {
	set, err := r.workspace.Set(r.ctx, r.id("set"))
	if err != nil {
		return err
	}
	return replyPage(r, func(offset, limit int) ([]store.SavedSet, int, error) {
		versions, err := r.workspace.SetVersions(r.ctx, set, offset, limit)
		return versions, set.Version + 1, err
	})
}

// apiFileChange is what a file does to a set, with the first few rows of each kind.
type apiFileChange struct {
	Change  eval.SetChange  `json:"change"`
	Added   []apiSetRow     `json:"added,omitempty"`
	Changed [][2]apiSetRow  `json:"changed,omitempty"`
	Removed []apiSetRow     `json:"removed,omitempty"`
	Skipped eval.RowNumbers `json:"skipped,omitzero"`
	Notes   []text.Public   `json:"notes,omitempty"`
	// Set is the newest version: the one that was saved, or in a preview the one that the file was compared with.
	Set eval.Set `json:"set"`
}

func (s *Server) apiSetFile(r *request) error {
	file, err := r.setFile()
	if err != nil {
		return err
	}
	if r.QueryParam("mode") != file.Mode() {
		return eval.Invalid("mode", "The mode must be append or replace.")
	}
	preview := r.QueryParam("preview")
	if preview != "" && preview != "true" && preview != "false" {
		return eval.Invalid("preview", "preview must be true or false.")
	}
	var seen *int
	if r.QueryParam("version") != "" {
		seen = new(parseIndex(r.QueryParam("version")))
	}
	return s.withSentFile(r, func(r *request, upload jobs.Upload) (err error) {
		var change setedit.FileChange
		switch {
		case upload.Name != "":
			return eval.Invalid("name", "A file does not rename a set. Leave out the name.")
		case preview == "true":
			change, err = setedit.Preview(r.ctx, r.workspace, file.Set, fileOf(upload, file.Replace))
			change.Set = file.Set
		default:
			change, err = setedit.ApplyFile(r.ctx, r.asAuthor(), file.Set.ID, seen, fileOf(upload, file.Replace))
		}
		if err != nil {
			return err
		}
		return r.JSON(http.StatusOK, apiFileChangeOf(change))
	})
}

func apiFileChangeOf(change setedit.FileChange) apiFileChange {
	reply := apiFileChange{Change: *change.Counts, Skipped: change.Stats.Skipped, Set: change.Set}
	for _, row := range change.Added {
		reply.Added = append(reply.Added, apiSetRowOf(row))
	}
	for _, row := range change.Changed {
		reply.Changed = append(reply.Changed, [2]apiSetRow{apiSetRowOf(row.Before), apiSetRowOf(row.After)})
	}
	for _, row := range change.Removed {
		reply.Removed = append(reply.Removed, apiSetRowOf(row))
	}
	for _, note := range change.Stats.Notes {
		reply.Notes = append(reply.Notes, text.Public{Message: note})
	}
	return reply
}
