package web

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs/setedit"
	"assay/views/kit"
	rowsview "assay/views/rows"
)

// rowToSet opens the row in the address, and reads the form or the JSON that says what to do with it.
func (s *Server) rowToSet(r *request) (form rowsview.ToSet, err error) {
	rows, results, err := s.openRow(r)
	if err != nil {
		return form, err
	}
	form.Rows = rows
	picked, err := rows.Filter.AsSet(r.ctx, results, []int{form.Row().Position})
	if err != nil {
		return form, err
	}
	for cells, err := range picked.Rows {
		if err != nil {
			return form, err
		}
		if picked.Corrected > 0 {
			form.Correction = eval.Row{Header: picked.Header, Cells: cells}.Reference()
		}
	}
	if r.api() {
		err = r.bindJSON(&form.ToSetFields)
	} else if r.Request().Method == http.MethodPost {
		err = r.bind(&form.ToSetFields)
	}
	return form, err
}

func (s *Server) fixReference(r *request) error {
	form, err := s.rowToSet(r)
	if err != nil {
		return err
	}
	before, row, err := setedit.Origin(r.ctx, r.workspace, form.Frozen, form.Row())
	if err != nil {
		return err
	}
	form.DefaultReference(row)
	if r.Request().Method == http.MethodGet {
		return r.render(rowsview.FixReferencePage(form, before, row, nil))
	}
	set, err := setedit.FixReference(r.ctx, r.asAuthor(), form.Frozen, form.Row(), *form.Reference, form.Version)
	switch {
	case r.api() && err == nil:
		return r.JSON(http.StatusOK, set)
	case r.api():
		return err
	case err != nil:
		return r.renderProblems(formProblems(err), func(problems eval.Problems) templ.Component {
			return rowsview.FixReferencePage(form, before, row, problems)
		})
	}
	r.flashSaved(set, before.Version)
	return r.redirect(form.RowURL(kit.WithViewer(r.ctx, r.viewer)))
}

func (s *Server) addRowToSet(r *request) error {
	form, err := s.rowToSet(r)
	if err != nil {
		return err
	}
	form.DefaultReference(form.Row())
	sets, err := r.workspace.Sets(r.ctx)
	if err != nil {
		return err
	}
	if r.Request().Method == http.MethodGet {
		return r.render(rowsview.AddToSetPage(form, sets, nil))
	}
	set, leftOut, err := r.addRow(form)
	switch {
	case r.api() && err == nil:
		return r.JSON(http.StatusOK, struct {
			eval.Set
			LeftOut []string `json:"left_out,omitempty"`
		}{set, leftOut})
	case r.api():
		return err
	case err != nil:
		return r.renderProblems(formProblems(err), func(problems eval.Problems) templ.Component {
			return rowsview.AddToSetPage(form, sets, problems)
		})
	case leftOut != nil:
		r.flashAs(kit.Warn, "Added to “%s” as row %d, without %s: the set has no such column.", set.Name, set.LastNumber, text.And(leftOut))
	default:
		r.flash("Added to “%s” as row %d.", set.Name, set.LastNumber)
	}
	return r.redirect(form.RowURL(kit.WithViewer(r.ctx, r.viewer)))
}

// addRow adds the row to the chosen set, or to a new one that has the task's columns.
func (r *request) addRow(form rowsview.ToSet) (set eval.Set, leftOut []string, err error) {
	if form.Set == 0 {
		set, err = setedit.CreateLike(r.ctx, r.asAuthor(), form.NewName, form.Row().Header)
	} else if set, err = r.workspace.Set(r.ctx, form.Set); errors.Is(err, eval.ErrNotFound) {
		err = eval.Invalid("set", "That set no longer exists. Choose another.")
	}
	if err != nil {
		return set, nil, err
	}
	return setedit.AddRow(r.ctx, r.asAuthor(), set, form.Row(), *form.Reference)
}
