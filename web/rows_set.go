package web

import (
	"cmp"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/text"
	"assay/jobs"
	"assay/store"
	"assay/views/kit"
	rowsview "assay/views/rows"
)

// selectRowsForSet is selectRows, but refuses where the set would lack rows that are withheld from the sender.
// A played turn brings the turns before it, without which it would be another question.
func (s *Server) selectRowsForSet(r *request) (rowsview.Rows, *store.Results, []int, error) {
	rows, results, positions, err := s.selectRows(r)
	if err == nil && !rows.Person.SeesAll() {
		err = errWithheld
	}
	if err == nil {
		positions, err = results.WithEarlierTurns(r.ctx, positions)
	}
	return rows, results, positions, err
}

func (s *Server) saveSetForm(r *request) error {
	rows, _, positions, err := s.selectRowsForSet(r)
	if err != nil {
		return err
	}
	return r.render(rowsview.SaveSetPage(rows, len(positions), eval.Shorten(text.T(r.ctx, "From %s", rows.Name), eval.MaxNameLength), nil))
}

func (s *Server) saveRowsAsSet(r *request) error {
	rows, results, positions, err := s.selectRowsForSet(r)
	if err != nil {
		return err
	}
	name := strings.TrimSpace(r.FormValue("name"))
	set, corrected, err := s.importRows(r, results, rows.Filter, positions, name)
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			return rowsview.SaveSetPage(rows, len(positions), name, problems)
		})
	}
	if set.Existed {
		r.flash("These rows had already been saved as this set.")
	} else {
		r.flashMessage(kit.Good, text.Plural(set.Rows, "Saved %d row, %d with a corrected answer as the reference.",
			"Saved %d rows, %d with a corrected answer as the reference.", text.Count(corrected)))
	}
	return r.redirect(r.url("/sets/%d", set.ID))
}

// importRows makes a set of some rows, and counts those that have a corrected answer.
func (s *Server) importRows(
	r *request, results *store.Results, filter grid.Filter, positions []int, name string,
) (jobs.Imported, int, error) {
	if err := cmp.Or(eval.CheckName(name), checkSetSize(len(positions))); err != nil {
		return jobs.Imported{}, 0, err
	}
	picked, err := filter.AsSet(r.ctx, results, positions)
	if err != nil {
		return jobs.Imported{}, 0, err
	}
	set, err := s.jobs.Imports.FromRows(r.ctx, r.asAuthor(), name, picked.Header, picked.Rows)
	return set, picked.Corrected, err
}

func checkSetSize(rows int) error {
	if rows == 0 || rows > eval.MaxSetRows {
		return eval.Invalid("", "A set has from 1 to %d rows, and the filter picks %d. Go back and change it.",
			text.Count(eval.MaxSetRows), text.Count(rows))
	}
	return nil
}
