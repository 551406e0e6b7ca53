package llm

import (
	"fmt"
	"maps"
	"slices"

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
	// These say that a request with a response_format, and a streamed one, have been answered.
	formatTaken, streamTaken bool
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
	format, chosen := params[keyFormat]
	unformatted := chosen && format == nil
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
	if request.Schema != nil && !unformatted {
		q.askForJSON(params, request.Schema)
	}
	if s := request.Schema; s != nil && s.Form != "" && (unformatted || q.noSchema || q.noJSON) {
		request.System += "\n\n" + s.Form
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
