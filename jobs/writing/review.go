package writing

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"assay/eval"
	"assay/jobs/setedit"
	"assay/store"
)

// Decision is what a person makes of a question.
type Decision struct {
	// State is kept, edited or dropped. Only an edit reads the other fields.
	State     eval.QuestionState `json:"state"`
	Query     string             `json:"query"`
	Reference string             `json:"reference"`
	// Answerable says whether the documents answer the question. Left out, that stays as it is.
	Answerable *bool `json:"answerable"`
	// Seen is the question that the edit started from. With it, only what the person changed is saved.
	Seen *Seen `json:"seen"`
}

// Seen is a question as a person saw it.
type Seen struct {
	Query      string `json:"query"`
	Reference  string `json:"reference"`
	Answerable bool   `json:"answerable"`
}

// lineBreaks evens out the line breaks that a form changes.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Edit returns q with the person's changes. clash says that somebody else has changed one of the same texts meanwhile.
func (d Decision) Edit(q eval.WrittenQuestion) (_ eval.WrittenQuestion, clash bool) {
	seen := Seen{q.Query, q.Reference, q.Kind != eval.QuestionUnanswerable}
	if d.Seen != nil {
		seen = *d.Seen
	}
	same := func(a, b string) bool {
		return lineBreaks.Replace(strings.TrimSpace(a)) == lineBreaks.Replace(strings.TrimSpace(b))
	}
	merge := func(was, typed, now string) string {
		if same(typed, was) {
			return now
		}
		clash = clash || !same(now, was) && !same(now, typed)
		return strings.TrimSpace(typed)
	}
	q.Query, q.Reference = merge(seen.Query, d.Query, q.Query), merge(seen.Reference, d.Reference, q.Reference)
	if d.Answerable != nil && *d.Answerable != seen.Answerable {
		q.Kind = kindOf(q, *d.Answerable)
	}
	return q, clash
}

// kindOf returns the kind that a question has once it is known whether the documents answer it.
func kindOf(q eval.WrittenQuestion, answerable bool) eval.QuestionKind {
	switch {
	case !answerable:
		return eval.QuestionUnanswerable
	case q.Kind == eval.QuestionUnanswerable:
		return eval.QuestionFact
	}
	return q.Kind
}

func (d Decision) applyTo(q eval.WrittenQuestion, all []eval.WrittenQuestion) (eval.WrittenQuestion, error) {
	var problems eval.Problems
	switch d.State {
	case eval.QuestionKept, eval.QuestionDropped:
	case eval.QuestionEdited:
		var clash bool
		if q, clash = d.Edit(q); clash {
			return q, store.ErrStale
		}
		if eval.Blank(q.Query) {
			problems.Add("query", "Write the question, or drop it.")
		}
		if eval.Blank(q.Reference) {
			problems.Add("reference", "Write the right answer, or drop the question.")
		}
		if slices.ContainsFunc(all, func(o eval.WrittenQuestion) bool { return o.Passed() && o.Number != q.Number && o.Query == q.Query }) {
			problems.Add("query", "Another question has these very words.")
		}
	default:
		problems.Add("state", "The state must be kept, edited or dropped.")
	}
	q.State = d.State
	return q, problems.Err()
}

// Decide keeps, edits or drops a question, and makes the same change in the set.
// An edit that clashes with somebody else's is refused with store.ErrStale.
func (d *Desk) Decide(ctx context.Context, w store.Workspace, id int64, number int, decision Decision) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	ctx = context.WithoutCancel(ctx) // the set and the question must change together
	writing, err := w.Writing(ctx, id)
	if err != nil {
		return err
	}
	questions, err := w.WrittenQuestions(ctx, writing.ID)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(questions, func(q eval.WrittenQuestion) bool { return q.Number == number && q.Passed() })
	if i < 0 {
		return eval.ErrNotFound
	}
	var rows map[int]setRow
	set, err := w.Set(ctx, writing.SetID)
	exists := !errors.Is(err, eval.ErrNotFound)
	if err == nil {
		rows, err = followSet(ctx, w, set, questions, number)
	}
	if exists && err != nil {
		return err
	}
	q, err := decision.applyTo(questions[i], questions)
	if err != nil {
		return err
	}
	if exists {
		if err := changeRow(ctx, w, set, writing, rows[number], questions[i], q); err != nil {
			return err
		}
	}
	q.InSet = exists && q.Wanted()
	return w.SaveWriting(writing.ID, store.WritingChange{Questions: []eval.WrittenQuestion{q}})
}

// changeRow writes only the cells in which q differs from before, so that the rest of the row stays as people left it.
func changeRow(ctx context.Context, w store.Workspace, set eval.Set, writing eval.Writing, row setRow, before, q eval.WrittenQuestion) error {
	was, changed := cellsIn(set, writing, before), cellsIn(set, writing, q)
	maps.DeleteFunc(changed, func(column, cell string) bool { return was[column] == cell })
	edit := setedit.Edit{Version: &set.Version}
	switch {
	case row.present && q.Wanted():
		edit.Change = []setedit.RowChange{{Row: row.Number, Cells: changed}}
	case row.present:
		edit.Delete = []int{row.Number}
	case q.Wanted():
		cells := was
		if row.Cells != nil {
			cells = setedit.CellsOf(row.Row)
		}
		maps.Copy(cells, changed)
		edit.Add = []setedit.Cells{cells}
	}
	_, err := setedit.Apply(ctx, w, set.ID, edit)
	return err
}
