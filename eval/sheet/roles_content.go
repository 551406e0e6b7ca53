package sheet

import (
	"errors"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// A header such as history or tools is also an everyday word, so it gives its role only to a column whose cells fit.

// longestConversationName is the length past which a cell is a transcript or a story, not the name of a conversation.
const longestConversationName = 200

// unreadable returns why a cell cannot be read in a role, or nil.
func unreadable(role int, cell string) (err error) {
	switch role {
	case history:
		_, err = eval.ParseMessages(cell)
	case tools:
		_, err = eval.ParseTools(cell)
	case toolCalls, expectedTools:
		_, err = eval.ParseToolCalls(cell)
	case answerable:
		_, err = eval.ParseAnswerable(cell)
	}
	return err
}

// misfit returns why a column whose first cell with content is this one does not have a role, or nil if it may.
// A cell that is meant for the role but has a fault fits, so that the fault is reported.
func misfit(role int, cell string) error {
	err := unreadable(role, cell)
	switch {
	case role == conversation && (len(cell) > longestConversationName || strings.Contains(strings.TrimSpace(cell), "\n") || eval.IsList(cell)):
		return text.Errorf("It is not a short name or number.")
	case role == history && !errors.Is(err, eval.ErrNoMessages):
		return nil
	case role != history && strings.HasPrefix(strings.TrimSpace(cell), "[{") && !eval.IsList(cell):
		return nil
	}
	return err
}

// hasContent reports whether a cell says anything of what its column holds.
func hasContent(cell string) bool { return !eval.Blank(cell) && strings.TrimSpace(cell) != "[]" }

// see notes the first cell with content in each column.
func (c *columns) see(row record) {
	for i, cell := range row.cells {
		if slot := c.slot(i); slot >= 0 && c.examples[c.names[slot]] == "" && hasContent(cell) {
			c.examples[c.names[slot]] = cell
		}
	}
}

// unfit reports whether a column that was blank in the first rows has turned out not to have the role that was guessed.
func (r *reading) unfit(role int) bool {
	return r.opts.Roles.Names()[role] == "" && misfit(role, r.columns.examples[r.Roles.Names()[role]]) != nil
}

// checkContent refuses a row with a cell that cannot be read in its role.
func (r *reading) checkContent(number int, cells []string) error {
	for role, name := range r.Roles.Names() {
		if role < history || name == "" {
			continue
		}
		var messages []eval.LoggedMessage
		var err error
		if cell := r.columns.cell(cells, name); role == history {
			messages, err = eval.ParseMessages(cell)
		} else {
			err = unreadable(role, cell)
		}
		if err != nil && !r.unfit(role) {
			return cellFault(number, name, err)
		}
		if err := r.checkHistory(number, messages); err != nil {
			return err
		}
	}
	return nil
}

func cellFault(number int, column string, err error) error {
	return eval.Invalid("", "The cell under %q in row %d cannot be read. %s", column, number, text.Of(err))
}
