package llm

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// completion is a reply as the server gave it, streamed or whole.
type completion struct {
	text, reasoning, finishReason, fingerprint string
	input, output                              int64
	latency, firstToken                        time.Duration
}

// chat makes one attempt at a request.
func (c *Client) chat(a *Attempt, request Request, plainer *guess) (Reply, error) {
	a.Trace(Exchange{System: request.System, User: request.User})
	q := *c.endpoint.quirks.current()
	plainer.apply(&q)
	sent := q.shape(request, c.params)
	done, err := c.complete(a, sent)
	a.Bill(done.input, done.output)
	if err != nil {
		if f, ok := errors.AsType[*failure](err); ok {
			c.endpoint.quirks.learn(f, sent)
			plainer.next(f, &q, sent)
		}
		return Reply{}, err
	}
	c.endpoint.quirks.confirm(*plainer, sent)
	a.Trace(Exchange{System: request.System, User: request.User, Reply: done.text})
	text, reasoning := SplitReasoning(done.text)
	reply := Reply{
		Text: text, Reasoning: a.Hide(joinReasoning(done.reasoning, reasoning)), Cut: reachedTokenLimit(done.finishReason),
		Latency: done.latency, FirstToken: done.firstToken,
	}
	return reply, cmp.Or(done.check(request), a.CheckText(text))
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
	var err error
	if request.Stream {
		_, err = api.CreateChatCompletionStream(a.ctx, call)
	} else {
		_, err = api.CreateChatCompletion(a.ctx, call)
	}
	switch {
	case t.events != nil:
		return c.readStream(a, t.events)
	case err != nil && !t.whole:
		return completion{}, t.explain(err)
	}
	return t.readWhole()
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
func (c *completion) count(input, output, total int64) {
	c.input, c.output = input, max(output, total-input)
}

// check finds the replies that are well formed but are no answer.
func (c *completion) check(request Request) error {
	switch {
	case c.fingerprint == "fp_ollama" && c.promptWasCut(request):
		return &failure{
			cause: fmt.Sprintf("read only %d tokens of a longer prompt", c.input),
			fix:   "Raise Ollama's context length (OLLAMA_CONTEXT_LENGTH), or shorten the prompt.",
		}
	case reachedTokenLimit(c.finishReason):
		return nil // Reply.Cut says so.
	}
	return CheckFinish(c.finishReason)
}

// promptWasCut notices that Ollama dropped part of a prompt, which it does without a word: it counted fewer tokens
// than there are words, or just as many as a context holds for a text that is likely to have more.
func (c *completion) promptWasCut(request Request) bool {
	const smallestContext = 2048
	if c.input < smallestContext-1 {
		return false
	}
	prompt := request.System + " " + request.User
	full := bits.OnesCount64(uint64(c.input)) == 1 || bits.OnesCount64(uint64(c.input+1)) == 1
	return int64(len(strings.Fields(prompt))) > c.input || full && int64(len(prompt)/4) > c.input
}
