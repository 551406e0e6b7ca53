package writing

import (
	"context"
	"errors"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs/setedit"
	"assay/store"
)

// Decision is what a person makes of a question.
type Decision struct {
	// State is kept, edited or dropped. Only an edit reads Query and Reference.
	State     eval.QuestionState `json:"state"`
	Query     string             `json:"query"`
	Reference string             `json:"reference"`
}

func (d Decision) applyTo(q eval.WrittenQuestion, all []eval.WrittenQuestion) (eval.WrittenQuestion, error) {
	var problems eval.Problems
	switch d.State {
	case eval.QuestionKept, eval.QuestionDropped:
	case eval.QuestionEdited:
		q.Query, q.Reference = strings.TrimSpace(d.Query), strings.TrimSpace(d.Reference)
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
	before := questions[i]
	q, err := decision.applyTo(before, questions)
	if err != nil {
		return err
	}
	set, err := w.Set(ctx, writing.SetID)
	switch {
	case errors.Is(err, eval.ErrNotFound):
		q.InSet, err = false, nil
	case err == nil:
		q.InSet, err = q.Wanted(), changeRow(ctx, w, set, writing, before, q)
	}
	if err != nil {
		return err
	}
	return w.SaveWriting(writing.ID, store.WritingChange{Questions: []eval.WrittenQuestion{q}})
}

func changeRow(ctx context.Context, w store.Workspace, set eval.Set, writing eval.Writing, before, q eval.WrittenQuestion) error {
	if !before.InSet && q.Wanted() {
		_, err := add(ctx, w, set, writing, []eval.WrittenQuestion{q})
		return err
	}
	if !before.InSet || q.State == eval.QuestionKept {
		return nil
	}
	numbers, err := rowNumbers(ctx, w, set)
	if err != nil {
		return err
	}
	number, edit := numbers[before.Query], setedit.Edit{Version: &set.Version}
	switch {
	case number == 0:
		return eval.Conflict(text.New("This question has since been changed or deleted in the set “%s”. Make the change there.", set.Name))
	case q.Wanted():
		cells := setedit.Cells{set.Roles.Query: q.Query}
		if q.Reference != before.Reference {
			cells[set.ChosenRoles().Reference] = q.Reference
		}
		edit.Change = []setedit.RowChange{{Row: number, Cells: cells}}
	default:
		edit.Delete = []int{number}
	}
	_, err = setedit.Apply(ctx, w, set.ID, edit)
	return err
}
