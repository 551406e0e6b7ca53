package web

import (
	"net/http"

	"assay/eval"
	"assay/eval/report"
	"assay/views"
	"assay/views/kit"
	rowsview "assay/views/rows"
)

func (s *Server) gridPage(r *request) error {
	rows, results, positions, err := s.selectRows(r)
	if rows.Status == eval.Draft {
		return r.render(rowsview.DraftTabPage(rows.State, views.RowsTab))
	} else if err != nil {
		return err
	}
	paging := r.paging(rows.PageSize())
	paging.Total = len(positions)
	// A list of unreviewed rows shrinks while it is worked on.
	paging.Page = min(paging.Page, paging.Pages())
	positions = pageOf(positions, paging)
	if rows.Lines, err = results.RepeatExcerptsAt(r.ctx, positions); err != nil {
		return err
	}
	if err := r.readAnnotations(&rows, results, positions...); err != nil {
		return err
	}
	if err := r.readThemes(&rows, results, positions...); err != nil {
		return err
	}
	if rows.Outputs, err = rows.Filter.CountOutputs(r.ctx, results, rows.Person); err != nil {
		return err
	}
	r.forbidCaching()
	return r.render(rowsview.GridPage(rows, paging))
}

// gridAfter leads to the page that has the row after another. Asking for the next page by its number would skip rows
// under a filter that the rows just rated have left.
func (s *Server) gridAfter(r *request) error {
	focus, _, err := s.openFocus(r)
	if err != nil {
		return err
	}
	return r.redirect(focus.NextInGrid(kit.WithViewer(r.ctx, r.viewer)))
}

func (s *Server) gridFigures(r *request) error {
	rows, results, err := s.openAllRows(r)
	if err != nil {
		return err
	}
	index := rows.Filter.MetricIn(rows.Frozen)
	if index < 0 {
		return r.NoContent(http.StatusNoContent)
	}
	figures, err := report.MetricByVariant(r.ctx, rows.Frozen, results, index)
	if err != nil {
		return err
	}
	return r.render(rowsview.GridFigures(rows.Frozen.Metrics[index], figures))
}

func (s *Server) gridTags(r *request) error {
	rows, results, err := s.openAllRows(r)
	if err != nil {
		return err
	}
	tags, err := results.Tags(r.ctx, tagsOffered)
	if err != nil {
		return err
	}
	if err := r.readThemes(&rows, results); err != nil {
		return err
	}
	return r.render(rowsview.TagMenu(rows, tags))
}

func (s *Server) gridValues(r *request) error {
	rows, results, err := s.openAllRows(r)
	if err != nil {
		return err
	}
	groups, err := report.Breakdown(r.ctx, rows.Task, results, r.QueryParam("of"))
	if err != nil {
		return err
	}
	return r.render(rowsview.ValueMenu(rows, groups))
}

// prepareSearch is called when the search box gets the focus, so that its slow part passes while the person types.
func (s *Server) prepareSearch(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	if err := results.PrepareSearch(r.ctx); err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}

func (s *Server) outputDetails(r *request) error {
	rows, _, err := s.openRow(r)
	if err != nil {
		return err
	}
	repeat := r.repeatIndex()
	if repeat < 0 || repeat >= len(rows.Lines) {
		return eval.ErrNotFound
	}
	// Here the filter names the variant whose output is wanted.
	return r.render(rowsview.OutputDetails(rows, max(rows.Filter.VariantIn(rows.Frozen), 0), repeat))
}
