package llm

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/eval"
)

// objection is what a server said against a request.
type objection struct {
	words, param string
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

var onlyOneValue = regexp.MustCompile(`only \S+ is allowed`)

// unsupported tells "there is no such thing here" from "that value is out of range".
func (o objection) unsupported() bool {
	return o.lacksSupport() || onlyOneValue.MatchString(o.words) || mentions(o.words, "only support", "unrecognized",
		"unknown", "not permitted", "not allowed", "unexpected", "deprecated", "only the default", "cannot both be")
}

// lacksSupport has only the words that no passing fault would use.
func (o objection) lacksSupport() bool {
	return mentions(o.words, "unsupported", "not support", "n't support", "not enabled", "not implemented")
}

// aboutFormat reports whether the objection may be to being asked for JSON.
func (o objection) aboutFormat() bool {
	return mentions(o.words+o.param, keyFormat, "response format", "schema", "json_object", "json mode", "grammar",
		"structured output", "guided")
}

// remedy returns the change that would meet an objection to a request shaped by q, or nil if it knows none.
func (o objection) remedy(q *quirks, sent Request) change {
	_, limited := sent.Params[keyMaxTokens]
	_, thinkingSent := sent.Params[keyThinking]
	name := o.blamed(sent.Params)
	_, optional := sent.Params[name].(Optional)
	switch {
	case limited && (o.names(keyMaxTokens) || o.names(keyMaxCompletion)) && o.unsupported():
		return func(q *quirks) { q.maxCompletion = true }
	case !sent.Stream && !thinkingSent && o.names(keyThinking):
		return func(q *quirks) { q.noThinking = true }
	case !sent.Stream && (q.noThinking && name == keyThinking || mentions(o.words, "only support stream",
		"only supports stream", "enable the stream", "stream must be", "non-stream", "stream=false")):
		return func(q *quirks) { q.mustStream, q.cannotStream, q.noThinking = true, false, false }
	case sent.Params[keyStreamOptions] != nil && mentions(o.words+o.param, keyStreamOptions, "include_usage"):
		return withoutStreamUsage
	case sent.Stream && (o.param == "stream" || (o.names("stream") || o.names("streaming")) && o.lacksSupport()):
		return withoutStream
	case sent.System != "" && (o.names("system") || mentions(o.words, "developer instruction")) && o.lacksSupport():
		return func(q *quirks) { q.noSystem = true }
	case optional || name != "" && o.unsupported():
		return without(name, sent.Params[name])
	}
	return nil
}

// change is one thing to learn about a server.
type change func(*quirks)

func withoutStreamUsage(q *quirks) { q.noStreamUsage = true }

func withoutStream(q *quirks) { q.cannotStream = true }

func without(name string, value any) change {
	refused := setting(name, value)
	return func(q *quirks) {
		if !slices.Contains(q.refused, refused) {
			q.refused = append(slices.Clone(q.refused), refused)
		}
	}
}
