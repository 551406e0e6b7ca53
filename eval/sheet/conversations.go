package sheet

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"assay/eval"
	"assay/eval/text"
)

// idHeaders may name conversations, or only the sessions in which separate questions were asked.
var idHeaders = []string{"conversationid", "sessionid"}

func namesConversationID(header string) bool { return slices.Contains(idHeaders, eval.Fold(header)) }

// idsAreConversations reports whether a column such as conversation_id takes the role unasked. It does where rows have
// their own history, which changes no request, and in Dify's list of messages.
func idsAreConversations(c *columns, claimants [eval.RoleCount][]string) bool {
	return c.taken["parentmessageid"] || c.taken["agentthoughts"] ||
		slices.ContainsFunc(claimants[history], func(name string) bool {
			_, made := c.made[madeHistory]
			return made || c.examples[name] != "" && misfit(history, c.examples[name]) == nil
		})
}

// conversationCounts is what reading has shown of a table's conversations.
type conversationCounts struct {
	// conversations counts the logs that were cut into turns, and historyBytes the text that their rows repeat.
	conversations, historyBytes int
	// played has the conversations that are typed a turn to a row, by name.
	played map[string]playedSoFar
	// lastName is the conversation of the row above.
	lastName string
	// alone lists the rows that name no conversation, and stopped those that end in a stopSignal.
	alone, stopped eval.RowNumbers
	// incomplete lists the rows with parts that were left out, and leftOut the kinds of those.
	incomplete  eval.RowNumbers
	leftOut     []string
	sharedCalls bool
}

type playedSoFar struct {
	turns, bytes int
	// created is the last turn's created_at, in a table that has such numbers.
	created float64
}

func errManyTurns(number int) error {
	return eval.Invalid("", "The conversation in row %d has more than %d turns, the limit for one. Shorten it, or leave it out.",
		number, eval.MaxTurns)
}

func (c *conversationCounts) noteLeftOut(number int, messages []eval.LoggedMessage) {
	if kinds := leftOutOf(messages); kinds != nil {
		c.incomplete.Add(number)
		c.leftOut = leftOutOf([]eval.LoggedMessage{{LeftOut: c.leftOut}, {LeftOut: kinds}})
	}
}

// checkHistory refuses a row's own history if it is too long, and notes what it loses.
func (r *reading) checkHistory(number int, messages []eval.LoggedMessage) error {
	r.noteLeftOut(number, messages)
	turns := 1
	for _, m := range messages {
		if m.Role == eval.RoleUser {
			turns++
		}
	}
	if turns > eval.MaxTurns {
		return errManyTurns(number)
	}
	return nil
}

// countTurn adds a row to the conversation that it names, and refuses one that cannot be played.
func (r *reading) countTurn(number int, cells []string) error {
	at := slices.Index(r.columns.names, r.Roles.Conversation)
	if at < 0 || r.Roles.History != "" || r.unfit(conversation) {
		return nil
	}
	name := strings.TrimFunc(cells[at], eval.Invisible)
	// A spreadsheet capitalises what is typed. Only the row above is compared, since IDs may differ in case alone.
	if name != r.lastName && spelling(name) == spelling(r.lastName) {
		name = r.lastName
	}
	if cells[at], r.lastName = name, name; name == "" {
		r.alone.Add(number)
		return nil
	}
	before := r.played[name]
	now := playedSoFar{turns: before.turns + 1, bytes: before.bytes + record{cells: cells}.size()}
	now.created, _ = strconv.ParseFloat(r.columns.cell(cells, "created_at"), 64) // 0 without such a number
	r.played[strings.Clone(name)] = now
	switch name = eval.Shorten(name, 60); {
	case now.turns > eval.MaxTurns:
		return eval.Invalid("", "Row %d makes the conversation %q longer than %d turns, the limit for one. Split it or, if "+
			"its rows are separate questions, set the conversation column to none.", number, name, eval.MaxTurns)
	case now.bytes > eval.MaxRowBytes:
		return eval.Invalid("", "Row %d makes the conversation %q larger than %d MB, the limit for one.", number, name, eval.MaxRowBytes>>20)
	case now.created > 0 && now.created < before.created:
		return eval.Invalid("", "Row %d of the conversation %q was created before the row above it. "+
			"Turns are played in the file's order, so sort the rows by created_at, oldest first.", number, name)
	}
	return nil
}

// spelling reduces a typed name to what its author would call the same.
func spelling(name string) string {
	return strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".。")
}

// conversationNotes says what was left out of conversations, and where a guessed role changes what is asked.
func (r *reading) conversationNotes(roles eval.Roles) (notes []text.Message) {
	add := func(applies bool, note text.Message) {
		if applies {
			notes = append(notes, note)
		}
	}
	given, played := r.opts.Roles, roles.Conversation != "" && roles.History == ""
	add(r.log == nil && roles.History != "" && given.History == "", text.New(
		"The column %q was taken as the history: the messages that come before each query.", roles.History))
	add(r.log == nil && played && given.Conversation == "", text.New("Rows that share a value under %q are the turns of one "+
		"conversation, and are played in order. If they are separate questions, set the conversation column to none.", roles.Conversation))
	add(played && r.alone.Count > 0, text.New("Asked alone, as no conversation is named: %s. "+
		"To make a row a turn, repeat its conversation's name under %q.", r.alone, roles.Conversation))
	add(roles.Tools != "" && given.Tools == "", text.New("The column %q was taken as the tools that a model may call.", roles.Tools))
	add(r.incomplete.Count > 0, text.New("Assay reads only text and tool calls. These parts of messages were left out: %s. "+
		"They are in %s of the file.", quoted(r.leftOut), r.incomplete))
	add(r.stopped.Count > 0, text.New("A last message with %s is a signal to stop, and was not taken as a turn: %s of the file.",
		stopSignal, r.stopped))
	add(r.sharedCalls, text.New("The file expects calls of each whole conversation. "+
		"A call that an earlier turn made is not expected again of the last."))
	return notes
}
