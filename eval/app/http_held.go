package app

import (
	"context"
	"errors"
	"fmt"

	"assay/eval"
)

// Held is the error of Answer for a stream that cannot be read until another shows the service's shape.
// The reply has been paid for. Go on to other rows, and call Answer here once it is Ready or no row is left.
type Held struct {
	service *service
	row     eval.Row
	reply   *reply
}

func (h *Held) Error() string { return "the reply waits for another to show how it is to be read" }

// Ready reports whether other replies have shown what this one was waiting for.
func (h *Held) Ready() bool { return h.reply.readableBy(h.service.format.learner.current()) }

// Answer reads the reply, or asks for it again if it has turned out to be cut off. It fails as Application.Answer does,
// but never with Held. If the reply can still be read in two ways, that is the row's error.
func (h *Held) Answer(ctx context.Context) (eval.Output, error) {
	shape := h.service.format.learner.conclude()
	if !h.reply.readableBy(shape) {
		return eval.Output{}, fmt.Errorf("The application's stream can be read as %s, and no other reply has shown which. %s",
			h.reply.bothReadings(), fixEvents)
	}
	if output, err := h.reply.outputBy(shape); err == nil {
		return output, nil
	}
	output, err := h.service.Answer(ctx, h.row)
	if again, held := errors.AsType[*Held](err); held {
		return again.Answer(ctx)
	}
	return output, err
}

const fixEvents = "Say what its events hold: the next piece (events: append), or the answer so far (events: replace)."

// hold returns the error that has a reply wait, or that stops the task once too many have.
func (s *service) hold(row eval.Row, r *reply) error {
	if r.ambiguous() && s.format.learner.givesUp() {
		return eval.Halt{Cause: fmt.Errorf("%d of the application's streams can each be read in two ways, such as %s. %s",
			maxHeld, r.bothReadings(), fixEvents)}
	}
	return &Held{service: s, row: row, reply: r}
}

func (r *reply) bothReadings() string {
	quote := func(events string) string { return eval.Shorten(r.attempt.Hide(r.texts.read(events)), 60) }
	return fmt.Sprintf("“%s” or “%s”", quote(eval.EventsAppend), quote(eval.EventsReplace))
}

// Remember gives an application the shape that an earlier run of its task learnt, and has it call save with what it
// learns next. It must come before the first Answer. It does nothing to an application that is not a service.
func Remember(application Application, shape eval.StreamShape, save func(eval.StreamShape)) {
	if s, ok := application.(*service); ok {
		s.format.learner.shape, s.format.learner.save = shape, save
	}
}

// Stream describes a streamed reply to a person who is trying a service.
type Stream struct {
	// Events is how its texts were read. It is empty where nothing has shown that.
	Events string
	// Texts is how many events held the answer or a piece of it.
	Texts int
	// WholeAtEnd says that pieces came first, and then the whole answer.
	WholeAtEnd bool
	MarkedEnd  bool
	// LeftOut lists the kinds of event whose text was not taken for the answer.
	LeftOut []string
}

// LastStream describes the last reply that an application got for a trial or a person. It is nil if that was no stream.
func LastStream(application Application) *Stream {
	s, ok := application.(*service)
	if !ok {
		return nil
	}
	r := s.previewed.Load()
	if r == nil || !r.streamed {
		return nil
	}
	stream := &Stream{MarkedEnd: r.ended}
	for _, kind := range r.leftOut {
		stream.LeftOut = append(stream.LeftOut, eval.Shorten(r.attempt.Hide(kind), 60))
	}
	if r.texts != nil {
		stream.Events, stream.Texts = r.eventsBy(s.format.learner.current()), r.texts.count
		stream.WholeAtEnd = r.texts.wholeAtEnd || len(r.kinds) > 1
	}
	return stream
}
