package app

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/text"
)

type conversationKey struct{}

// InConversation tells a service that keeps the history which conversation a turn continues: the ConversationID of
// the output before it. Without one, the turn starts a new conversation.
func InConversation(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, conversationKey{}, id)
}

func conversationOf(ctx context.Context) string {
	id, _ := ctx.Value(conversationKey{}).(string)
	return id
}

// continuation is how a preset's product goes on with a conversation.
type continuation struct {
	// idKey is the key of the body that takes the conversation's ID. idPath is where the reply has the ID, if the
	// product makes it.
	idKey, idPath string
	// messagesKey is the key of the body that can take a history which the product has not seen.
	messagesKey string
}

// dialogue is how a service learns what came before a turn.
type dialogue struct {
	// continuation holds the preset's keys only if the user's own templates do not continue conversations.
	continuation
	// sendsHistory says that the templates hold the earlier messages, sendsCell the row's history cell as it is
	// written, and sendsID the conversation's ID.
	sendsHistory, sendsCell, sendsID bool
}

func newDialogue(spec eval.HTTP, header *eval.Header) dialogue {
	var d dialogue
	for _, name := range eval.VariablesIn(strings.Join(templatesOf(spec), "\n")) {
		switch header.ConversationVariable(name) {
		case eval.VarHistory, eval.VarMessages:
			d.sendsHistory = true
		case eval.VarConversationID:
			d.sendsID = true
		default:
			d.sendsCell = d.sendsCell || header.Roles.History != "" && header.Index(name) == header.Index(header.Roles.History)
		}
	}
	preset, _ := findPreset(spec.Preset)
	if d.sendsID {
		d.idPath = preset.continues.idPath
	} else if !d.sendsHistory {
		d.continuation = preset.continues
	}
	if spec.ConversationIDPath != "" {
		d.idPath = spec.ConversationIDPath
	}
	return d
}

func (d dialogue) keepsHistory() bool { return d.sendsID || d.idKey != "" }

// KeepsHistory reports whether an application remembers a conversation itself, under an ID.
func KeepsHistory(application Application) bool {
	s, ok := application.(*service)
	return ok && s.request.dialogue.keepsHistory()
}

// SpecKeepsHistory is KeepsHistory for a checked application that has not been built.
func SpecKeepsHistory(spec eval.App, header *eval.Header) bool {
	return spec.Kind == eval.AppHTTP && newDialogue(spec.HTTP, header).keepsHistory()
}

// CheckConversations says why a checked application cannot be given a task's conversations, if it cannot.
// played says that some are played turn by turn, and recorded that some row brings earlier messages of its own.
func CheckConversations(spec eval.App, header *eval.Header, played, recorded bool) (problem text.Message) {
	if spec.Kind != eval.AppHTTP {
		return problem
	}
	d := newDialogue(spec.HTTP, header)
	takesRecorded := d.sendsHistory || d.sendsCell || d.messagesKey != ""
	switch {
	case recorded && !takesRecorded && d.keepsHistory():
		return text.New("The set's rows bring their own history, but this service keeps the history itself and cannot be given " +
			"one. Score the recorded outputs, or use a set of the user's messages alone, with a conversation column. " +
			"If the service can take earlier messages, put {{messages}} or {{history}} in its body.")
	case recorded && !takesRecorded:
		return text.New("The set's rows bring their own history, which this request would leave out. " +
			"Put {{messages}} or {{history}} in its body. To leave it out, set the set's history column to none.")
	case played && !d.sendsHistory && !d.keepsHistory():
		return text.New("The set has conversations, but this request would send each turn without the ones before it. " +
			"Put {{messages}}, {{history}} or {{conversation_id}} in its body. " +
			"If the rows are separate questions, set the set's conversation column to none.")
	}
	return problem
}

// idFor returns the ID to send with one attempt. A first turn gets a new one each time, so it is safe to try again.
func (d dialogue) idFor(continued string) string {
	if continued == "" && d.idPath == "" && d.keepsHistory() {
		return uuid.NewString()
	}
	return continued
}

// continueIn adds to a preset's body what its product needs to go on with a conversation. It returns the body as it is
// for a row that stands alone. kept says whether the service will remember the turn under the conversation's ID.
func (d dialogue) continueIn(body string, c eval.Case, continued bool) (_ string, kept bool) {
	history, _ := c.Row.History()
	switch {
	case d.messagesKey != "" && !continued && len(history) > 0:
		// The body's own messages end with the query, in whatever words the template puts around it.
		own := gjson.Get(body, d.messagesKey).Array()
		var messages []any
		for i, m := range own {
			if i == len(own)-1 {
				for _, earlier := range llm.WireMessages(history) {
					messages = append(messages, earlier)
				}
			}
			messages = append(messages, json.RawMessage(m.Raw))
		}
		return withKey(body, d.messagesKey, messages), false
	case !c.Row.Turn.Played:
		return body, false
	case d.idKey != "" && c.ConversationID != "":
		return withKey(body, d.idKey, c.ConversationID), true
	}
	return body, d.keepsHistory()
}

func withKey(body, key string, value any) string {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(body), &object) != nil || object == nil {
		return body
	}
	object[key] = json.RawMessage(eval.JSONText(value))
	return eval.JSONText(object)
}

// noteConversation takes the ID that a service gives a new conversation from the first document that has one.
func (r *reply) noteConversation(document gjson.Result) {
	if r.idPath == "" || r.output.ConversationID != "" {
		return
	}
	if id := parsePath(r.idPath).in(document); id.Type == gjson.String || id.Type == gjson.Number {
		r.output.ConversationID = id.String()
	}
}

// checkConversation fails a first turn whose reply gives no way to go on.
func (r *reply) checkConversation() error {
	if r.idPath == "" || r.output.ConversationID != "" {
		return nil
	}
	return call.Unusable(call.NewCause("%s sent a reply with nothing at %q", r.idPath), r.sample,
		text.New("Use Try it to see the whole reply, then correct the conversation ID's path (conversation_id_path)."))
}

// conversationJSON returns a conversation's variable as a JSON value. It reports false for any other variable, and for
// a history column, which is sent as it is written.
func conversationJSON(variable, value string, c eval.Case) (string, bool) {
	switch variable {
	case eval.VarMessages:
		messages, _ := c.Row.Messages()
		return eval.JSONText(llm.WireMessages(messages)), true
	case eval.VarHistory:
		history, _ := c.Row.History()
		return eval.JSONText(llm.WireMessages(history)), value == "" || value != c.Row.Cell(c.Row.Header.Roles.History)
	case eval.VarConversationID:
		if value == "" {
			return "null", true
		}
	}
	return "", false
}

// checkConversationPath refuses a path to an ID that no request would send back.
func checkConversationPath(spec eval.HTTP) error {
	preset, _ := findPreset(spec.Preset)
	sent := indexFolded(variablesIn(templatesOf(spec)), eval.VarConversationID) >= 0
	if spec.ConversationIDPath == "" || sent || preset.continues.idKey != "" {
		return nil
	}
	return eval.Invalid("", "Put {{conversation_id}} in the body, the URL or a header, or the ID is never sent back.")
}

// Supplies reports whether an application needs no column for a variable, because a conversation gives it.
func Supplies(spec eval.App, variable string) bool {
	return spec.Kind == eval.AppHTTP && slices.Contains([]string{eval.VarHistory, eval.VarMessages, eval.VarConversationID},
		(&eval.Header{}).ConversationVariable(variable))
}
