package llm

import (
	"maps"
	"sync"
	"sync/atomic"
)

// learnt holds a server's quirks for all its clients.
type learnt struct {
	mu     sync.Mutex
	quirks atomic.Pointer[quirks]

	streamFinished    atomic.Bool
	unfinishedStreams atomic.Int64
}

func (l *learnt) current() *quirks {
	if q := l.quirks.Load(); q != nil {
		return q
	}
	return &quirks{}
}

// change lets edit work on a copy of the quirks, and keeps the copy if edit says so.
func (l *learnt) change(edit func(*quirks) bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := *l.current()
	if !edit(&q) {
		return false
	}
	l.quirks.Store(&q)
	return true
}

// streamEndedUnfinished gives up streaming on a server that never sends a finish reason, without which a whole
// reply cannot be told from a cut one.
func (l *learnt) streamEndedUnfinished() {
	if l.unfinishedStreams.Add(1) >= fewCalls && !l.streamFinished.Load() {
		l.change(func(q *quirks) bool {
			q.cannotStream = true
			return !q.mustStream
		})
	}
}

// confirm shares a call's adjustments once its request, which asked for JSON in format, has been answered.
func (l *learnt) confirm(j *adjustments, format jsonFormat, sent Request) {
	optional := optionalIn(sent.Params) != ""
	// A format that was never offered, or that only the model failed at, says nothing about the server.
	formatCounts := sent.Schema != nil && !j.generationFailed && (format < formatNone || max(j.format, j.guessedFormat) > 0)
	if q := l.current(); len(j.named)+len(j.guessed) == 0 && (q.streamTaken || !sent.Stream) &&
		(q.optionalTaken || !optional) && (!formatCounts || q.formats[sent.Schema.Name] == formatUse{format, true, 0}) {
		return
	}
	l.change(func(q *quirks) bool {
		j.apply(q)
		q.streamTaken, q.optionalTaken = q.streamTaken || sent.Stream, q.optionalTaken || optional
		if formatCounts {
			formats := map[string]formatUse{}
			maps.Copy(formats, q.formats)
			formats[sent.Schema.Name] = formats[sent.Schema.Name].answered(format)
			q.formats = formats
		}
		return true
	})
}
