package app

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// readLines reads a reply that is not server-sent events: one document, plain text, or a JSON event on each line.
func (r *reply) readLines(body *call.Body) error {
	var whole strings.Builder
	lines := 0
	r.streamed = r.answer != "" && body.MediaType == "application/x-ndjson"
	firstLine := func() string { return strings.TrimSpace(whole.String()) }
	mayBeEvent := func() bool { return !r.streamed && r.answer != "" && isJSON(firstLine()) }
	err := body.ReadLines(func(line string) error {
		if !eval.Blank(line) {
			lines++
			if lines == 2 && mayBeEvent() {
				r.streamed = true
				r.sendsLines.Store(true)
				if err := r.event("", firstLine()); err != nil {
					return err
				}
			}
		}
		if r.streamed {
			return r.event("", strings.TrimSpace(line))
		}
		whole.WriteString(line)
		if whole.Len() > eval.MaxReplyBytes {
			return r.attempt.Keep(whole.Len())
		}
		return nil
	})
	// A stream that is cut after one line looks like a whole document, unless it or the service's other replies tell.
	if err == nil && lines == 1 && (r.sendsLines.Load() || saysNotDone(firstLine())) && mayBeEvent() {
		r.streamed = true
		err = r.event("", firstLine())
	}
	if err != nil || r.streamed {
		// The first line is known to be an event only once the second has come, so its time is not known.
		r.output.FirstToken = 0
		return err
	}
	return r.readWhole(whole.String(), body.MediaType)
}

func (r *reply) readWhole(whole, mediaType string) error {
	r.sample = whole
	start := strings.TrimSpace(whole)
	switch {
	case r.answer == "" && mediaType == "application/json" && isJSONString(start):
		r.add(gjson.Parse(start).Str)
	case r.answer == "" && vercelDataEnd.MatchString(whole):
		return call.Unusable(call.NewCause("%s sent the data stream of version 4 of the Vercel AI SDK, which Assay cannot read"), "",
			text.New("Have it send plain text, with toTextStreamResponse, or use a later version of the SDK."))
	case r.answer == "" && !isJSON(start):
		firstLine, _, _ := strings.Cut(start, "\n")
		jsonLines := isJSON(firstLine) && isJSON(start[strings.LastIndexByte(start, '\n')+1:])
		if !jsonLines && !strings.HasPrefix(http.DetectContentType([]byte(whole)), "text/html") {
			r.add(whole)
		}
	case gjson.Valid(start):
		return r.document("", gjson.Parse(start))
	case strings.HasPrefix(start, "{"):
		return call.ErrCutOff
	}
	return nil
}

// vercelDataEnd matches the last line of a stream that would otherwise pass for plain text.
var vercelDataEnd = regexp.MustCompile(`\nd:\{"finishReason":.*\}\s*$`)

func saysNotDone(document string) bool {
	return strings.Contains(document, `"done"`) && gjson.Get(document, "done").Type == gjson.False
}

func isJSONString(text string) bool { return strings.HasPrefix(text, `"`) && gjson.Valid(text) }

func isJSON(text string) bool {
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && gjson.Valid(text)
}

// event takes in one event of a stream.
func (r *reply) event(name, data string) error {
	if r.sample == "" {
		r.sample = data
	}
	closing := isEndMark(data) || isEnd(name)
	marked := r.EndMarker != "" && (name == r.EndMarker || strings.Contains(data, r.EndMarker))
	var err error
	switch {
	case name == "error":
		return r.reported(data)
	case r.answer == "":
		err = r.plainEvent(name, data, closing || marked)
	case gjson.Valid(data):
		err = r.document(name, gjson.Parse(data))
	case strings.HasPrefix(data, "{"):
		return call.ErrCutOff
	}
	switch {
	case err != nil:
		return err
	case marked, isEndMark(data) && r.EndMarker == "":
		r.end()
	case closing:
		r.mayEnd()
	}
	return r.attempt.Keep(r.size())
}

// plainEvent takes in an event of a service that has no answer path. A JSON object among its texts may be a message
// to the client or a piece of the answer. One with no key says nothing to a client, so it is text.
func (r *reply) plainEvent(name, data string, last bool) error {
	event := labels{name: name}
	if strings.HasPrefix(data, "{") && gjson.Valid(data) {
		object := gjson.Parse(data)
		if firstKey := object.Get("@keys.0").Str; firstKey != "" {
			if err := r.document(name, object); err != nil {
				return err
			}
			event.kind = kindJSON
			if r.ended || r.hasDetails(object) || hasWord(firstKey+" "+r.labelsOf(name, object).String(), statusWords) {
				return nil
			}
		}
	}
	switch named := (labels{name: name}); {
	case last:
	case data == "":
		r.hasAnswer = r.hasAnswer || name == ""
	case named.saysAnswer(), named.saysReasoning(), r.answerEvents != nil:
		r.unquoted = r.unquoted || !isJSONString(data)
		r.addEvent(event, data)
	default:
		r.leaveOut(name)
	}
	return nil
}
