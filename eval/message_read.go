package eval

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval/text"
)

// This file is the one reader of message lists. A new format should need only another spelling in these tables.

// The keys under which logs keep the parts of a message, the likeliest first.
var (
	speakerKeys = []string{"role", "from", "speaker", "sender", "author.role", "type"}
	contentKeys = []string{"content", "value", "text", "parts", "message", "output", "refusal"}
	callsKeys   = []string{"tool_calls", "tools_called", "toolsCalled", "function_call"}
	answersKeys = []string{"tool_call_id", "tool_use_id", "call_id"}
	contextKeys = []string{"retrieval_context", "retrievalContext", "contexts"}
	// These keys hold what is not text, beside a message's content.
	attachmentKeys = []string{"images", "audio", "attachments", "files", "message_files"}
	// Some logs keep a question and its answer in one item.
	askedKeys    = []string{"query", "question", "user", "human", "inputs.question"}
	answeredKeys = []string{"answer", "response", "assistant", "ai", "bot", "outputs.answer"}
)

// speakerCalls stands for a speaker whose message is nothing but calls.
const speakerCalls = "calls"

// speakerRoles gives the role for each name of a speaker, folded.
var speakerRoles = map[string]string{
	"system": RoleSystem, "developer": RoleSystem, "系统": RoleSystem,
	"user": RoleUser, "human": RoleUser, "customer": RoleUser, "用户": RoleUser,
	"assistant": RoleAssistant, "gpt": RoleAssistant, "chatgpt": RoleAssistant, "ai": RoleAssistant,
	"agent": RoleAssistant, "model": RoleAssistant, "bot": RoleAssistant, "chatbot": RoleAssistant, "助手": RoleAssistant,
	"tool": RoleTool, "function": RoleTool, "observation": RoleTool, "ipython": RoleTool,
	"toolresponse": RoleTool, "functionresponse": RoleTool, "functioncalloutput": RoleTool,
	"functioncall": speakerCalls, "toolcall": speakerCalls,
}

// ErrNoMessages is the error for a cell that is not a list of messages at all, as opposed to one with a fault in it.
var ErrNoMessages = text.Errorf(`It is not a list of messages such as [{"role": "user", "content": "Hi"}].`)

// LoggedMessage is a message with what else its log says of it.
type LoggedMessage struct {
	Message
	// Passages is the list of passages that were retrieved for the message, as JSON, or "".
	Passages string
	// LeftOut names the kinds of its parts that are neither text nor calls, such as image_url.
	LeftOut []string
}

// ParseMessages reads a list of messages, in JSON or as Python prints it. A blank cell has none.
func ParseMessages(cell string) ([]LoggedMessage, error) {
	if Blank(cell) {
		return nil, nil
	}
	items, ok := parseList(cell)
	if !ok {
		if looksLikeMessages(cell) {
			return nil, text.Errorf("Its list of messages is not valid JSON. Look for a missing quote, comma or bracket.")
		}
		return nil, ErrNoMessages
	}
	var log messageLog
	for i, item := range items {
		switch err := log.addItem(item, true); {
		case err == nil:
		case !errors.Is(err, ErrNoMessages):
			return nil, err
		case i == 0:
			return nil, ErrNoMessages
		default:
			return nil, text.Errorf("Item %d of its list is no message: it does not say who speaks, or what is said.", i+1)
		}
	}
	return log, nil
}

// looksLikeMessages reports whether text that is no valid list starts as a list of messages does.
func looksLikeMessages(cell string) bool {
	start := strings.NewReplacer(" ", "", "\n", "", "\r", "", "\t", "", "'", `"`, "“", `"`, "”", `"`).Replace(cell[:min(len(cell), 100)])
	return slices.ContainsFunc([]string{"role", "from", "speaker", "content"}, func(key string) bool {
		return strings.HasPrefix(start, `[{"`+key+`":`)
	})
}

// NamesSpeakers reports whether a cell is a list whose first item says who speaks. Unlike a list of pairs, which
// ParseMessages reads too, it can be nothing but a conversation.
func NamesSpeakers(cell string) bool {
	items, ok := parseList(cell)
	if !ok || len(items) == 0 {
		return !ok && looksLikeMessages(cell)
	}
	first := items[0]
	if first.IsArray() {
		first = first.Get("0")
	}
	object := fieldsOf(first)
	return speakerRoles[Fold(object.first(speakerKeys).Str)] != "" && (&messageLog{}).addItem(first, false) == nil
}

// Messages returns the messages of a log as they can be sent. One that has lost all of its parts names them instead,
// unless it is the assistant's, which is left out.
func Messages(log []LoggedMessage) []Message {
	messages := make([]Message, 0, len(log))
	for _, logged := range log {
		if logged.Content == "" && logged.ToolCalls == nil && logged.LeftOut != nil {
			if logged.Role == RoleAssistant {
				continue
			}
			logged.Content = "[" + strings.Join(logged.LeftOut, ", ") + "]"
		}
		messages = append(messages, logged.Message)
	}
	return messages
}

// ListCells returns the text of each item of a JSON or Python list. Unlike ListItems, it keeps the blank ones.
func ListCells(cell string) (cells []string, isList bool) {
	items, isList := parseList(cell)
	for _, item := range items {
		cells = append(cells, item.String())
	}
	return cells, isList
}

type messageLog []LoggedMessage

