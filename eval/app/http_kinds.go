package app

import (
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// maxKinds is more kinds of event than one answer is ever made of.
const maxKinds = 10

// eventKind is the texts of the events of one kind.
type eventKind struct {
	name string
	// unknown says that neither the name nor the user has said that they are the answer.
	unknown bool
	pieces
}

// addEvent sorts the text of an event by its labels.
func (r *reply) addEvent(event labels, text string) {
	switch {
	case text == "":
		r.hasAnswer = true
	case event.among(r.answerEvents):
		r.add(text)
	case r.answerEvents == nil && r.current != nil && r.currentLabels == event:
		r.addTo(r.current, text)
	case event.saysReasoning():
		r.reasoning.add(text, "")
	case r.answerEvents != nil, event.saysStatus():
		r.leaveOut(event.String())
	default:
		kind := r.kindNamed(event.String())
		kind.unknown, r.currentLabels = !event.saysAnswer(), event
		r.addTo(kind, text)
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
	case len(r.kinds) == 1 && r.current.unknown:
		return nil, call.Unusable(call.NewCause("%s sent text only in a kind of event that Assay does not know"), r.current.name,
			text.New("If that kind holds the answer, name it in its answer events (answer_events)."))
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
	return nil, call.Unusable(call.NewCause("%s sent text in several kinds of event"), strings.Join(names, ", "),
		text.New("Name those that hold the answer in its answer events (answer_events)."))
}

// onlyLeftOut is the error for a stream in which every text was taken for something other than the answer.
func (r *reply) onlyLeftOut() error {
	return call.Unusable(call.NewCause("%s sent no event that holds an answer (left out: %s)", strings.Join(r.leftOut, ", ")), "",
		text.New("If one of those kinds of event holds it, name that in its answer events (answer_events)."))
}

func splitKinds(list string) (kinds []string) {
	for kind := range strings.SplitSeq(list, ",") {
		if kind = strings.TrimSpace(kind); kind != "" {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
