package writing

import (
	"context"
	"errors"
	"slices"

	"assay/eval"
	"assay/store"
)

// Questions returns a writing's questions as its set has them now, since people also change them in the set's own editor.
// One whose row has been deleted there is dropped.
func Questions(ctx context.Context, w store.Workspace, writing eval.Writing) ([]eval.WrittenQuestion, error) {
	questions, err := w.WrittenQuestions(ctx, writing.ID)
	if err != nil {
		return nil, err
	}
	set, err := w.Set(ctx, writing.SetID)
	if errors.Is(err, eval.ErrNotFound) {
		return questions, nil
	} else if err != nil {
		return nil, err
	}
	_, err = followSet(ctx, w, set, questions, 0)
	return questions, err
}

// setRow is a question's row as it last stood, under the set's present columns. It has no cells if there never was one.
type setRow struct {
	eval.Row
	present bool
}

// followSet brings questions up to date with their rows, which it returns by the questions' numbers.
// Of the questions that are known to be out of the set, only the one numbered decided is sought in earlier versions.
func followSet(ctx context.Context, w store.Workspace, set eval.Set, questions []eval.WrittenQuestion, decided int) (map[int]setRow, error) {
	rows, err := findRows(ctx, w, set, questions, decided)
	if err != nil {
		return nil, err
	}
	for i := range questions {
		q := &questions[i]
		row := rows[q.Number]
		if q.InSet && !row.present {
			q.State = eval.QuestionDropped
		} else if row.present && q.State == eval.QuestionDropped {
			q.State = eval.QuestionKept
		}
		if q.InSet = row.present; row.Cells == nil {
			continue
		}
		if q.Query = row.Query(); row.Header.Roles.Reference != "" {
			q.Reference = row.Cell(row.Header.Roles.Reference)
		}
		if answerable, err := row.Answerable(); err == nil && row.Header.Roles.Answerable != "" {
			q.Kind = kindOf(*q, answerable)
		}
	}
	return rows, nil
}

// findRows reads the set's versions from the newest back, until it has met each question's words.
// That leads to the row even if it has since been reworded, renumbered or deleted.
func findRows(ctx context.Context, w store.Workspace, set eval.Set, questions []eval.WrittenQuestion, decided int) (map[int]setRow, error) {
	sought := slices.DeleteFunc(slices.Clone(questions), func(q eval.WrittenQuestion) bool { return !q.Passed() })
	found, header := map[int]setRow{}, set.ChosenHeader()
	var newer, newest versionRows
	for version := set.Version; version >= 0 && len(sought) > 0; version-- {
		then, err := readVersion(ctx, w, set.ID, version)
		if err != nil {
			return nil, err
		}
		for number, row := range then.rows {
			if successor, ok := newer.successorOf(row, then); ok {
				then.latest[number] = newer.latest[successor]
			} else if restored, ok := newest.numbers[row.Query()]; ok {
				then.latest[number] = newest.latest[restored]
			} else {
				then.latest[number] = setRow{under(header, row), version == set.Version}
			}
		}
		sought = slices.DeleteFunc(sought, func(q eval.WrittenQuestion) bool {
			number, met := then.numbers[q.Query]
			if met {
				found[q.Number] = then.latest[number]
			}
			return met || !q.InSet && q.Number != decided
		})
		if newer = then; version == set.Version {
			newest = then
		}
	}
	return found, nil
}

// versionRows is one version of a set.
type versionRows struct {
	// rows and latest, which is what became of each row, are keyed by its number. numbers is keyed by the query.
	rows    map[int]eval.Row
	latest  map[int]setRow
	numbers map[string]int
}

func readVersion(ctx context.Context, w store.Workspace, setID int64, version int) (versionRows, error) {
	v := versionRows{map[int]eval.Row{}, map[int]setRow{}, map[string]int{}}
	set, err := w.SetVersion(ctx, setID, version)
	if err != nil {
		return v, err
	}
	rows, err := w.OpenSet(ctx, set)
	if err != nil {
		return v, err
	}
	header := set.ChosenHeader()
	for row, err := range rows.All(ctx) {
		if err != nil {
			return v, err
		}
		row.Header = header
		v.rows[row.Number], v.numbers[row.Query()] = row, row.Number
	}
	return v, nil
}

// successorOf returns the number that a row of the version before has in this one. A file that replaces the set
// numbers its rows afresh, so the query decides. Failing that, a row with its number and new words is the same, reworded.
func (v versionRows) successorOf(row eval.Row, before versionRows) (number int, ok bool) {
	same, numberKept := v.rows[row.Number]
	if number, ok := v.numbers[row.Query()]; ok && (!numberKept || same.Query() != row.Query()) {
		return number, true
	}
	if !numberKept {
		return 0, false
	}
	_, known := before.numbers[same.Query()]
	return row.Number, !known || same.Query() == row.Query()
}

// under moves a row's cells to the columns of a later header.
func under(header *eval.Header, row eval.Row) eval.Row {
	cells := make([]string, len(header.Columns))
	for i, column := range row.Header.Columns {
		if at := header.Counterpart(row.Header, column); at >= 0 {
			cells[at] = row.Cells[i]
		}
	}
	row.Header, row.Cells = header, cells
	return row
}