// addItem reads an item of the list: a message, an exchange of two, or at the top a list of messages.
func (l *messageLog) addItem(item gjson.Result, top bool) error {
	if item.IsArray() && top {
		return l.addList(item.Array())
	}
	fields := fieldsOf(item)
	if wrapped := fields["data"]; wrapped.IsObject() && wrapped.Get("content").Exists() { // as LangChain saves it
		speaker := fields.first(speakerKeys)
		fields = fieldsOf(wrapped)
		fields["type"] = speaker
	}
	name := fields.first(speakerKeys).Str
	role, known := speakerRoles[Fold(name)]
	asked, answered := fields.first(askedKeys), fields.first(answeredKeys)
	switch {
	case known:
		return l.addMessage(role, fields)
	case asked.Type == gjson.String && answered.Type == gjson.String:
		return l.addList([]gjson.Result{asked, answered})
	case name == "reasoning":
		*l = append(*l, LoggedMessage{Message: Message{Role: RoleAssistant}, LeftOut: []string{name}})
		return nil
	case name != "" && (len(*l) > 0 || fields["role"].Exists()) && fields.first(contentKeys).Exists():
		return text.Errorf("One of its messages is from %q. Assay knows the speakers user, assistant, system and tool.", Shorten(name, 40))
	}
	return ErrNoMessages
}

// addList reads a pair of texts, or a list of messages inside the list.
func (l *messageLog) addList(items []gjson.Result) error {
	if len(items) == 2 && items[0].Type == gjson.String && items[1].Type == gjson.String {
		if role := speakerRoles[items[0].Str]; role != "" && role != speakerCalls {
			l.add(Message{Role: role, Content: items[1].Str})
		} else {
			l.add(Message{Role: RoleUser, Content: items[0].Str})
			l.add(Message{Role: RoleAssistant, Content: items[1].Str})
		}
		return nil
	}
	for _, item := range items {
		if err := l.addItem(item, false); err != nil {
			return err
		}
	}
	return nil
}

func (l *messageLog) add(message Message) { *l = append(*l, LoggedMessage{Message: message}) }

func (l *messageLog) addMessage(role string, fields fields) error {
	m := LoggedMessage{Message: Message{Role: role}}
	content, calls := fields.first(contentKeys), fields.first(callsKeys)
	switch {
	case role == speakerCalls && !content.Exists():
		call, _ := readToolCall(fields)
		m.Role, m.ToolCalls = RoleAssistant, []ToolCall{call}
	case role == speakerCalls:
		m.Role, calls, content = RoleAssistant, content, gjson.Result{}
	case role == RoleTool:
		m.ToolCallID = fields.first(answersKeys).Str
	case !calls.Exists() && len(fields) > 1 && !slices.ContainsFunc(contentKeys, func(key string) bool { _, has := fields[key]; return has }):
		return ErrNoMessages
	}
	if calls.Exists() && calls.Raw != "[]" {
		var err error
		if m.ToolCalls, err = ParseToolCalls(calls.String()); err != nil {
			return text.Errorf("One of its messages has tool calls that cannot be read: %s", Shorten(calls.String(), 80))
		}
	}
	if passages := fields.first(contextKeys); passages.Get("0").Exists() {
		m.Passages = passages.Raw
	}
	for _, key := range attachmentKeys {
		if value := fields[key]; value.Type != gjson.Null && value.Raw != "[]" {
			m.LeftOut = append(m.LeftOut, key)
		}
	}
	before := len(*l)
	l.readContent(&m, content)
	// A user's message that only carries the results of tools is no turn.
	if len(*l) == before || m.Content != "" || m.ToolCalls != nil || m.LeftOut != nil {
		*l = append(*l, m)
	}
	return nil
}

// readContent reads text, or a list of parts, into m. A part that is a tool's result becomes a message of its own.
func (l *messageLog) readContent(m *LoggedMessage, content gjson.Result) {
	if parts := content.Get("parts"); content.IsObject() && parts.IsArray() {
		content = parts
	}
	// What a tool returns may be any JSON, and is a list of parts only if it starts like one.
	if content.Type != gjson.JSON || m.Role == RoleTool && !slices.Contains(partKinds, content.Get("0.type").Str) {
		m.Content = content.String()
		return
	}
	var texts []string
	for _, part := range content.Array() {
		fields := fieldsOf(part)
		kind, said := fields["type"].Str, fields.first([]string{"text", "refusal"})
		switch {
		case part.Type == gjson.String:
			texts = append(texts, part.Str)
		case kind == "tool_use" || kind == "tool_call" || fields["functionCall"].Exists():
			call, _ := readToolCall(fields)
			m.ToolCalls = append(m.ToolCalls, call)
		case kind == "tool_result" || fields["functionResponse"].Exists():
			result := LoggedMessage{Message: Message{Role: RoleTool, ToolCallID: fields.first(answersKeys).Str}}
			l.readContent(&result, fields.first([]string{"content", "functionResponse.response"}))
			*l = append(*l, result)
		case said.Type == gjson.String && kind != "reasoning" && !fields["thought"].Bool():
			texts = append(texts, said.Str)
		default:
			m.LeftOut = append(m.LeftOut, Shorten(cmp.Or(kind, part.Get("@keys.0").Str, part.Raw), 40))
		}
	}
	m.Content = strings.Join(texts, "\n")
}

var partKinds = []string{"text", "input_text", "output_text", "image", "image_url", "input_image", "document"}

// fields is a JSON object by its keys. Any other value has none.
type fields map[string]gjson.Result

func fieldsOf(value gjson.Result) fields { return value.Map() }

// first returns the value under the first of the keys that has one other than null. A key may have one dot.
func (f fields) first(keys []string) gjson.Result {
	for _, key := range keys {
		key, inner, nested := strings.Cut(key, ".")
		value := f[key]
		if nested && value.Exists() {
			value = value.Get(inner)
		}
		if value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}
