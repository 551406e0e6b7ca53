package app

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval/llm"
)

// endState is what a reply has said about its own end.
type endState struct {
	// ended says that the answer is whole as far as is known, and closed that no more of it can come.
	ended, closed bool
	// expectsEnd says that the stream is of a form that marks its end.
	expectsEnd bool
	// finishReason is the first reason that does not mean a whole answer, if there was one.
	finishReason string
	// lastNode is the last step of a product's workflow that called a model.
	lastNode modelNode
}

// lingerAfterEnd is how long a stream may stay open after its end. Some services send their passages only then.
const lingerAfterEnd = 2 * time.Second

// finishReasonKeys are the names under which services say why their model stopped. Of several in one object, the first
// counts: beside its finish_reason, vLLM's stop_reason is the text that ended the answer.
var finishReasonKeys = []string{"finish_reason", "finishReason", "done_reason", "stop_reason", "stopReason",
	"incomplete_details.reason"}

// watchForEnd looks in a document or an event for the common ways of saying that an answer is whole, or was cut short.
func (r *reply) watchForEnd(document gjson.Result) {
	if strings.Contains(document.Raw, `eason"`) {
		r.findFinishReasons(document)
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

// findFinishReasons searches a reply for the answer's finish reason. It skips the lists that are not on the answer's
// path, which hold passages or an agent's earlier steps, and a product's account of its workflow's nodes.
func (r *reply) findFinishReasons(document gjson.Result) {
	if r.preset.Name != "" {
		r.noteFinishReason(document.Get("choices.0.finish_reason"))
		return
	}
	answer := document.Get(string(r.answer))
	var search func(object gjson.Result)
	search = func(object gjson.Result) {
		if !object.IsObject() || object.Raw == answer.Raw && object.Raw != document.Raw {
			return
		}
		if i := slices.IndexFunc(finishReasonKeys, func(key string) bool { return object.Get(key).Exists() }); i >= 0 {
			r.noteFinishReason(object.Get(finishReasonKeys[i]))
		}
		object.ForEach(func(key, value gjson.Result) bool {
			if key.Str == "choices" || key.Str == "candidates" {
				value = value.Get("0")
			}
			search(value)
			return true
		})
	}
	search(document)
	for holder := r.answer.parent(); holder != ""; holder = holder.parent() {
		search(holder.in(document))
	}
}

func (r *reply) noteFinishReason(reason gjson.Result) {
	r.expectsEnd = r.expectsEnd || reason.Exists()
	if reason.IsObject() { // as the Vercel AI SDK and SGLang send it
		reason = reason.Get("[unified,type].0")
	}
	// DashScope spells out that there is no reason yet.
	if reason.Str == "" || reason.Str == "null" {
		return
	}
	if r.finishReason == "" && !llm.Finished(reason.Str) {
		r.finishReason = reason.Str
	}
	r.mayEnd()
}

// earlyStop returns the answer's finish reason, unless that means a whole answer. The reply may give it for itself, or
// for the step of a workflow that wrote the answer.
func (r *reply) earlyStop() string {
	node := r.lastNode
	stopped := node.finishReason != "" && !llm.Finished(node.finishReason)
	if r.finishReason == "" && stopped && r.current != nil && node.wrote(r.current.read(r.events)) {
		return node.finishReason
	}
	return r.finishReason
}

// isEnd reports whether the name or type of an event is one that commonly closes a stream.
func isEnd(name string) bool {
	return slices.Contains([]string{
		"done", "end", "complete", "completed", "finish", "finished", "close",
		"message_end", "message_stop", "stream_end", "run_finished", "response.completed",
	}, strings.ToLower(name))
}

// isEndMark reports whether the data of an event is a mark such as [DONE] or [END].
func isEndMark(data string) bool {
	name, opened := strings.CutPrefix(data, "[")
	name, closed := strings.CutSuffix(name, "]")
	return opened && closed && isEnd(name)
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

// knownCutOff reports whether a stream is known to be cut off, whatever the service's other streams show.
func (r *reply) knownCutOff() bool {
	return r.streamed && !r.ended && (r.expectsEnd || r.EndMarker != "" || r.preset.marksEnd)
}
