package app

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// lingerAfterEnd is how long a stream may stay open after its end. Some services send their passages only then.
const lingerAfterEnd = 2 * time.Second

// watchForEnd knows how services that copy OpenAI or Ollama say that an answer is whole, or was cut short.
func (r *reply) watchForEnd(document gjson.Result) {
	reason, done := document.Get("choices.0.finish_reason"), document.Get("done")
	r.expectsEnd = r.expectsEnd || reason.Exists() || done.IsBool()
	if reason.Str == "length" || reason.Str == "content_filter" || document.Get("done_reason").Str == "length" {
		r.truncated = true
	}
	if reason.Str != "" || done.Type == gjson.True || isEnd(document.Get("type").Str) || isEnd(document.Get("event").Str) {
		r.mayEnd()
	}
}

// cutOff decides about a stream that closed with no mark of its end. While it is not known whether the service
// sends one, the row is asked once more: a stream that is cut short closes before any whole one can show the mark.
func (r *reply) cutOff(doubted *bool) bool {
	switch {
	case r.expectsEnd || r.EndMarker != "" || r.preset.marksEnd || r.marksEnd.Load():
		return true
	case !r.hasAnswer || r.attempt.Preview() || r.unmarked.Load():
		return false
	case *doubted:
		r.unmarked.Store(true)
		return false
	}
	*doubted = true
	return true
}

// isEnd reports whether the name or type of an event is one that commonly closes a stream.
func isEnd(name string) bool {
	return slices.Contains([]string{"done", "end", "message_end", "message_stop", "response.completed"}, name)
}

// mayEnd takes the answer as whole unless more of it follows: an agent may mark the end of each of its steps.
func (r *reply) mayEnd() {
	if r.streamed && r.EndMarker == "" && !r.closed {
		r.ended, r.output.Latency = true, r.attempt.Elapsed()
		r.marksEnd.Store(true)
	}
}

// end takes the answer as whole, and stops waiting for a service that keeps its stream open.
func (r *reply) end() {
	if r.streamed {
		r.ended, r.closed, r.output.Latency = true, true, r.attempt.Elapsed()
		r.marksEnd.Store(true)
		r.attempt.Linger(lingerAfterEnd)
	}
}
