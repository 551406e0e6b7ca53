package llm

import (
	"cmp"
	"errors"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// completion is a reply as the server gave it, streamed or whole.
type completion struct {
	text, reasoning, finishReason, fingerprint string
	input, cached, output                      int64
	latency, firstToken                        time.Duration
}

// chat makes one attempt at a request.
func (c *Client) chat(a *Attempt, request Request, j *adjustments) (completion, error) {
	a.Trace(Exchange{System: request.System, User: request.User})
	q := *c.endpoint.quirks.current()
	j.rebase(&q)
	j.apply(&q)
	format := q.formatFor(request, c.params, j)
	sent, ignored := q.shape(request, c.params, format)
	done, err := c.complete(a, sent)
	a.Bill(done.input, done.output)
	a.cached = done.cached
	if err != nil {
		if f, ok := errors.AsType[*failure](err); ok {
			j.meet(f, &q, format, sent)
		}
		return done, err
	}
	c.endpoint.quirks.confirm(j, format, sent)
	for _, setting := range ignored {
		c.ignored.Store(setting, true)
	}
	a.Trace(Exchange{System: request.System, User: request.User, Reply: done.text})
	answer, reasoning := SplitReasoning(done.text)
	done.text, done.reasoning = answer, a.Hide(joinReasoning(done.reasoning, reasoning))
	if reachedTokenLimit(done.finishReason) {
		return done, a.CheckText(answer) // Reply.Cut tells the caller, who knows what to advise.
	}
	return done, cmp.Or(CheckFinish(done.finishReason), a.CheckText(answer))
}

func (c *Client) complete(a *Attempt, request Request) (completion, error) {
	call := openai.ChatCompletionRequest{Model: c.model}
	if request.System != "" {
		call.Messages = append(call.Messages, openai.ChatCompletionMessage{Role: "system", Content: request.System})
	}
	// The library leaves out an empty content, which servers reject.
	call.Messages = append(call.Messages, openai.ChatCompletionMessage{Role: "user", Content: cmp.Or(request.User, " ")})

	api, t := c.open(a, request.Params)
	// Replies are read from the transport. The library loses errors that come in mid-stream, and refuses a whole
	// reply for the type of a field that is of no interest, such as a time with a fraction.
	t.keepReply = true
	var err error
	if request.Stream {
		_, err = api.CreateChatCompletionStream(a.ctx, call)
	} else {
		_, err = api.CreateChatCompletion(a.ctx, call)
	}
	if t.events != nil {
		return c.readStream(a, t.events)
	}
	var done completion
	if errors.Is(err, errReplyKept) {
		done, err = t.readWhole()
	} else {
		err = t.explain(err)
	}
	if err != nil {
		a.written = max(a.written, a.unseenTokens(len(t.document), request.Params))
	}
	return done, err
}

// readWhole reads a reply that was not streamed, which has the shape of one chunk.
func (t *transport) readWhole() (completion, error) {
	document := string(t.document)
	if !gjson.Valid(document) {
		return completion{}, ErrCutOff
	}
	if !gjson.Get(document, "choices.0").IsObject() {
		return completion{}, t.notAModel()
	}
	s := stream{attempt: t.attempt, textKey: "message"}
	err := s.readChunk(document)
	s.text, s.reasoning = s.pieces.String(), s.thoughts.String()
	s.latency, s.firstToken = t.attempt.Elapsed(), 0
	return s.completion, err
}

// count records the tokens. Gemini bills reasoning as output, but shows it only in the total.
func (c *completion) count(usage gjson.Result) {
	c.input = usage.Get("prompt_tokens").Int()
	c.output = max(usage.Get("completion_tokens").Int(), usage.Get("total_tokens").Int()-c.input)
	// These are OpenAI's name, DeepSeek's and Moonshot's.
	c.cached = firstOf(usage, "prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens").Int()
}
