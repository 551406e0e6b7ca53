package web

import (
	"net/http"
	"strconv"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/store"
	"assay/views"
)

// tagsOffered is how many of a task's tags a menu lists.
const tagsOffered = 100

// openRows opens the task in the address under the filter in the query. For a draft, it fails with the state set.
func (s *Server) openRows(r *request) (rows views.Rows, results *store.Results, err error) {
	if rows.State, err = s.taskState(r); err != nil {
		return rows, nil, err
	}
	if results, err = r.workspace.Results(r.ctx, rows.Task); err != nil {
		return rows, nil, err
	}
	if rows.Filter, err = grid.Parse(r.QueryParams()); err != nil {
		return rows, nil, err
	}
	return rows, results, rows.Filter.Check(rows.Frozen)
}

// readRows fills in the rows at some positions, with what people said of them.
func (r *request) readRows(rows *views.Rows, results *store.Results, positions ...int) (err error) {
	if rows.Lines, err = results.LinesAt(r.ctx, positions); err != nil {
		return err
	}
	if rows.Annotations, err = results.AnnotationsAt(r.ctx, positions); err != nil {
		return err
	}
	rows.Reviewed, err = results.ReviewedRows(r.ctx)
	return err
}

// parseIndex reads a position or another index. What is not a number gives one that nothing has.
func parseIndex(text string) int {
	index, err := strconv.Atoi(text)
	if err != nil {
		return eval.MaxTaskRows
	}
	return index
}

func (s *Server) gridPage(r *request) error {
	rows, results, err := s.openRows(r)
	if rows.Status == eval.Draft {
		return r.render(views.DraftTabPage(rows.State, views.RowsTab))
	} else if err != nil {
		return err
	}
	positions, err := rows.Filter.Select(r.ctx, results, r.user.ID)
	if err != nil {
		return err
	}
	paging := r.paging(views.RowsPerPage)
	paging.Total = len(positions)
	// A list of unreviewed rows shrinks while it is worked on.
	paging.Page = min(paging.Page, paging.Pages())
	if err := r.readRows(&rows, results, positions[paging.Offset():min(paging.Offset()+paging.Size, paging.Total)]...); err != nil {
		return err
	}
	r.keepFresh()
	return r.render(views.RowsPage(rows, paging))
}

// keepFresh makes Back ask for the page again, so that it never shows verdicts that have since been changed.
func (r *request) keepFresh() { r.Response().Header().Set("Cache-Control", "no-store") }

func (s *Server) gridFigures(r *request) error {
	rows, results, err := s.openRows(r)
	if err != nil {
		return err
	}
	index := rows.Filter.MetricIn(rows.Frozen)
	if index < 0 {
		return r.NoContent(http.StatusNoContent)
	}
	measures, err := results.Measures(r.ctx)
	if err != nil {
		return err
	}
	return r.render(views.RowsFigures(rows.Frozen.Metrics[index], report.MetricByVariant(rows.Frozen, measures, index)))
}

func (s *Server) gridTags(r *request) error {
	rows, results, err := s.openRows(r)
	if err != nil {
		return err
	}
	tags, err := results.Tags(r.ctx, tagsOffered)
	if err != nil {
		return err
	}
	return r.render(views.TagMenu(rows, tags))
}

func (s *Server) gridValues(r *request) error {
	rows, results, err := s.openRows(r)
	if err != nil {
		return err
	}
	groups, err := report.Breakdown(r.ctx, rows.Task, results, r.QueryParam("of"))
	if err != nil {
		return err
	}
	return r.render(views.ValueMenu(rows, groups))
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
	state, err := s.taskState(r)
	if err != nil {
		return err
	}
	results, err := r.workspace.Results(r.ctx, state.Task)
	if err != nil {
		return err
	}
	rows, variant := views.Rows{State: state}, parseIndex(r.QueryParam("variant"))
	if variant < 0 || variant >= len(state.Frozen.Variants) {
		return eval.Invalid("variant", "This task has no such variant.")
	}
	if err := r.readRows(&rows, results, parseIndex(r.Param("position"))); err != nil {
		return err
	}
	return r.render(views.OutputDetails(rows, variant))
}
