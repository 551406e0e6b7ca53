// Package llm is the client for OpenAI-compatible models: chat, streams and embeddings. It finds out how each server
// differs from OpenAI's, and changes its requests to suit. Limits, retries and the kinds of error are package call's.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"assay/eval"
	"assay/eval/call"
)

// Pool holds what the clients of one process share.
type Pool struct {
	// Endpoints makes the calls.
	Endpoints *call.Pool
	// profiles has a *sharedProfile for each modelKey.
	profiles sync.Map
}

// modelKey tells models apart. After an edit to a model's URL or name, nothing is known of its server.
type modelKey struct {
	id               int64
	name, url, model string
}

// NewPool returns a pool. A process needs one.
func NewPool() *Pool { return &Pool{Endpoints: call.NewPool()} }

// Client returns a client for a model. It is cheap. access is called before every attempt, and its error is
// returned as it is.
func (p *Pool) Client(model eval.Model, access eval.AccessFunc) *Client {
	address, keyHeader := locate(model.BaseURL), ""
	if address.azure {
		keyHeader = "Api-Key"
	}
	key := modelKey{model.ID, cmp.Or(model.Name, model.Model), model.BaseURL, model.Model}
	profile, _ := p.profiles.LoadOrStore(key, &sharedProfile{})
	return &Client{
		endpoint: p.Endpoints.Model(model, keyHeader, access), profile: profile.(*sharedProfile),
		address: address, model: model.Model, params: withOneTokenLimit(model.Parameters()),
	}
}

// Client calls one model. It is safe for concurrent use.
type Client struct {
	endpoint *call.Endpoint
	profile  *sharedProfile
	address  address
	model    string
	params   eval.Params
	// ignored has a key for each setting that an answered call went without.
	ignored sync.Map
	cuts    cutCheck
}

// Request is one chat turn.
type Request struct {
	System, User string
	// History goes between the two.
	History []eval.Message
	// Tools is the JSON of the tools that the model may call, or "". Unlike a parameter, it is never left out
	// to suit a server.
	Tools string
	// Params are laid over the model's. A nil value takes a parameter away.
	Params eval.Params
	// Stream asks for the reply in pieces, so that the time to its first token is known.
	Stream bool
	Schema *Schema
	// SeedOffset is added to a fixed seed among the parameters, so that a request can be repeated for another reply.
	SeedOffset int
}

// Schema asks for a reply in JSON: by json_schema where the server has it, else by json_object, else not at all.
// The prompt must therefore describe the format too, and the reply must be checked.
type Schema struct {
	Name string
	JSON json.RawMessage
	// Form, if not empty, shows the shape in words. It ends the system prompt wherever the schema is not sent.
	Form string
}

// Reply is a model's answer.
type Reply struct {
	// Text is the answer without the Reasoning. Either may be empty.
	Text, Reasoning string
	ToolCalls       []eval.ToolCall
	// Cut says that the token limit ended the text.
	Cut bool
	// Latency and FirstToken are those of the attempt that succeeded. FirstToken is 0 unless the reply was streamed.
	Latency, FirstToken time.Duration
	// Usage covers every attempt. It is set even when the call fails.
	Usage eval.Usage
}

func (r Request) size() int { return len(r.System) + len(r.wholeUser()) + len(r.Tools) }

// Chat asks the model for a reply.
func (c *Client) Chat(ctx context.Context, request Request) (Reply, error) {
	if request.SeedOffset != 0 {
		request.Params = request.Params.With(ShiftedSeeds(c.params.With(request.Params), request.SeedOffset))
	}
	var done completion
	var own adjustments
	usage, err := c.endpoint.Do(ctx, call.Call{
		Size: request.size(),
		Try: func(a *call.Attempt) (err error) {
			done, err = c.chat(a, request, &own)
			return err
		},
		Probe: c.probe(request),
	})
	if err == nil && done.fingerprint == ollamaFingerprint {
		var more eval.Usage
		more, err = c.checkWholePrompt(ctx, request, done.input)
		usage.Add(more)
	}
	if err != nil {
		return Reply{Usage: usage}, err
	}
	return Reply{
		Text: done.text, Reasoning: done.reasoning, Cut: reachedTokenLimit(done.finishReason),
		Latency: done.latency, FirstToken: done.firstToken, Usage: usage, ToolCalls: done.toolCalls,
	}, nil
}

// probe returns a Call's Probe: the request with a short text in place of the row's.
func (c *Client) probe(request Request) func(*call.Attempt) error {
	request.System, request.Tools, request.User = "", "", "Reply with a very short JSON object."
	request.History = nil
	var own adjustments
	return func(a *call.Attempt) error {
		_, err := c.chat(a, request, &own)
		return err
	}
}

// Ignored lists the settings, such as "temperature=0", that this client's calls went without because the server
// refuses them.
func (c *Client) Ignored() []string {
	var settings []string
	for setting := range c.ignored.Range {
		settings = append(settings, setting.(string))
	}
	slices.Sort(settings)
	return settings
}

// Outages returns a number that grows whenever the model's server is found to be down.
func (c *Client) Outages() int64 { return c.endpoint.Outages() }
