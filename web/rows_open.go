package web

import (
	"cmp"
	"strconv"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/text"
	"assay/store"
	rowsview "assay/views/rows"
)

// tagsOffered is how many of a task's tags a menu lists.
const tagsOffered = 100

// openRows opens the task in the address under the filter in the query. For a draft, it fails with the state set.
func (s *Server) openRows(r *request) (rows rowsview.Rows, results *store.Results, err error) {
	if rows.State, err = s.taskState(r); err != nil {
		return rows, nil, err
	}
	if results, err = r.workspace.Results(r.ctx, rows.Task); err != nil {
		return rows, nil, err
	}
	if rows.Filter, err = grid.Parse(r.QueryParams()); err != nil {
		return rows, nil, err
	}
	rows.Person.ID = r.user.ID
	if rows.Person.Withheld, err = results.WithheldRows(r.ctx, r.user.ID); err != nil {
		return rows, nil, err
	}
	return rows, results, rows.Filter.Check(rows.Frozen)
}

var errWithheld = eval.Conflict(text.New("This would show the sample of a blind review that you have not finished. " +
	"Finish that first. An analyst can instead leave the review, at the top of the task's Rows tab."))

// selectRows is openRows, with the positions that the filter picks.
func (s *Server) selectRows(r *request) (rows rowsview.Rows, results *store.Results, positions []int, err error) {
	if rows, results, err = s.openRows(r); err == nil {
		positions, err = rows.Filter.Select(r.ctx, results, rows.Person)
	}
	return rows, results, positions, err
}

// openAllRows is openRows for a reply that draws on every row of the task.
func (s *Server) openAllRows(r *request) (rowsview.Rows, *store.Results, error) {
	rows, results, err := s.openRows(r)
	if err == nil && !rows.Person.SeesAll() {
		err = errWithheld
	}
	return rows, results, err
}

// openRow is openRows, with the row in the address read.
func (s *Server) openRow(r *request) (rowsview.Rows, *store.Results, error) {
	rows, results, err := s.openRows(r)
	if err != nil {
		return rows, nil, err
	}
	position := parseIndex(r.Param("position"))
	if rows.Person.Withheld[position] {
		return rows, nil, errWithheld
	}
	if rows.Lines, err = results.RepeatsOf(r.ctx, position); err == nil {
		err = r.readAnnotations(&rows, results, position)
	}
	return rows, results, err
}

// openFocus is openRow, with the row's place under the filter.
func (s *Server) openFocus(r *request) (focus rowsview.Focus, results *store.Results, err error) {
	if focus.Rows, results, err = s.openRow(r); err == nil {
		focus.Place, err = focus.Filter.Place(r.ctx, results, focus.Person, focus.Lines[0].Row.Position)
	}
	return focus, results, err
}

// readRows fills in the first repeat of the rows at a few positions, with what people said of them.
func (r *request) readRows(rows *rowsview.Rows, results *store.Results, positions ...int) (err error) {
	if rows.Lines, err = results.LinesAt(r.ctx, positions); err != nil {
		return err
	}
	return r.readAnnotations(rows, results, positions...)
}

// readAnnotations fills in what people said of the rows at some positions.
func (r *request) readAnnotations(rows *rowsview.Rows, results *store.Results, positions ...int) (err error) {
	if rows.Annotations, err = results.AnnotationsShownAt(r.ctx, positions); err != nil {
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

// repeatIndex returns the index of the repeat that the query names. Addresses count repeats from 1, as pages do.
func (r *request) repeatIndex() int { return parseIndex(cmp.Or(r.QueryParam("repeat"), "1")) - 1 }
