package llm

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval/call"
)

// lingerAfterDone is how long the end of a finished stream is awaited, so that its connection can be used again.
const lingerAfterDone = 250 * time.Millisecond

// stream gathers a completion from its chunks.
type stream struct {
	completion
	attempt *call.Attempt
	// textKey is where a choice holds its text.
	textKey                   string
	textSoFar, reasoningSoFar strings.Builder
	callsSoFar                CallPieces
	// chunks counts those with text, each of which holds at least one token.
	chunks int64
	// ended says that [DONE] has come.
	ended bool
}

func (c *Client) readStream(a *call.Attempt, body *call.Body) (completion, error) {
	s := stream{attempt: a, textKey: "delta"}
	err := body.ReadEvents(s.read)
	s.gather()
	if !s.ended {
		s.latency = a.Elapsed()
	}
	switch {
	case call.FailureIn(err) != nil, errors.Is(err, call.ErrTooLarge):
		return s.completion, err
	case s.finishReason != "":
		// Whatever went wrong after the finish reason, the text is whole.
		c.profile.streamFinished.Store(true)
		return s.completion, nil
	case s.ended:
		c.profile.streamEndedUnfinished()
	case err != nil:
		return s.completion, err
	}
	return s.completion, call.ErrCutOff
}

// gather fills the completion with all that has come.
func (s *stream) gather() {
	s.text, s.reasoning, s.toolCalls = s.textSoFar.String(), s.reasoningSoFar.String(), s.callsSoFar.Calls()
}

func (s *stream) size() int { return s.textSoFar.Len() + s.reasoningSoFar.Len() + s.callsSoFar.Size() }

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
		return call.ErrCutOff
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
			failed = failed || call.IsError(value)
		case "object":
			failed = failed || value.Str == "error"
		}
		return true
	})
	if failed {
		return s.attempt.Reported(0, data, s.firstToken > 0)
	}
	return s.attempt.Keep(s.size())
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
	before := s.size()
	for key, value := range delta.ForEach {
		switch key.Str {
		case "content", "refusal":
			s.textSoFar.WriteString(value.Str)
			if value.IsArray() {
				s.readParts(value)
			}
		case "reasoning", "reasoning_content":
			// vLLM sends the same text under both names.
			thought = cmp.Or(thought, value.Str)
		case "tool_calls":
			s.readCalls(value)
		case "function_call":
			// Some proxies repeat the first of the tool calls under this older name.
			if !delta.Get("tool_calls.0").Exists() {
				s.readCalls(value)
			}
		}
	}
	s.reasoningSoFar.WriteString(thought)
	if s.size() == before {
		return
	}
	s.chunks++
	s.attempt.Wrote(s.chunks)
	if s.firstToken == 0 {
		s.firstToken = max(s.attempt.Elapsed(), 1)
	}
}

// readParts reads content that is a list of parts, as Mistral's is.
func (s *stream) readParts(parts gjson.Result) {
	for _, part := range parts.ForEach {
		switch part.Get("type").Str {
		case "text":
			s.textSoFar.WriteString(part.Get("text").Str)
		case "thinking":
			for _, thought := range part.Get("thinking").Array() {
				s.reasoningSoFar.WriteString(cmp.Or(thought.Str, thought.Get("text").Str))
			}
		}
	}
}
