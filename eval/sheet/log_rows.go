package sheet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

// The headers of the columns that are made for a log, in their order. Most get a role by them.
const (
	madeHistory      = "history"
	madeOutput       = "output"
	madeReference    = "reference"
	madePassages     = "retrieval_context"
	madeCalls        = "tool_calls"
	madeExpected     = "expected_tools"
	madeResults      = "tool_results"
	madeLeftOut      = "left_out"
	madeConversation = "conversation"
)

var madeHeaders = []string{
	madeConversation, madeHistory, madeOutput, madeReference, madePassages, madeCalls, madeExpected, madeResults, madeLeftOut,
}

// besideLog lists where formats keep, beside the messages, what belongs to the last turn.
var besideLog = []struct{ column, path, made string }{
	{"targets", "0.text", madeReference},  // MTRAG
	{"predictions", "0.text", madeOutput}, // MTRAG
}

// loggedRows is the rows that one conversation gives. They are made one by one, since each repeats the history.
type loggedRows struct {
	messages []eval.LoggedMessage
	turns    []turn
	// first is the index of the first turn that is a row.
	first int
}

// emitLog hands over the rows of the conversation in a row of the file.
func (r *reading) emitLog(row record, cells []string) error {
	log, err := r.turnsOf(row.number, cells)
	if err != nil {
		return err
	}
	before := r.rows.Count
	for i := log.first; i < len(log.turns); i++ {
		turn := log.turns[i]
		if eval.Blank(turn.query) {
			continue
		}
		own, err := r.cellsOfTurn(row.number, cells, i, len(log.turns))
		if err != nil {
			return err
		}
		own[r.log.column] = turn.query
		for header, at := range r.columns.made {
			own[at] = cmp.Or(own[at], turn.made[header])
		}
		if at, has := r.columns.made[madeHistory]; has {
			own[at] = eval.JSONText(eval.Messages(log.messages[:turn.start]))
		}
		place := row
		if r.log.each {
			place.number = r.rows.Count + 1
		}
		if err := r.emitCells(place, own); err != nil {
			return err
		}
	}
	if r.rows.Count == before {
		r.skipped.Add(row.number)
	}
	return nil
}

// turnsOf reads the conversation among a row's cells, and adds the columns that its turns need.
func (r *reading) turnsOf(number int, cells []string) (log loggedRows, err error) {
	cell := cells[r.log.column]
	if r.log.scripted {
		log.turns, err = scriptedTurns(cell)
	} else {
		log, err = r.loggedTurns(number, cells)
	}
	switch {
	case err != nil:
		return log, cellFault(number, r.log.header, err)
	case len(log.turns) > eval.MaxTurns:
		return log, errManyTurns(number)
	case len(log.turns) == 0:
		return log, nil
	}
	last := len(log.turns) - 1
	for _, beside := range besideLog {
		if value := gjson.Get(r.columns.cell(cells, beside.column), beside.path); value.Type == gjson.String {
			log.turns[last].made[beside.made] = value.Str
		}
	}
	r.shareExpectedCalls(cells, log.turns)
	if r.log.each {
		r.conversations++
		// The digest keeps apart the conversations of two files that end up in one set.
		name := fmt.Sprintf("c%d-%04x", r.conversations, uint16(xxhash.Sum64String(log.turns[0].query+log.turns[last].query)))
		for _, turn := range log.turns {
			turn.made[madeConversation] = name
		}
	} else {
		log.first = last
	}
	if r.historyBytes += log.historyBytes(); r.historyBytes > eval.MaxUnpackedBytes {
		return log, eval.Invalid("turns", "With a row for each turn, the set would hold more than %d GB, the limit for a set. "+
			"Take the last turn only, or split the file into several.", eval.MaxUnpackedBytes>>30)
	}
	return log, r.makeColumns(log)
}

func (l loggedRows) historyBytes() (total int) {
	size, next := 0, 0
	for _, turn := range l.turns[l.first:] {
		for ; next < turn.start; next++ {
			size += len(l.messages[next].Content)
			for _, call := range l.messages[next].ToolCalls {
				size += len(call.Arguments)
			}
		}
		total += size
	}
	return total
}

func (r *reading) makeColumns(log loggedRows) error {
	for _, header := range madeHeaders {
		needed := slices.ContainsFunc(log.turns[log.first:], func(t turn) bool {
			return t.made[header] != "" || header == madeHistory && !r.log.scripted && (t.start > 0 || r.log.each)
		})
		if _, has := r.columns.made[header]; has || !needed {
			continue
		}
		// The file's own names for its conversations are kept.
		own := slices.IndexFunc(r.columns.names, func(name string) bool {
			return namesRole(name, conversation, r.opts) || !r.log.scripted && namesConversationID(name)
		})
		if header == madeConversation && own >= 0 {
			r.columns.made[header] = own
		} else if err := r.columns.make(header); err != nil {
			return err
		}
	}
	return nil
}

// cellsOfTurn copies a row's cells for one of its turns. What is said of an answer is about the last turn, unless a
// script has a list with an item for each.
func (r *reading) cellsOfTurn(number int, cells []string, turn, turns int) ([]string, error) {
	own := make([]string, len(r.columns.names))
	copy(own, cells)
	if !r.log.each {
		return own, nil
	}
	for i, cell := range cells {
		names := func(role int) bool { return namesRole(r.columns.names[i], role, r.opts) }
		isText := names(reference) || names(output)
		if cell == "" || i == r.log.column || !isText && !names(passages) && !names(toolCalls) && !names(expectedTools) {
			continue
		}
		items, _ := eval.ListCells(cell)
		switch forEach := r.log.scripted && len(items) > 0 && (isText || eval.IsList(items[0])); {
		case forEach && len(items) != turns:
			return nil, eval.Invalid("", "Row %d has %s, but its list under %q has %s. Give it one for each turn, with \"\" for none.", number,
				text.Plural(turns, "%d turn", "%d turns"), r.columns.names[i], text.Plural(len(items), "%d item", "%d items"))
		case forEach:
			own[i] = items[turn]
		case turn < turns-1:
			own[i] = ""
		}
	}
	if r.log.scripted {
		return own, r.checkContent(number, own)
	}
	return own, nil
}
