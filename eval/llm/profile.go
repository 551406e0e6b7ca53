package llm

import (
	"encoding/json"
	"fmt"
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

// profile says how requests must be changed for one server. A value never changes once shared.
type profile struct {
	// refused holds the settings that are left out. A setting is a name with its value: a server that
	// refuses one temperature may take another.
	refused []string
	// formats is keyed by the schema's name.
	formats                       map[string]formatUse
	useMaxCompletion, thinkingOff bool
	mustStream, cannotStream      bool
	noStreamUsage, noSystem       bool
	// These say that a streamed request, and one with an Optional parameter, have been answered.
	streamAccepted, optionalAccepted bool
}

// Optional is the value of a parameter that Assay adds unasked. If a server objects to it in any way, calls go on
// without it, or with the model's own value.
type Optional struct{ Value any }

// MarshalJSON implements json.Marshaler.
func (r Optional) MarshalJSON() ([]byte, error) { return json.Marshal(r.Value) }

func (r Optional) String() string { return fmt.Sprint(r.Value) }

// optionalIn returns the name of an Optional parameter, or "".
func optionalIn(params eval.Params) string {
	for name, value := range params {
		if _, optional := value.(Optional); optional {
			return name
		}
	}
	return ""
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

// shape returns a request as this server needs it, with every parameter in Params, and the settings left out of it.
func (p *profile) shape(request Request, base eval.Params, format jsonFormat) (shaped Request, ignored []string) {
	params := base.With(withOneTokenLimit(request.Params))
	if limit, ok := params[keyMaxTokens]; ok && p.useMaxCompletion {
		params[keyMaxCompletion], params[keyMaxTokens] = limit, nil
	}
	refused := func(name string) bool {
		return len(p.refused) > 0 && slices.Contains(p.refused, setting(name, params[name]))
	}
	for name, value := range params {
		if refused(name) {
			ignored, params[name] = append(ignored, setting(name, value)), nil
			if _, optional := value.(Optional); optional {
				params[name] = base[name]
			}
		}
		if params[name] == nil || refused(name) {
			delete(params, name)
		}
	}
	request.Stream = (request.Stream || p.mustStream) && !p.cannotStream
	if request.Stream && !p.noStreamUsage {
		params[keyStreamOptions] = openai.StreamOptions{IncludeUsage: true}
	}
	if _, chosen := params[keyThinking]; p.thinkingOff && !request.Stream && !chosen {
		params[keyThinking] = false
	}
	if s := request.Schema; s != nil {
		if format.ask(params, s); s.Form != "" && format != formatSchema {
			request.System += "\n\n" + s.Form
		}
	}
	if p.noSystem && request.System != "" {
		request.System, request.User = "", request.System+"\n\n"+request.User
	}
	request.Params = params
	return request, ignored
}
