package app

import "assay/eval"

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
