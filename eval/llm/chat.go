package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
)

// completion is a reply as the server gave it, streamed or whole.
type completion struct {
	text, reasoning, finishReason, fingerprint string
	input, cached, output                      int64
	latency, firstToken                        time.Duration
	toolCalls                                  []eval.ToolCall
}

// chat makes one attempt at a request.
func (c *Client) chat(a *call.Attempt, request Request, adjusted *adjustments) (completion, error) {
	user := request.wholeUser()
	a.Trace(call.Exchange{System: request.System, User: user})
	p := *c.profile.current()
	adjusted.dropStaleGuesses(&p)
	adjusted.apply(&p)
	format := p.formatFor(request, c.params, adjusted)
	sent, ignored := p.shape(request, c.params, format)
	done, err := c.complete(a, sent)
	a.Bill(done.input, done.cached, done.output)
	if err != nil {
		if f := call.FailureIn(err); f != nil {
			adjusted.adjustTo(f, &p, format, sent)
		}
		return done, err
	}
	c.profile.confirm(adjusted, format, sent)
	for _, setting := range ignored {
		c.ignored.Store(setting, true)
	}
	a.Trace(call.Exchange{System: request.System, User: user, Reply: eval.WithCalls(done.text, done.toolCalls)})
	answer, reasoning := SplitReasoning(done.text)
	done.text, done.reasoning = answer, a.Hide(joinReasoning(done.reasoning, reasoning))
	unusable := a.CheckText(append(CallTexts(done.toolCalls), answer)...)
	if reachedTokenLimit(done.finishReason) {
		return done, unusable // Reply.Cut tells the caller, who knows what to advise.
	}
	return done, cmp.Or(CheckFinish(done.finishReason), unusable)
}

func (c *Client) complete(a *call.Attempt, request Request) (completion, error) {
	body, extra := c.chatBody(request)
	api, t := c.open(a, extra)
	// Replies are read from the transport. The library loses errors that come in mid-stream, and refuses a whole
	// reply for the type of a field that is of no interest, such as a time with a fraction.
	t.keepReply = true
	var err error
	if request.Stream {
		_, err = api.CreateChatCompletionStream(a.Context(), body)
	} else {
		_, err = api.CreateChatCompletion(a.Context(), body)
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
		a.WroteUnseen(len(t.document), tokenLimit(request.Params))
	}
	return done, err
}

// chatBody returns a request in the library's form, and the parameters that the transport must add to it.
func (c *Client) chatBody(request Request) (body openai.ChatCompletionRequest, extra []parameter) {
	body.Model = c.model
	if request.System != "" {
		body.Messages = append(body.Messages, openai.ChatCompletionMessage{
			Role: openai.ChatMessageRoleSystem, Content: request.System,
		})
	}
	body.Messages = append(body.Messages, WireMessages(request.History)...)
	// The library leaves out an empty content, which servers reject.
	body.Messages = append(body.Messages, openai.ChatCompletionMessage{
		Role: openai.ChatMessageRoleUser, Content: cmp.Or(request.User, " "),
	})

	if request.Tools != "" {
		extra = append(extra, parameter{"tools", json.RawMessage(request.Tools)})
	}
	for name, value := range request.Params {
		switch value := value.(type) {
		case openai.ChatCompletionResponseFormat:
			body.ResponseFormat = &value
		case openai.StreamOptions:
			body.StreamOptions = &value
		default:
			extra = append(extra, parameter{name, value})
		}
	}
	return body, extra
}

// readWhole reads a reply that was not streamed, which has the shape of one chunk.
func (t *transport) readWhole() (completion, error) {
	document := string(t.document)
	if !gjson.Valid(document) {
		return completion{}, call.ErrCutOff
	}
	if !gjson.Get(document, "choices.0").IsObject() {
		return completion{}, t.notAModel()
	}
	s := stream{attempt: t.attempt, textKey: "message"}
	err := s.readChunk(document)
	s.gather()
	s.latency, s.firstToken = t.attempt.Elapsed(), 0
	return s.completion, err
}

// tokenLimit returns the most tokens that a request allows its reply.
func tokenLimit(params eval.Params) int64 {
	tokens := int64(math.MaxInt64)
	for _, key := range []string{keyMaxTokens, keyMaxCompletion} {
		if limit, err := strconv.ParseFloat(fmt.Sprint(params[key]), 64); err == nil && limit > 0 {
			tokens = min(tokens, int64(limit))
		}
	}
	return tokens
}

// count records the tokens. Gemini bills reasoning as output, but shows it only in the total.
func (c *completion) count(usage gjson.Result) {
	c.input = usage.Get("prompt_tokens").Int()
	c.output = max(usage.Get("completion_tokens").Int(), usage.Get("total_tokens").Int()-c.input)
	// These are OpenAI's name, DeepSeek's and Moonshot's.
	c.cached = cmp.Or(usage.Get("prompt_tokens_details.cached_tokens").Int(), usage.Get("prompt_cache_hit_tokens").Int(),
		usage.Get("cached_tokens").Int())
}
