package app

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm"
)

// An event's kind is the "type" or the like in its data, or else its name. These two are for events that have neither.
const (
	kindMessage = "message"
	kindJSON    = "json" // a JSON object in a stream of plain text
)

// maxKinds is more kinds of event than one answer is ever made of.
const maxKinds = 10

// The words by which an event's kind says that its text is not the answer. A kind that has none of them is never
// left out unasked.
var (
	reasoningWords = []string{"reasoning", "think", "thinking", "thought", "thoughts"}
	statusWords    = []string{
		"status", "progress", "step", "search", "searching", "retrieval", "retrieving", "tool", "function",
		"source", "sources", "citation", "citations", "reference", "references", "suggestion", "suggestions", "title",
		"log", "debug", "trace", "info", "notice", "warning", "meta", "metadata", "usage", "ping", "heartbeat", "keepalive",
	}
	wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

func hasWord(kind string, words ...string) bool {
	return slices.ContainsFunc(wordPattern.FindAllString(kind, -1), func(word string) bool {
		return slices.Contains(words, strings.ToLower(word))
	})
}

// eventKind is the texts of the events of one kind.
type eventKind struct {
	name string
	pieces
}

// kindOfEvent returns the kind that an event's data gives it, at its top or beside the answer.
func (f *format) kindOfEvent(document gjson.Result) string {
	for _, place := range f.kindPaths {
		if kind := document.Get(place).Str; kind != "" {
			return kind
		}
	}
	return ""
}

func kindPaths(answer path) []string {
	places := []string{"type", "event", "kind"}
	if i := strings.LastIndexByte(string(answer), '.'); i > 0 {
		places = append(places, string(answer[:i])+".type")
	}
	// A reply such as {"type": "refund"} may be the answer itself.
	return slices.DeleteFunc(places, func(place string) bool { return place == string(answer) })
}

// addEvent sorts the text of an event by the event's name and the kind in its data.
func (r *reply) addEvent(name, kind, text string) {
	kind = cmp.Or(kind, name, kindMessage)
	labels := name + " " + kind
	switch {
	case text == "":
		r.hasAnswer = true
	case slices.Contains(r.answerEvents, kind) || slices.Contains(r.answerEvents, name):
		r.add(text)
	case r.answerEvents == nil && r.current != nil && r.current.name == kind && r.currentName == name:
		r.addTo(r.current, text)
	case hasWord(labels, reasoningWords...):
		r.reasoning.add(text, "")
	case r.answerEvents != nil, hasWord(labels, statusWords...) && !hasWord(labels, "answer"):
		r.leaveOut(kind)
	default:
		r.currentName = name
		r.addTo(r.kindNamed(kind), text)
	}
}

func (r *reply) leaveOut(kind string) {
	if len(r.leftOut) < maxKinds && !slices.Contains(r.leftOut, kind) {
		r.leftOut = append(r.leftOut, kind)
	}
}

func (r *reply) kindNamed(name string) *eventKind {
	if i := slices.IndexFunc(r.kinds, func(k *eventKind) bool { return k.name == name }); i >= 0 {
		return r.kinds[i]
	}
	if len(r.kinds) < maxKinds {
		r.kinds = append(r.kinds, &eventKind{name: name})
	}
	return r.kinds[len(r.kinds)-1]
}

// chooseKind returns the texts that make the answer. Of several kinds of event, that is a last one that says again what
// the others said. Otherwise nothing tells an answer from a remark, and the user is asked.
func (r *reply) chooseKind() (*pieces, error) {
	if r.current == nil {
		return &pieces{}, nil
	}
	whole := strings.TrimSpace(r.current.last)
	agree := !slices.ContainsFunc(r.kinds, func(k *eventKind) bool {
		return k != r.current && strings.TrimSpace(k.read(eval.EventsAppend)) != whole && strings.TrimSpace(k.last) != whole
	})
	switch {
	case len(r.kinds) == 1:
		return &r.current.pieces, nil
	case agree:
		last := &pieces{}
		last.add(r.current.last, r.events)
		return last, nil
	}
	var names []string
	for _, kind := range r.kinds {
		names = append(names, kind.name)
	}
	return nil, llm.Unusable("sent text in several kinds of event", strings.Join(names, ", "),
		"Name those that hold the answer in its answer events (answer_events).")
}

// onlyLeftOut is the error for a stream in which every text was taken for something other than the answer.
func (r *reply) onlyLeftOut() error {
	return llm.Unusable("sent no event that holds an answer", "left out: "+strings.Join(r.leftOut, ", "),
		"If one of those kinds of event holds it, name that in its answer events (answer_events).")
}

func splitKinds(list string) (kinds []string) {
	for kind := range strings.SplitSeq(list, ",") {
		if kind = strings.TrimSpace(kind); kind != "" {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
