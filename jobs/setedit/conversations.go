package setedit

import (
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/store"
)

// lengthensConversation reports whether a row has joined a conversation, or has a new history.
func (d *delta) lengthensConversation() bool {
	before := map[int]eval.Row{}
	for _, row := range d.out {
		before[row.Number] = row
	}
	return slices.ContainsFunc(d.in, func(row eval.Row) bool {
		old, changed := before[row.Number]
		return slices.ContainsFunc([]string{row.Header.Roles.Conversation, row.Header.Roles.History}, func(column string) bool {
			return row.Fills(column) && (!changed || old.Cell(column) != row.Cell(column))
		})
	})
}

// checkConversations holds a version's conversations to the limits that a file's are held to.
func checkConversations(ctx context.Context, rows *store.SetReader) error {
	roles := rows.ChosenRoles()
	if !roles.HasConversations() {
		return nil
	}
	type size struct{ turns, bytes int }
	played := map[string]size{}
	for row, err := range rows.All(ctx) {
		if err != nil {
			return err
		}
		name, history := strings.TrimSpace(row.Cell(roles.Conversation)), row.Cell(roles.History)
		now := size{turns: 1 + turnsIn(history), bytes: (eval.Line{Row: row}).Size()}
		// A row that has its own history is not played after others.
		if name != "" && eval.Blank(history) {
			now = size{played[name].turns + 1, played[name].bytes + now.bytes}
			played[strings.Clone(name)] = now
		}
		if now.turns > eval.MaxTurns || now.bytes > eval.MaxRowBytes {
			return eval.Invalid("", "A conversation can have at most %d turns and %d MB, and row %d would take one past that. "+
				"Split it or, if its rows are separate questions, set the conversation column to none.",
				eval.MaxTurns, eval.MaxRowBytes>>20, row.Number)
		}
	}
	return nil
}

// turnsIn counts the user's messages in a history. One that cannot be read is its row's error in a task.
func turnsIn(history string) (turns int) {
	log, _ := eval.ParseMessages(history)
	for _, message := range log {
		if message.Role == eval.RoleUser {
			turns++
		}
	}
	return turns
}
