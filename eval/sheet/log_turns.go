package sheet

import (
	"assay/eval"
	"assay/eval/text"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// stopSignal is how tau-bench's simulated user hangs up. It is no question.
const stopSignal = "###STOP###"

// turn is a message of the user with what followed it, up to the next.
type turn struct {
	query string
	// start is where it begins among the conversation's messages.
	start int
	// made has its cells in the columns that are made for a log, by header.
	made  map[string]string
	calls []eval.ToolCall
}

func scriptedTurns(cell string) (turns []turn, _ error) {
	queries, isList := eval.ListCells(cell)
	if !eval.Blank(cell) && (!isList || len(queries) > 0 && !isScript("turns", cell)) {
		return nil, text.Errorf(`It is not a list of the user's messages such as ["Hi", "Where is my order?"], as the first one is.`)
	}
	for i, query := range queries {
		if eval.Blank(query) {
			return nil, text.Errorf("Turn %d is empty.", i+1)
		}
		turns = append(turns, turn{query: query, made: map[string]string{}})
	}
	return turns, nil
}

// loggedTurns cuts a log at each message of the user.
func (r *reading) loggedTurns(number int, cells []string) (log loggedRows, _ error) {
	cell := cells[r.log.column]
	messages, err := eval.ParseMessages(cell)
	if errors.Is(err, eval.ErrNoMessages) && !namesLog(r.log.header) && !strings.HasPrefix(cell, "[{") {
		messages = []eval.LoggedMessage{{Message: eval.Message{Role: eval.RoleUser, Content: cell}}}
	} else if err != nil {
		return log, err
	}
	if last := len(messages) - 1; last > 0 && messages[last].Role == eval.RoleUser && strings.Contains(messages[last].Content, stopSignal) {
		messages = messages[:last]
		r.stopped.Add(number)
	}
	if len(messages) > 0 && messages[0].Role != eval.RoleSystem {
		messages = append(systemMessage(r.columns.cell(cells, "system")), messages...)
	}
	r.noteLeftOut(number, messages)
	log.messages = messages
	isUser := func(m eval.LoggedMessage) bool { return m.Role == eval.RoleUser }
	for start := slices.IndexFunc(messages, isUser); start >= 0 && start < len(messages) && len(log.turns) <= eval.MaxTurns; {
		end := len(messages)
		if next := slices.IndexFunc(messages[start+1:], isUser); next >= 0 {
			end = start + 1 + next
		}
		log.turns, start = append(log.turns, newTurn(messages[:end], start)), end
	}
	return log, nil
}

// systemMessage reads the system prompt that Anthropic and ShareGPT keep beside the messages, as text or as parts.
func systemMessage(cell string) []eval.LoggedMessage {
	if eval.Blank(cell) {
		return nil
	}
	if gjson.Get(cell, "0.text").Exists() {
		if messages, err := eval.ParseMessages(`[{"role": "system", "content": ` + cell + `}]`); err == nil {
			return messages
		}
	}
	return []eval.LoggedMessage{{Message: eval.Message{Role: eval.RoleSystem, Content: cell}}}
}

// newTurn makes a turn of the messages from start on.
func newTurn(messages []eval.LoggedMessage, start int) turn {
	t := turn{query: messages[start].Content, start: start}
	var said, results, passages []string
	var sources []eval.Source
	addPassages := func(m eval.LoggedMessage) {
		own, from := eval.ParseSourcedPassages(m.Passages)
		for i, passage := range own {
			passages, sources = append(passages, passage), append(sources, eval.SourceAt(from, i))
		}
	}
	for _, m := range messages[start+1:] {
		switch {
		case m.Role != eval.RoleAssistant:
			results = append(results, m.Content)
		case !eval.Blank(m.Content):
			said = append(said, m.Content)
		}
		t.calls = append(t.calls, m.ToolCalls...)
		addPassages(m)
	}
	if passages == nil {
		addPassages(messages[start])
	}
	t.made = map[string]string{
		madeOutput: strings.Join(said, "\n\n"), madeResults: strings.Join(results, "\n\n"),
		madeLeftOut: strings.Join(leftOutOf(messages), ", "),
	}
	if passages != nil {
		t.made[madePassages] = eval.PassagesCell(passages, sources)
	}
	if t.calls != nil {
		t.made[madeCalls] = callsCell(t.calls)
	}
	return t
}

// leftOutOf lists the kinds of parts that messages have lost, each once.
func leftOutOf(messages []eval.LoggedMessage) (kinds []string) {
	const most = 10
	for _, m := range messages {
		for _, kind := range m.LeftOut {
			if len(kinds) < most && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}
