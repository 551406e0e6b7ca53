package llm

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sashabaranov/go-openai"

	"assay/eval"
)

// objection is what a server said against a request.
type objection struct {
	words, param string
	// rejected is true for a plain rejection, and false for a server error, which some servers use for the same.
	rejected bool
}

// names reports whether the objection is about a parameter.
func (o objection) names(name string) bool {
	notInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return o.param == name || slices.Contains(strings.FieldsFunc(o.words, notInName), strings.ToLower(name))
}

// blamed returns the parameter that the objection is about, or "".
func (o objection) blamed(params eval.Params) string {
	if _, sent := params[o.param]; sent {
		return o.param
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if o.names(name) {
			return name
		}
	}
	return ""
}

// unsupported tells "there is no such thing here" from "that value is out of range".
func (o objection) unsupported() bool {
	return o.lacksSupport() || mentions(o.words, "only support", "unrecognized", "unknown", "not permitted", "not allowed",
		"unexpected", "deprecated", "only the default", "only 1 is allowed", "cannot both be")
}

// lacksSupport has only the words that no passing fault would use.
func (o objection) lacksSupport() bool {
	return mentions(o.words, "unsupported", "not support", "n't support", "not enabled", "not implemented")
}

// adapt changes q to meet an objection to a request, and reports whether it found a way.
// It goes by what was sent, so that calls in flight together learn one lesson, not one each.
func (q *quirks) adapt(o objection, sent Request) bool {
	if !o.rejected && !o.lacksSupport() {
		return false
	}
	format, asked := sent.Params[keyFormat].(openai.ChatCompletionResponseFormat)
	_, limited := sent.Params[keyMaxTokens]
	_, thinkingChosen := sent.Params[keyThinking]
	switch name := o.blamed(sent.Params); {
	case limited && (o.names(keyMaxTokens) || o.names(keyMaxCompletion)) && o.unsupported():
		q.maxCompletion = true
	case !sent.Stream && !thinkingChosen && o.names(keyThinking):
		q.noThinking = true
	case !sent.Stream && mentions(o.words, "only support stream", "only supports stream", "enable the stream",
		"stream must be", "non-stream"):
		q.mustStream, q.cannotStream = true, false
	case asked && mentions(o.words+o.param, keyFormat, "response format", "schema", "json_object", "json mode",
		"grammar", "structured output", "guided"):
		q.noSchema, q.noJSON = true, q.noJSON || format.JSONSchema == nil
	case sent.Params[keyStreamOptions] != nil && mentions(o.words+o.param, keyStreamOptions, "include_usage"):
		q.noStreamUsage = true
	case sent.Stream && (o.param == "stream" || (o.names("stream") || o.names("streaming")) && o.lacksSupport()):
		q.cannotStream = true
	case sent.System != "" && (o.names("system") || mentions(o.words, "developer instruction")) && o.lacksSupport():
		q.noSystem = true
	case name != "" && o.unsupported():
		if refused := setting(name, sent.Params[name]); !slices.Contains(q.refused, refused) {
			q.refused = append(slices.Clone(q.refused), refused)
		}
	default:
		return false
	}
	return true
}
