package llm

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/eval"
)

// rejection is what a server said against a request.
type rejection struct {
	words, param string
}

// names reports whether the rejection is about a parameter.
func (r rejection) names(name string) bool {
	notInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return r.param == name || slices.Contains(strings.FieldsFunc(r.words, notInName), strings.ToLower(name))
}

// blamed returns the parameter that the rejection is about, or "".
func (r rejection) blamed(params eval.Params) string {
	if _, sent := params[r.param]; sent {
		return r.param
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if r.names(name) {
			return name
		}
	}
	return ""
}

var onlyOneValue = regexp.MustCompile(`only \S+ is allowed`)

// unsupported tells "there is no such thing here" from "that value is out of range".
func (r rejection) unsupported() bool {
	return r.lacksSupport() || onlyOneValue.MatchString(r.words) || mentions(r.words, "only support", "unrecognized",
		"unknown", "not permitted", "not allowed", "unexpected", "deprecated", "only the default", "cannot both be")
}

// lacksSupport is the stricter test: it has only words that the message of a transient fault would not use.
func (r rejection) lacksSupport() bool {
	return mentions(r.words, "unsupported", "not support", "n't support", "not enabled", "not implemented")
}

// aboutFormat reports whether the server may be rejecting the way in which JSON was asked for.
func (r rejection) aboutFormat() bool {
	return mentions(r.words+r.param, keyFormat, "response format", "schema", "json_object", "json mode", "grammar",
		"structured output", "guided")
}

// remedy returns the change that would overcome the rejection of a request shaped by p, or nil if it knows none.
func (r rejection) remedy(p *profile, sent Request) change {
	_, limited := sent.Params[keyMaxTokens]
	_, thinkingSent := sent.Params[keyThinking]
	name := r.blamed(sent.Params)
	_, optional := sent.Params[name].(Optional)
	switch {
	case limited && (r.names(keyMaxTokens) || r.names(keyMaxCompletion)) && r.unsupported():
		return func(p *profile) { p.useMaxCompletion = true }
	case !sent.Stream && !thinkingSent && r.names(keyThinking):
		return func(p *profile) { p.thinkingOff = true }
	case !sent.Stream && (p.thinkingOff && name == keyThinking || mentions(r.words, "only support stream",
		"only supports stream", "enable the stream", "stream must be", "non-stream", "stream=false")):
		return func(p *profile) { p.mustStream, p.cannotStream, p.thinkingOff = true, false, false }
	case sent.Params[keyStreamOptions] != nil && mentions(r.words+r.param, keyStreamOptions, "include_usage"):
		return withoutStreamUsage
	case sent.Stream && (r.param == "stream" || (r.names("stream") || r.names("streaming")) && r.lacksSupport()):
		return withoutStream
	case sent.System != "" && (r.names("system") || mentions(r.words, "developer instruction")) && r.lacksSupport():
		return func(p *profile) { p.noSystem = true }
	case optional || name != "" && name != "tools" && r.unsupported(): // without its tools, it would be another test
		return without(name, sent.Params[name])
	}
	return nil
}

// change is one thing to learn about a server.
type change func(*profile)

func withoutStreamUsage(p *profile) { p.noStreamUsage = true }

func withoutStream(p *profile) { p.cannotStream = true }

func without(name string, value any) change {
	refused := setting(name, value)
	return func(p *profile) {
		if !slices.Contains(p.refused, refused) {
			p.refused = append(slices.Clone(p.refused), refused)
		}
	}
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
