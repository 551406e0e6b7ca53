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

// formatUse is what is known of a server and one schema. A server may take one schema and refuse another.
type formatUse struct {
	// first is the format that calls start with, and taken says that it has been answered.
	first jsonFormat
	taken bool
	// refusals counts the calls that were answered only in a plainer format.
	refusals int
}

// answered returns what is known once a call has been answered in a format. Calls start plainer only when several
// have had to, and none has done without: one row or one bad moment must not change how every judge is asked.
func (u formatUse) answered(format jsonFormat) formatUse {
	switch {
	case format <= u.first:
		return formatUse{first: format, taken: true}
	case u.taken:
	case u.refusals+1 >= fewCalls:
		return formatUse{first: format, taken: true}
	default:
		u.refusals++
	}
	return u
}

// formatFor returns the format in which a call is to ask for JSON. response_format: null turns JSON off.
func (q *quirks) formatFor(request Request, base eval.Params, j *adjustments) jsonFormat {
	chosen, found := request.Params[keyFormat]
	if !found {
		chosen, found = base[keyFormat]
	}
	if request.Schema == nil || found && chosen == nil {
		return formatNone
	}
	return max(q.formats[request.Schema.Name].first, j.format, j.guessedFormat)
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
