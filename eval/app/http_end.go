package app

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval/llm"
)

// ending is what a reply has said about its own end.
type ending struct {
	// ended says that the answer is whole as far as is known, and closed that no more of it can come.
	ended, closed bool
	// expectsEnd says that the stream is of a form that marks its end.
	expectsEnd bool
	// finishReason is the first reason that does not mean a whole answer, if there was one.
	finishReason string
}

// lingerAfterEnd is how long a stream may stay open after its end. Some services send their passages only then.
const lingerAfterEnd = 2 * time.Second

// finishReasonPaths are where services that pass on the replies of OpenAI, Ollama, Anthropic, Gemini or DashScope
// say why the model stopped.
var finishReasonPaths = []string{
	"choices.0.finish_reason", "finish_reason", "finishReason", "done_reason", "stop_reason", "delta.stop_reason",
	"candidates.0.finishReason", "output.finish_reason", "output.choices.0.finish_reason",
	"incomplete_details.reason", "response.incomplete_details.reason",
}

// watchForEnd looks in a document or an event for the common ways of saying that an answer is whole, or was cut short.
func (r *reply) watchForEnd(document gjson.Result) {
	if strings.Contains(document.Raw, `eason"`) {
		for _, place := range finishReasonPaths {
			r.noteFinishReason(document.Get(place))
		}
	}
	if !r.streamed {
		return
	}
	done := document.Get("done")
	r.expectsEnd = r.expectsEnd || done.IsBool()
	if done.Type == gjson.True || isEnd(document.Get("type").Str) || isEnd(document.Get("event").Str) {
		r.mayEnd()
	}
}

func (r *reply) noteFinishReason(reason gjson.Result) {
	r.expectsEnd = r.expectsEnd || reason.Exists()
	// DashScope spells out that there is no reason yet.
	if reason.Str == "" || reason.Str == "null" {
		return
	}
	if r.finishReason == "" && !llm.Finished(reason.Str) {
		r.finishReason = reason.Str
	}
	r.mayEnd()
}

// isEnd reports whether the name or type of an event is one that commonly closes a stream.
func isEnd(name string) bool {
	return slices.Contains([]string{"done", "end", "message_end", "message_stop", "response.completed"}, name)
}

// mayEnd takes the answer as whole unless more of it follows: an agent may mark the end of each of its steps.
func (r *reply) mayEnd() {
	if r.streamed && r.EndMarker == "" && !r.closed {
		r.ended, r.expectsEnd, r.output.Latency = true, true, r.attempt.Elapsed()
	}
}

// end takes the answer as whole, and stops waiting for a service that keeps its stream open.
func (r *reply) end() {
	if r.streamed {
		r.ended, r.closed, r.output.Latency = true, true, r.attempt.Elapsed()
		r.attempt.Linger(lingerAfterEnd)
	}
}

// lacksItsEnd reports whether a stream is known to be cut off, whatever the service's other streams show.
func (r *reply) lacksItsEnd() bool {
	return r.streamed && !r.ended && (r.expectsEnd || r.EndMarker != "" || r.preset.marksEnd)
}
