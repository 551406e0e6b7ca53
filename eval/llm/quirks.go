package llm

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"

	"assay/eval"
)

const (
	keyMaxTokens     = "max_tokens"
	keyMaxCompletion = "max_completion_tokens"
	keyFormat        = "response_format"
	keyStreamOptions = "stream_options"
	keyThinking      = "enable_thinking"
)

// quirks are the ways in which a server differs from what Assay sends first. A value never changes once shared.
type quirks struct {
	// refused holds the settings that are left out. A setting is a name with its value: a server that
	// refuses one temperature may take another.
	refused                   []string
	noSchema, noJSON          bool
	maxCompletion, noThinking bool
	mustStream, cannotStream  bool
	noStreamUsage, noSystem   bool
}

func setting(name string, value any) string { return fmt.Sprintf("%s=%v", name, value) }

// withOneTokenLimit spells the token limit max_tokens. A server that wants the newer name says so,
// whereas Ollama ignores that name in silence.
func withOneTokenLimit(params eval.Params) eval.Params {
	if limit, ok := params[keyMaxCompletion]; ok {
		params = params.With(eval.Params{keyMaxTokens: limit})
		delete(params, keyMaxCompletion)
	}
	return params
}

// shape returns a request as this server needs it, with every parameter in Params.
func (q *quirks) shape(request Request, base eval.Params) Request {
	params := base.With(withOneTokenLimit(request.Params))
	if limit, ok := params[keyMaxTokens]; ok && q.maxCompletion {
		params[keyMaxCompletion], params[keyMaxTokens] = limit, nil
	}
	maps.DeleteFunc(params, func(name string, value any) bool {
		return value == nil || len(q.refused) > 0 && slices.Contains(q.refused, setting(name, value))
	})
	request.Stream = (request.Stream || q.mustStream) && !q.cannotStream
	if request.Stream && !q.noStreamUsage {
		params[keyStreamOptions] = openai.StreamOptions{IncludeUsage: true}
	}
	if _, chosen := params[keyThinking]; q.noThinking && !request.Stream && !chosen {
		params[keyThinking] = false
	}
	if request.Schema != nil {
		q.askForJSON(params, request.Schema)
	}
	if q.noSystem && request.System != "" {
		request.System, request.User = "", request.System+"\n\n"+request.User
	}
	request.Params = params
	return request
}

func (q *quirks) askForJSON(params eval.Params, schema *Schema) {
	switch {
	case q.noJSON:
		delete(params, keyFormat)
	case q.noSchema:
		params[keyFormat] = openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	default:
		params[keyFormat] = openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: schema.Name, Schema: schema.JSON, Strict: true},
		}
	}
}

// learnt holds a server's quirks for all its clients.
type learnt struct {
	mu     sync.Mutex
	quirks atomic.Pointer[quirks]

	streamFinished    atomic.Bool
	unfinishedStreams atomic.Int64
}

func (l *learnt) current() *quirks {
	if q := l.quirks.Load(); q != nil {
		return q
	}
	return &quirks{}
}

// change lets edit work on a copy of the quirks, and keeps the copy if edit says so.
func (l *learnt) change(edit func(*quirks) bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := *l.current()
	if !edit(&q) {
		return false
	}
	l.quirks.Store(&q)
	return true
}

// streamEndedUnfinished gives up streaming on a server that never sends a finish reason, without which a whole
// reply cannot be told from a cut one.
func (l *learnt) streamEndedUnfinished() {
	if l.unfinishedStreams.Add(1) >= fewCalls && !l.streamFinished.Load() {
		l.change(func(q *quirks) bool {
			q.cannotStream = true
			return !q.mustStream
		})
	}
}

// Ignored lists the parameters, such as "temperature=0", that the server has refused and that calls now go without.
func (c *Client) Ignored() []string { return slices.Clone(c.endpoint.quirks.current().refused) }

// learn changes the quirks if a failure blames something in the request that can be done without. The failure then
// calls for another attempt. If it blames a parameter's value, every row would fail, and it becomes fatal.
func (l *learnt) learn(f *failure, sent Request) {
	rejected := f.kind == final && f.suspectAfter == manyCalls
	if !rejected && f.kind != passing {
		return
	}
	o := objection{words: strings.ToLower(f.said), param: f.param, rejected: rejected}
	if l.change(func(q *quirks) bool { return q.adapt(o, sent) }) {
		f.kind = adjusted
	} else if name := o.blamed(sent.Params); name != "" && rejected {
		f.suspectAfter, f.cause = 1, "rejected the parameter "+name
		f.fix = "Change or remove it."
	}
}
