package llm

import (
	"slices"
	"strings"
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

// Ignored lists the parameters, such as "temperature=0", that the server has refused and that calls now go without.
func (c *Client) Ignored() []string { return slices.Clone(c.endpoint.quirks.current().refused) }

// learn changes the quirks if a failure blames something in the request that can be done without. The failure then
// calls for another attempt. If it blames a parameter's value, every row would fail, and it becomes fatal.
func (l *learnt) learn(f *failure, sent Request) {
	rejected := f.rejected()
	if !rejected && f.kind != passing {
		return
	}
	o := objection{words: strings.ToLower(f.said), param: f.param, rejected: rejected}
	if l.change(func(q *quirks) bool { return q.adapt(o, sent) }) {
		f.kind = adjusted
	} else if name := o.blamed(sent.Params); name != "" && rejected {
		f.suspectAfter, f.cause = 1, "rejected the parameter "+name
		f.fix = "Change or remove it."
	}
}
