package llm

import (
	"github.com/sashabaranov/go-openai"

	"assay/eval"
)

// jsonFormat is a way of asking for JSON. Each is plainer than the one before.
type jsonFormat uint8

const (
	formatSchema jsonFormat = iota
	formatObject
	formatNone
)

// enoughCalls is how many calls must meet the same fault before it is taken as a habit of the server.
const enoughCalls = 3

// formatUse is what is known of a server and one schema. A server may take one schema and refuse another.
type formatUse struct {
	// first is the format that calls start with, and accepted says that it has been answered.
	first    jsonFormat
	accepted bool
	// refusals counts the calls that were answered only in a plainer format.
	refusals int
}

// answered returns what is known once a call has been answered in a format. Calls start plainer only when several
// have had to, and none has done without: one row or one bad moment must not change how every judge is asked.
func (u formatUse) answered(format jsonFormat) formatUse {
	switch {
	case format <= u.first:
		return formatUse{first: format, accepted: true}
	case u.accepted:
	case u.refusals+1 >= enoughCalls:
		return formatUse{first: format, accepted: true}
	default:
		u.refusals++
	}
	return u
}

// formatFor returns the format in which a call is to ask for JSON. response_format: null turns JSON off.
func (p *profile) formatFor(request Request, base eval.Params, adjusted *adjustments) jsonFormat {
	chosen, found := request.Params[keyFormat]
	if !found {
		chosen, found = base[keyFormat]
	}
	if request.Schema == nil || found && chosen == nil {
		return formatNone
	}
	return max(p.formats[request.Schema.Name].first, adjusted.format, adjusted.guessedFormat)
}

func (f jsonFormat) ask(params eval.Params, schema *Schema) {
	switch f {
	case formatNone:
		delete(params, keyFormat)
	case formatObject:
		params[keyFormat] = openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	case formatSchema:
		params[keyFormat] = openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: schema.Name, Schema: schema.JSON, Strict: true},
		}
	}
}
