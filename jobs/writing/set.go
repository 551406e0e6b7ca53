package writing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/jobs/setedit"
	"assay/store"
)

// KindColumn holds each question's eval.QuestionKind.
const KindColumn = "kind"

// Columns are those of a written set.
var Columns = []string{"question", "reference", "source", "quote", KindColumn, "answerable", eval.WriterColumn}

var roles = eval.Roles{Query: "question", Reference: "reference", Source: "source", Answerable: "answerable"}

// Cells returns a question's row. An unanswerable one has no source, since no document holds its answer.
func Cells(writing eval.Writing, q eval.WrittenQuestion) []string {
	var sources []eval.Source
	var quotes []string
	for _, passage := range q.Passages {
		if passage.Quote != "" && q.Kind != eval.QuestionUnanswerable {
			sources, quotes = append(sources, passage.Source), append(quotes, passage.Quote)
		}
	}
	return []string{
		q.Query, q.Reference, eval.SourceCell(sources...), strings.Join(quotes, "\n\n"), string(q.Kind),
		strconv.FormatBool(q.Kind != eval.QuestionUnanswerable), writing.Model,
	}
}

// Publish puts the wanted questions that are not yet there into the writing's set, which it makes if there is none.
// The error is eval.ErrNotFound if there is nothing to make one of.
func (d *Desk) Publish(ctx context.Context, w store.Workspace, id int64) (set eval.Set, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	writing, err := w.Writing(ctx, id)
	if err != nil {
		return set, err
	}
	questions, err := w.WrittenQuestions(ctx, id)
	if err != nil {
		return set, err
	}
	set, err = w.Set(ctx, writing.SetID)
	exists := err == nil
	if !exists && !errors.Is(err, eval.ErrNotFound) {
		return set, err
	}
	questions = slices.DeleteFunc(questions, func(q eval.WrittenQuestion) bool { return !q.Wanted() || exists && q.InSet })
	if len(questions) == 0 {
		return set, err
	}
	if !exists {
		if set, err = create(ctx, w, writing, questions); err != nil {
			return set, err
		}
	}
	if set, err = add(ctx, w, set, writing, questions); err != nil {
		return set, err
	}
	for i := range questions {
		questions[i].InSet = true
	}
	return set, w.SaveWriting(id, store.WritingChange{Questions: questions, SetID: set.ID})
}

// create gives the set a hash by which a second try, after a crash, finds it and makes no other.
func create(ctx context.Context, w store.Workspace, writing eval.Writing, questions []eval.WrittenQuestion) (eval.Set, error) {
	set := eval.Set{
		Name: writing.Name, FileName: writing.Name, Columns: Columns, Roles: roles,
		Hash: fmt.Sprintf("writing %d %d", writing.ID, writing.CreatedAt.UnixMilli()),
	}
	writer, err := w.NewSet(ctx)
	if err != nil {
		return set, err
	}
	var tally eval.SetTally
	header := eval.NewHeader(Columns, roles)
	for i, q := range questions {
		row := eval.Row{Number: i + 2, Header: header, Cells: Cells(writing, q)} // the header is row 1
		tally.Add(row)
		err = errors.Join(err, writer.AddRow(ctx, row.Number, row.Cells))
	}
	if tally.Describe(&set); err == nil {
		set, err = writer.Finish(ctx, set)
	}
	if err != nil {
		_ = writer.Abandon(ctx) // the next start gives it up otherwise
	}
	return set, err
}

// add leaves out the questions that the set has already.
func add(ctx context.Context, w store.Workspace, set eval.Set, writing eval.Writing, questions []eval.WrittenQuestion) (eval.Set, error) {
	numbers, err := rowNumbers(ctx, w, set)
	if err != nil {
		return set, err
	}
	var edit setedit.Edit
	for _, q := range questions {
		if numbers[q.Query] == 0 {
			edit.Add = append(edit.Add, cellsIn(set, writing, q))
		}
	}
	return setedit.Apply(ctx, w, set.ID, edit)
}

// cellsIn returns a question's Cells under the set's columns, which people may have renamed or given other roles.
func cellsIn(set eval.Set, writing eval.Writing, q eval.WrittenQuestion) setedit.Cells {
	header, cells := set.ChosenHeader(), setedit.Cells{}
	chosen := map[string]string{
		roles.Query: header.Roles.Query, roles.Reference: header.Roles.Reference, roles.Answerable: header.Roles.Answerable,
	}
	for i, cell := range Cells(writing, q) {
		if at := header.Index(cmp.Or(chosen[Columns[i]], Columns[i])); at >= 0 {
			cells[set.Columns[at]] = cell
		}
	}
	return cells
}

// rowNumbers finds a set's rows by their queries.
func rowNumbers(ctx context.Context, w store.Workspace, set eval.Set) (map[string]int, error) {
	rows, err := w.OpenSet(ctx, set)
	if err != nil {
		return nil, err
	}
	numbers := map[string]int{}
	for row, err := range rows.All(ctx) {
		if err != nil {
			return nil, err
		}
		numbers[row.Query()] = row.Number
	}
	return numbers, nil
}
