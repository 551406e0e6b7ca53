package app

import (
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm"
)

// format says how to read a service's replies.
type format struct {
	eval.HTTP
	preset                  Preset
	answer, passages, usage path
	// marksEnd is set once a stream has marked its end. From then on, one that does not was cut off.
	marksEnd atomic.Bool
	// unmarked is set once one row's stream has twice closed with no mark, which is then taken for the service's way.
	unmarked atomic.Bool
}

func newFormat(spec eval.HTTP) *format {
	preset, _ := findPreset(spec.Preset)
	return &format{
		HTTP: spec, preset: preset,
		answer: parsePath(spec.AnswerPath), passages: parsePath(spec.PassagesPath), usage: parsePath(spec.UsagePath),
	}
}

// reply gathers an output from one document or a stream of them.
type reply struct {
	*format
	attempt *llm.Attempt
	pieces  pieces
	output  eval.Output
	// sample is the start of the reply, to show when a path matches nothing.
	sample string

	streamed, truncated              bool
	hasAnswer, hasPassages, hasUsage bool
	// ended says that the answer is whole as far as is known, and closed that no more of it can come.
	ended, closed, expectsEnd bool
	// agentSpoke says that the pieces so far are those of Dify's agent.
	agentSpoke bool
}

// read makes the output of one attempt. doubted is kept between the attempts for a row.
func (f *format) read(a *llm.Attempt, body *llm.Body, doubted *bool) (eval.Output, error) {
	r := &reply{format: f, attempt: a, streamed: body.IsEvents()}
	var err error
	if r.streamed {
		err = body.ReadEvents(r.event)
	} else {
		err = r.whole(body)
	}
	if err != nil && (!r.ended || llm.IsFailure(err)) {
		return eval.Output{}, err
	}
	if !r.ended {
		if r.streamed && r.cutOff(doubted) {
			return eval.Output{}, llm.ErrCutOff
		}
		r.output.Latency = a.Elapsed()
	}
	return r.finish()
}

func (r *reply) whole(body *llm.Body) error {
	raw, err := body.ReadAll()
	if err != nil {
		return err
	}
	text := string(raw)
	r.sample = text
	start := strings.TrimSpace(text)
	firstLine, _, _ := strings.Cut(start, "\n")
	switch {
	case r.answer == "" && !isJSON(start) && !isJSON(firstLine):
		if !strings.HasPrefix(http.DetectContentType(raw), "text/html") {
			r.add(text)
		}
	case gjson.Valid(start):
		return r.document("", gjson.Parse(start))
	case isJSON(firstLine):
		r.streamed = true
		for line := range strings.Lines(start) {
			if err := r.event("", strings.TrimSpace(line)); err != nil {
				return err
			}
		}
		// These lines were read all at once, so their timing is not known.
		r.output.FirstToken = 0
	case strings.HasPrefix(start, "{"):
		return llm.ErrCutOff
	}
	return nil
}

func isJSON(text string) bool {
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && gjson.Valid(text)
}

func (r *reply) event(name, data string) error {
	if r.sample == "" {
		r.sample = data
	}
	closing := data == "[DONE]" || isEnd(name)
	marked := r.EndMarker != "" && (name == r.EndMarker || strings.Contains(data, r.EndMarker))
	var err error
	switch {
	case name == "error":
		return r.attempt.Reported(0, data, r.hasAnswer)
	case gjson.Valid(data) && (r.answer != "" || strings.HasPrefix(data, "{")):
		err = r.document(name, gjson.Parse(data))
	case r.answer != "" && strings.HasPrefix(data, "{"):
		return llm.ErrCutOff
	case r.answer == "" && !closing && !marked && (name == "" || name == "message"):
		r.add(data)
	}
	switch {
	case marked, data == "[DONE]" && r.EndMarker == "":
		r.end()
	case closing:
		r.mayEnd()
	}
	return err
}

func (r *reply) document(event string, document gjson.Result) error {
	if r.preset.refusedKey != nil && r.preset.refusedKey(document) {
		return r.attempt.Reported(http.StatusUnauthorized, document.Raw, false)
	}
	if failed(document) || r.preset.failed != nil && r.preset.failed(document) {
		return r.attempt.Reported(0, document.Raw, r.hasAnswer)
	}
	if r.preset.read == nil || !r.preset.read(r, event, document) {
		r.extract(document)
	}
	r.watchForEnd(document)
	return nil
}

// failed knows the common ways of reporting an error under HTTP 200.
func failed(document gjson.Result) bool {
	return llm.ErrorIn(document) || document.Get("success").Type == gjson.False ||
		document.Get("event").Str == "error" || document.Get("type").Str == "error" || document.Get("status").Str == "error"
}

func (r *reply) extract(document gjson.Result) {
	if text, found := r.answer.text(document); found {
		r.add(text)
	}
	r.extractDetails(document)
}

func (r *reply) extractDetails(document gjson.Result) {
	if passages, found := r.passages.passages(document); found {
		r.addPassages(passages)
	}
	r.extractUsage(document)
}

func (r *reply) extractUsage(document gjson.Result) {
	if input, output, found := r.usage.tokens(document); found {
		r.hasUsage = true
		if input > 0 {
			r.attempt.Bill(input, output)
		}
	}
}

func (r *reply) add(text string) {
	r.hasAnswer = true
	if text != "" && r.streamed {
		r.ended = r.closed
		if r.output.FirstToken == 0 {
			r.output.FirstToken = r.attempt.Elapsed()
		}
	}
	r.pieces.add(text)
}
