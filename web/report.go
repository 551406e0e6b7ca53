package web

import (
	"net/url"

	"assay/eval"
	"assay/eval/report"
	"assay/jobs"
	"assay/store"
	reportview "assay/views/report"
)

// showReport shows a task's report, or leads a draft to the wizard.
func (s *Server) showReport(r *request) error {
	state, err := s.taskState(r)
	if err != nil {
		return err
	}
	if state.Status == eval.Draft {
		return r.redirect(r.url("/tasks/%d/edit", state.ID))
	}
	results, err := r.workspace.Results(r.ctx, state.Task)
	if err != nil {
		return err
	}
	view := reportview.TaskReport{State: state, Address: r.Request().URL.RequestURI(), BreakdownAsked: r.QueryParams().Has("breakdown")}
	if view.Summary, err = s.readersSummary(r, results); err != nil {
		return err
	}
	if view.Breakdown, err = chosenBreakdown(r, results, view.Summary); err != nil {
		return err
	}
	if view.Earlier, err = earlierOf(r, results, view.Summary.Against); err != nil {
		return err
	}
	if state.Progress.Errors > 0 {
		if view.Errors, err = results.CommonErrors(r.ctx); err != nil {
			return err
		}
	}
	return r.renderEither(reportview.Page(view), reportview.ReportFigures(view))
}

// chosenBreakdown follows the address, so that a link shows the same table whatever has been picked since.
func chosenBreakdown(r *request, results *store.Results, summary *report.Summary) (*report.Groups, error) {
	column := r.QueryParam("breakdown")
	if column == "" && r.QueryParams().Has("breakdown") {
		return nil, nil
	}
	if column == "" || summary.Breakdown != nil && summary.Breakdown.Column == column {
		return summary.Breakdown, nil
	}
	return report.Breakdown(r.ctx, results.Task(), results, column)
}

// saveBreakdown keeps the reader's column on the task, where the workbook and the JSON find it.
func (s *Server) saveBreakdown(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	column := r.FormValue("column")
	if err := results.SetBreakdown(r.ctx, column); err != nil {
		return err
	}
	return r.redirect(r.url("/tasks/%d", results.Task().ID) + "?breakdown=" + url.QueryEscape(column) + "#breakdown")
}

// applicationTrend charts an application's metrics across tasks, as a part of its page.
func (s *Server) applicationTrend(r *request) error {
	app, err := r.workspace.Application(r.ctx, r.id("application"))
	if err != nil {
		return err
	}
	trend, err := jobs.Trend(r.ctx, r.workspace, app.ID, reportview.TrendLength)
	if err != nil {
		return err
	}
	return r.render(reportview.Trend(trend))
}
