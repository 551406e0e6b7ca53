package store

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"assay/eval"
)

// Conversations returns the conversations that the task's rows form.
func (t *TaskRows) Conversations(ctx context.Context) (eval.Conversations, error) {
	if err := t.open(ctx); err != nil || !t.frozen.Roles.HasConversations() {
		return eval.Conversations{}, err
	}
	key := fmt.Sprint(t.frozen.Sets, t.frozen.Rows, t.frozen.Seed, t.frozen.Draw, t.frozen.Roles)
	return t.db.caches.conversations.Get(ctx, key, 0, t.findConversations)
}

// turns is Conversations for those who need only each row's Turn. It reads nothing if every row stands alone.
func (t *TaskRows) turns(ctx context.Context) (eval.Conversations, error) {
	if t.frozen.Roles.Conversation == "" {
		return eval.Conversations{}, nil
	}
	return t.Conversations(ctx)
}

func (t *TaskRows) findConversations(ctx context.Context) (eval.Conversations, error) {
	cells := make([]eval.TurnCells, t.frozen.Rows)
	for from := 0; from < len(cells); from += digestBatchRows {
		rows, err := t.readRows(ctx, positionsFrom(from, min(from+digestBatchRows, len(cells))))
		if err != nil {
			return eval.Conversations{}, err
		}
		for _, row := range rows {
			cells[row.Position] = turnCells(row, t.setOf(t.id(row.Position)).ID)
		}
	}
	return eval.NewConversations(cells), nil
}

func turnCells(row eval.Row, setID int64) eval.TurnCells {
	roles := row.Header.Roles
	history := row.Cell(roles.History)
	cells := eval.TurnCells{
		Name: eval.ExtendInput(0, strings.TrimSpace(row.Cell(roles.Conversation))), Set: setID, Input: row.OwnInput(),
		HasHistory: strings.TrimSpace(history) != "", Bytes: len(row.Query()) + len(history),
	}
	messages, _ := row.History() // a history that cannot be read is the row's error, when the row is asked
	cells.Messages = len(messages)
	for _, m := range messages {
		if m.Role == eval.RoleUser {
			cells.Asked++
		}
	}
	return cells
}

func positionsFrom(from, to int) []int {
	positions := make([]int, to-from)
	for i := range positions {
		positions[i] = from + i
	}
	return positions
}

// SampleConversations makes the sample of a task that is about to start one of whole conversations, so it may gain rows.
func (w Workspace) SampleConversations(ctx context.Context, frozen *eval.Frozen) error {
	all := w.RowsOf(unsampled(frozen))
	conversations, err := all.Conversations(ctx)
	if err != nil {
		return err
	}
	var ids []int64
	for _, position := range conversations.Draw(frozen.Rows, frozen.Seed) {
		ids = append(ids, all.id(position))
	}
	if frozen.Rows = len(ids); frozen.Rows < frozen.SetRows() {
		frozen.DrawnRows, frozen.Draw = ids, eval.Fingerprint(ids)
	}
	return nil
}

// WithEarlierTurns adds to positions those of the turns that are played before one of them. If any conversation is
// played, the result has the task's order, since that is the order of its turns.
func (t *TaskRows) WithEarlierTurns(ctx context.Context, positions []int) ([]int, error) {
	conversations, err := t.turns(ctx)
	if err != nil || !conversations.AnyPlayed() {
		return positions, err
	}
	return slices.Sorted(slices.Values(t.withEarlierTurns(conversations, positions))), nil
}

// withEarlierTurns returns the positions, and after them those of any other turns that are played before one of them.
func (t *TaskRows) withEarlierTurns(conversations eval.Conversations, positions []int) []int {
	if !conversations.AnyPlayed() || slices.ContainsFunc(positions, func(p int) bool { return p < 0 || p >= t.frozen.Rows }) {
		return positions
	}
	all := slices.Clone(positions)
	listed := map[int]bool{eval.NoPartner: true}
	for _, position := range positions {
		listed[position] = true
	}
	for _, position := range positions {
		for p := conversations.Previous(position); !listed[p]; p = conversations.Previous(p) {
			listed[p], all = true, append(all, p)
		}
	}
	return all
}

// addHistories gives each output of a played turn the history that it saw. That is not stored: it follows from the
// outputs before it, since a run never replaces one of those without replacing all that come after.
// With each line, lines must hold those of the turns before it.
func addHistories(conversations eval.Conversations, lines []eval.Line) {
	if !conversations.AnyPlayed() {
		return
	}
	// after holds, by position and variant, the history of the next turn.
	after := map[[2]int][]eval.Message{}
	for _, line := range slices.SortedFunc(slices.Values(lines), func(a, b eval.Line) int { return a.Row.Position - b.Row.Position }) {
		for variant, result := range line.Results {
			history := after[[2]int{conversations.Previous(line.Row.Position), variant}]
			if result.Output != nil {
				result.Output.History = slices.Clip(history)
			}
			if line.Row.Turn.Played && line.Row.Turn.HasNext {
				after[[2]int{line.Row.Position, variant}] = eval.ExtendHistory(history, line.Row, result.Output)
			}
		}
	}
}

// UnfinishedWork streams the rows on which work is left. Each comes alone, except that a played turn comes with all
// the turns of its conversation, in order, whether they are finished or not.
func (r *Results) UnfinishedWork(ctx context.Context) iter.Seq2[[]eval.Line, error] {
	return func(yield func([]eval.Line, error) bool) {
		conversations, err := r.turns(ctx)
		if err != nil {
			yield(nil, err)
			return
		}
		var work []eval.Line
		for line, err := range r.linesWhere(ctx, unfinished, conversations) {
			if work = append(work, line); line.Row.Turn.Played && line.Row.Turn.HasNext {
				continue
			}
			if !yield(work, err) {
				return
			}
			work = nil
		}
	}
}

// withWholeConversations puts, in place of each played turn, all the turns of its conversation. It leaves out those
// that are in taken, by their first position, and adds the others to it.
func withWholeConversations(conversations eval.Conversations, positions []int, taken map[int]bool) (whole []int) {
	if !conversations.AnyPlayed() {
		return positions
	}
	for _, position := range positions {
		if !conversations.Turn(position).Played {
			whole = append(whole, position)
		} else if first := conversations.Of(position); !taken[first] {
			taken[first], whole = true, append(whole, conversations.Positions(position)...)
		}
	}
	return whole
}

// Annotated reports whether anyone has annotated, in this task, a variant's output on one of some rows, or such a row
// as a whole.
func (r *Results) Annotated(ctx context.Context, positions []int, variant, repeat int) (bool, error) {
	return one(ctx, r.db.read, value[bool], `SELECT EXISTS (SELECT 1 FROM annotations WHERE task_id = ? AND counts
		AND position IN (SELECT value FROM json_each(?)) AND variant IN (?, ?) AND repeat = ?)`,
		r.task.ID, asJSON{positions}, variant, eval.WholeRow, repeat)
}
