package llm

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// lingerAfterDone is how long the end of a finished stream is awaited, so that its connection can be used again.
const lingerAfterDone = 250 * time.Millisecond

// stream gathers a completion from its chunks.
type stream struct {
	completion
	attempt *Attempt
	// textKey is where a choice holds its text.
	textKey          string
	pieces, thoughts strings.Builder
	ended            bool
}

func (c *Client) readStream(a *Attempt, body *Body) (completion, error) {
	s := stream{attempt: a, textKey: "delta"}
	err := body.ReadEvents(s.read)
	s.text, s.reasoning = s.pieces.String(), s.thoughts.String()
	if !s.ended {
		s.latency = a.Elapsed()
	}
	switch {
	case IsFailure(err), errors.Is(err, errTooLong):
		return s.completion, err
	case s.finishReason != "":
		// Whatever went wrong after the finish reason, the text is whole.
		c.endpoint.quirks.streamFinished.Store(true)
		return s.completion, nil
	case s.ended:
		c.endpoint.quirks.streamEndedUnfinished()
	case err != nil:
		return s.completion, err
	}
	return s.completion, ErrCutOff
}

func (s *stream) read(name, data string) error {
	if name == "error" {
		return s.attempt.Reported(0, data, s.firstToken > 0)
	}
	if strings.HasPrefix(data, "[DONE]") {
		s.ended, s.latency = true, s.attempt.Elapsed()
		s.attempt.Linger(lingerAfterDone)
		return nil
	}
	if !strings.HasPrefix(strings.TrimSpace(data), "{") {
		return nil
	}
	if !gjson.Valid(data) {
		return ErrCutOff
	}
	return s.readChunk(data)
}

func (s *stream) readChunk(data string) error {
	failed := false
	gjson.Parse(data).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "choices":
			value.ForEach(func(_, choice gjson.Result) bool {
				choice.ForEach(s.readChoice)
				return false
			})
		case "usage":
			if value.IsObject() {
				s.count(value)
			}
		case "system_fingerprint":
			s.fingerprint = value.Str
		case "error":
			failed = failed || isError(value)
		case "object":
			failed = failed || value.Str == "error"
		}
		return true
	})
	if failed {
		return s.attempt.Reported(0, data, s.firstToken > 0)
	}
	return s.attempt.Keep(s.pieces.Len() + s.thoughts.Len())
}

func (s *stream) readChoice(key, value gjson.Result) bool {
	switch {
	case key.Str == s.textKey:
		s.readDelta(value)
	case key.Str == "finish_reason" && value.Str != "" && value.Str != "null":
		// A proxy may add a "stop" of its own after the server's reason.
		if s.finishReason == "" || Finished(s.finishReason) {
			s.finishReason = value.Str
		}
	}
	return true
}

func (s *stream) readDelta(delta gjson.Result) {
	var thought string
	before := s.pieces.Len() + s.thoughts.Len()
	for key, value := range delta.ForEach {
		switch key.Str {
		case "content", "refusal":
			s.pieces.WriteString(value.Str)
			if value.IsArray() {
				s.readParts(value)
			}
		case "reasoning", "reasoning_content":
			// vLLM sends the same text under both names.
			thought = cmp.Or(thought, value.Str)
		}
	}
	s.thoughts.WriteString(thought)
	if s.pieces.Len()+s.thoughts.Len() == before {
		return
	}
	s.attempt.written++ // a chunk with text holds at least one token
	if s.firstToken == 0 {
		s.firstToken = max(s.attempt.Elapsed(), 1)
	}
}

// readParts reads content that is a list of parts, as Mistral's is.
func (s *stream) readParts(parts gjson.Result) {
	for _, part := range parts.ForEach {
		switch part.Get("type").Str {
		case "text":
			s.pieces.WriteString(part.Get("text").Str)
		case "thinking":
			for _, thought := range part.Get("thinking").Array() {
				s.thoughts.WriteString(cmp.Or(thought.Str, thought.Get("text").Str))
			}
		}
	}
}
