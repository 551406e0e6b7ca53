package app

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm"
)

// readLines reads a reply that is not server-sent events: one document, plain text, or a JSON event on each line.
func (r *reply) readLines(body *llm.Body) error {
	var whole strings.Builder
	lines := 0
	err := body.ReadLines(func(line string) error {
		if !blank(line) {
			lines++
			if lines == 2 && r.answer != "" && isJSON(strings.TrimSpace(whole.String())) {
				r.streamed = true
				if err := r.event("", strings.TrimSpace(whole.String())); err != nil {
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
	if err != nil || r.streamed {
		// The first line is known to be an event only once the second has come, so its time is not known.
		r.output.FirstToken = 0
		return err
	}
	return r.readWhole(whole.String())
}

func (r *reply) readWhole(text string) error {
	r.sample = text
	start := strings.TrimSpace(text)
	switch {
	case r.answer == "" && !isJSON(start):
		firstLine, _, _ := strings.Cut(start, "\n")
		jsonLines := isJSON(firstLine) && isJSON(start[strings.LastIndexByte(start, '\n')+1:])
		if !jsonLines && !strings.HasPrefix(http.DetectContentType([]byte(text)), "text/html") {
			r.add(text)
		}
	case gjson.Valid(start):
		return r.document("", gjson.Parse(start))
	case strings.HasPrefix(start, "{"):
		return llm.ErrCutOff
	}
	return nil
}

func isJSON(text string) bool {
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && gjson.Valid(text)
}

// event takes in one event of a stream.
func (r *reply) event(name, data string) error {
	if r.sample == "" {
		r.sample = data
	}
	closing := data == "[DONE]" || isEnd(name)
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
		return llm.ErrCutOff
	}
	switch {
	case err != nil:
		return err
	case marked, data == "[DONE]" && r.EndMarker == "":
		r.end()
	case closing:
		r.mayEnd()
	}
	return r.attempt.Keep(r.size())
}

// plainEvent takes in an event of a service that has no answer path. A JSON object among its texts may be a message
// to the client or a piece of the answer. One with no key says nothing to a client, so it is text.
func (r *reply) plainEvent(name, data string, last bool) error {
	kind := ""
	if strings.HasPrefix(data, "{") && gjson.Valid(data) {
		object := gjson.Parse(data)
		if firstKey := object.Get("@keys.0").Str; firstKey != "" {
			if err := r.document(name, object); err != nil {
				return err
			}
			kind = kindJSON
			if r.ended || r.hasDetails(object) || hasWord(firstKey+" "+r.kindOfEvent(object), statusWords...) {
				return nil
			}
		}
	}
	switch {
	case last:
	case name == "" || name == kindMessage:
		r.addEvent("", kind, data)
	case r.answerEvents != nil:
		r.addEvent(name, "", data)
	default:
		r.leaveOut(name)
	}
	return nil
}
