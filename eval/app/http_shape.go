package app

import (
	"cmp"
	"sync"

	"assay/eval"
)

// maxHeld is how many replies may wait for a later one to show the shape of a service's streams.
const maxHeld = 20

// openQuestions are what a stream leaves open, and only the service's other streams can settle.
type openQuestions struct {
	// Unmarked says that it closed with no mark of its end.
	Unmarked bool `json:"unmarked,omitempty"`
	// Ambiguous says that its answer depends on a shape of events that no setting gives.
	Ambiguous bool `json:"ambiguous,omitempty"`
}

// settledBy reports whether enough is known of the service to read the stream, or to see that it was cut off.
func (d openQuestions) settledBy(shape eval.StreamShape) bool {
	if d.Unmarked && shape.Ends != eval.EndsUnmarked {
		return shape.Ends == eval.EndsMarked
	}
	return !d.Ambiguous || shape.Events != ""
}

func (d openQuestions) cutOffBy(shape eval.StreamShape) bool {
	return d.Unmarked && shape.Ends == eval.EndsMarked
}

// shapeLearner settles the shape of a service's streams, once for all its rows. It is safe for concurrent use.
type shapeLearner struct {
	mu    sync.Mutex
	shape eval.StreamShape
	// save, if not nil, is told of each change of the shape, before any reply is read by that shape.
	save func(eval.StreamShape)
	// unmarked counts the streams that closed with no mark of their end, while it is not known that any has one.
	// likelyEvents is what they would prove of the events if they were whole, which a cut stream may not be.
	unmarked     int
	likelyEvents string
	// ambiguous counts the streams whose events could be read in two ways.
	ambiguous int
}

// current returns what is known.
func (l *shapeLearner) current() eval.StreamShape {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.shape
}

// observe learns from a stream, and returns what is known then. proves is the shape that its texts prove, if any.
func (l *shapeLearner) observe(proves string, stream openQuestions) eval.StreamShape {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.shape
	if stream.Ambiguous && proves == "" {
		l.ambiguous++
	}
	if !stream.Unmarked {
		l.shape.Ends, l.likelyEvents = eval.EndsMarked, ""
	}
	switch {
	case !stream.Unmarked || l.shape.Ends == eval.EndsUnmarked:
		l.shape.Events = cmp.Or(l.shape.Events, proves)
	case l.shape.Ends == "":
		// Cut short, a stream that ends in the whole answer looks like one of pieces alone; never the reverse.
		if l.likelyEvents != eval.EventsReplace {
			l.likelyEvents = cmp.Or(proves, l.likelyEvents)
		}
		if l.unmarked++; l.unmarked >= maxHeld {
			l.takeAsUnmarked()
		}
	}
	if l.shape != before && l.save != nil {
		l.save(l.shape)
	}
	return l.shape
}

// takeAsUnmarked needs l.mu held.
func (l *shapeLearner) takeAsUnmarked() {
	l.shape = eval.StreamShape{Ends: eval.EndsUnmarked, Events: cmp.Or(l.shape.Events, l.likelyEvents)}
}

// finalShape returns what is known when no more streams will come. If none has marked its end, the service marks none.
func (l *shapeLearner) finalShape() eval.StreamShape {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shape.Ends == "" {
		l.takeAsUnmarked()
	}
	return l.shape
}

// mustAskUser reports whether so many streams have left the events' shape open that the user must be asked.
func (l *shapeLearner) mustAskUser() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ambiguous >= maxHeld && l.shape.Events == "" && l.likelyEvents == ""
}
