package app

import (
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
	if reason.Str != "" || done.Type == gjson.True {
		r.mayEnd()
	}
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
