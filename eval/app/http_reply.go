package app

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
)

// format says how to read a service's replies.
type format struct {
	eval.HTTP
	preset                             Preset
	answer, passages, usage, toolCalls path
	// events is the shape of the streams' events where the user or the preset gives it. Otherwise learner settles it.
	events       string
	learner      shapeLearner
	answerEvents []string
	// sendsLines says that the service has streamed JSON lines under a media type that does not say so.
	sendsLines atomic.Bool
}

func newFormat(spec eval.HTTP) *format {
	preset, _ := findPreset(spec.Preset)
	return &format{
		HTTP: spec, preset: preset,
		answer: parsePath(spec.AnswerPath), passages: parsePath(spec.PassagesPath), usage: parsePath(spec.UsagePath),
		toolCalls: parsePath(spec.ToolCallsPath),
		events:    cmp.Or(spec.Events, preset.events), answerEvents: splitKinds(spec.AnswerEvents),
	}
}

// reply gathers an output from one document or a stream of them.
type reply struct {
	*format
	attempt *call.Attempt
	// output lacks the answer, whose reading may depend on other replies.
	output eval.Output
	// idPath is set if the reply must name a new conversation there.
	idPath string
	// sample is the start of the reply, to show when a path matches nothing.
	sample                        string
	streamed, hasAnswer, hasUsage bool

	// kinds has the texts that may be the answer. current got the latest, from an event with currentLabels.
	kinds         []*eventKind
	current       *eventKind
	currentLabels labels
	// texts are the answer's, chosen from kinds once the reply is read.
	texts     *pieces
	reasoning pieces
	leftOut   []string

	// unquoted says that some event of plain text was not a JSON string.
	unquoted bool

	// sources has an entry for each of the output's passages, even if none is known.
	sources      []eval.Source
	passageBytes int
	// passagesLackText says that the reply listed passages with nothing at the passages path.
	passagesLackText bool

	endState
	callState
	dify difyRun
}

// read takes in the whole body.
func (r *reply) read(body *call.Body) error {
	var err error
	if r.streamed = body.IsEvents(); r.streamed {
		err = body.ReadEvents(r.event)
	} else {
		err = r.readLines(body)
	}
	// A connection may well be lost, or left open, once the answer is whole.
	if err != nil && (!r.ended || call.FailureIn(err) != nil) {
		return err
	}
	if !r.ended {
		r.output.Latency = r.attempt.Elapsed()
	}
	return r.attempt.Keep(r.size())
}

// size returns how many bytes of answer, reasoning, passages and tool calls the reply holds.
func (r *reply) size() int {
	size := r.passageBytes + r.callsSize() + r.reasoning.size("")
	for _, kind := range r.kinds {
		size += kind.size(r.events)
	}
	return size
}

func (r *reply) document(event string, document gjson.Result) error {
	if failed(document) || r.preset.failed != nil && r.preset.failed(document) {
		return r.reported(document.Raw)
	}
	if r.preset.read != nil {
		if err := r.preset.read(r, event, document); err != nil {
			return err
		}
	} else {
		r.extract(event, document)
	}
	r.extractReasoning(document)
	r.noteConversation(document)
	r.watchForEnd(document)
	return r.extractCalls(document)
}

// failed knows the common ways of reporting an error under HTTP 200.
func failed(document gjson.Result) bool {
	kind := document.Get("type").Str
	return call.IsError(document.Get("error")) || document.Get("success").Type == gjson.False ||
		slices.Contains([]string{"error", "abort", "response.failed"}, kind) ||
		document.Get("event").Str == "error" || document.Get("status").Str == "error"
}

// reported returns the attempt's error for one that the service reported under HTTP 200.
func (r *reply) reported(body string) error {
	err := r.attempt.Reported(0, body, r.hasAnswer)
	return cmp.Or(r.preset.explainError(body), err)
}

// extract reads a document or an event by the paths alone.
func (r *reply) extract(event string, document gjson.Result) {
	if text, found := r.answer.text(document); found && r.streamed {
		r.addEvent(r.labelsOf(event, document), text)
	} else if found {
		r.add(text)
	}
	r.extractPassages(document)
	r.extractUsage(document)
}

// extractReasoning keeps the reasoning that a service sends under a key of its own, beside the answer.
func (r *reply) extractReasoning(document gjson.Result) {
	for _, key := range []string{"reasoning_content", "reasoning", "thinking"} {
		if key == r.answer.lastKey() || !strings.Contains(document.Raw, key) {
			continue
		}
		for _, holder := range []path{r.answer.parent(), "choices.0.delta"} {
			if text := holder.in(document).Get(key).Str; text != "" {
				r.reasoning.add(text, "")
				return
			}
		}
	}
}

func (r *reply) extractUsage(document gjson.Result) {
	if input, output, found := r.usage.tokens(document); found {
		r.hasUsage = true
		if input > 0 {
			r.attempt.Bill(input, 0, output)
		}
	}
}

// add takes text that is known to be the answer's.
func (r *reply) add(text string) { r.addTo(r.kindNamed(kindMessage), text) }

// replace takes text that is known to be the whole answer.
func (r *reply) replace(text string) {
	r.kinds, r.current = nil, nil
	r.add(text)
}

func (r *reply) addTo(kind *eventKind, text string) {
	r.hasAnswer, r.current = true, kind
	kind.add(text, r.events)
	if text != "" && r.streamed {
		r.ended = r.closed
		r.noteFirstToken()
	}
}

func (r *reply) noteFirstToken() {
	if r.output.FirstToken == 0 {
		r.output.FirstToken = r.attempt.Elapsed()
	}
}
