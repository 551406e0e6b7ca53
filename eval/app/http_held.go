package app

import (
	"cmp"
	"context"
	"errors"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// Held is the error of Answer for a stream that cannot be read until another shows the service's shape.
// The reply has been paid for. Go on to other rows, and call Answer here once it is Ready or no row is left.
type Held struct {
	// Halt, if not nil, is an eval.Halt: so many replies wait that the user must be asked.
	Halt    error
	service *service
	reply   heldReply
}

// heldReply is all that is needed to read a stream later. It holds no secret, so it can be stored.
type heldReply struct {
	openQuestions
	// Proves is the shape that its texts prove, if the stream is whole.
	Proves string `json:"proves,omitempty"`
	// Outputs has what it says under each shape of events that gives a usable answer.
	Outputs map[string]eval.Output `json:"outputs"`
	// Fits says which shapes could have made its texts, and Readings quotes the start of both answers.
	Fits     map[string]bool `json:"fits"`
	Readings text.Message    `json:"readings"`
}

func (h *Held) Error() string { return "the reply waits for another to show how it is to be read" }

// Ready reports whether other replies have shown what this one was waiting for.
func (h *Held) Ready() bool { return h.reply.settledBy(h.service.format.learner.current()) }

// Answer reads the reply to row, or asks for it again if it has turned out to be of no use. It fails as
// Application.Answer does, but never with Held. If the reply can still be read in two ways, that is the row's error.
func (h *Held) Answer(ctx context.Context, row eval.Row) (eval.Output, error) {
	shape := h.service.format.learner.finalShape()
	if !h.reply.settledBy(shape) {
		return eval.Output{}, text.Sentences(
			text.New("The application's stream can be read as %s, and no other reply has shown which.", h.reply.Readings),
			fixEvents).Err()
	}
	events := cmp.Or(h.service.format.events, shape.Events, eval.EventsAppend)
	output, usable := h.reply.Outputs[events]
	if usable && !h.reply.cutOffBy(shape) && (!h.reply.Ambiguous || h.reply.Fits[events]) {
		return output, nil
	}
	if conversationOf(ctx) != "" {
		return eval.Output{}, call.Unconfirmed{Cause: text.Errorf("The application broke off its reply.")}
	}
	output, err := h.service.Answer(ctx, row)
	if again, held := errors.AsType[*Held](err); held {
		return again.Answer(ctx, row)
	}
	return output, err
}

var fixEvents = text.New("Say what its events hold: the next piece (events: append), or the answer so far (events: replace).")

// hold reads a stream in both ways. It fails if the reply is of no use either way, and so has nothing to wait for.
func (r *reply) hold(proves string) (*heldReply, error) {
	quote := func(events string) string { return eval.Shorten(r.attempt.Hide(r.texts.read(events)), 60) }
	held := &heldReply{
		openQuestions: r.openQuestions(), Proves: proves, Outputs: map[string]eval.Output{}, Fits: map[string]bool{},
		Readings: text.New("“%s” or “%s”", quote(eval.EventsAppend), quote(eval.EventsReplace)),
	}
	var err error
	for _, events := range []string{eval.EventsReplace, eval.EventsAppend} {
		var output eval.Output
		if output, err = r.outputAs(events); err == nil {
			held.Outputs[events], held.Fits[events] = output, r.texts.fits(events)
		}
	}
	if len(held.Outputs) == 0 {
		return nil, err
	}
	return held, nil
}

func (s *service) newHeld(reply heldReply) *Held {
	held := &Held{service: s, reply: reply}
	if reply.Ambiguous && s.format.learner.mustAskUser() {
		held.Halt = eval.Halt{Cause: text.Sentences(
			text.New("%d of the application's streams can each be read in two ways, such as %s.", maxHeld, reply.Readings),
			fixEvents).Err()}
	}
	return held
}
