package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"assay/eval"
)

// transport is go-openai's way to the server for one attempt. It adds the parameters to the body, because the
// library leaves out a temperature of 0 and has no place for the keys that it does not know.
type transport struct {
	attempt *Attempt
	query   string
	params  eval.Params
	// events is set if the reply is a stream, and document if it is not.
	events   *Body
	document []byte
	// keepReply makes Do end with errReplyKept, so that the library does not decode a reply that is read from here.
	keepReply bool
}

var errReplyKept = errors.New("the transport has the reply")

func (c *Client) open(a *Attempt, params eval.Params) (*openai.Client, *transport) {
	t := &transport{attempt: a, query: c.address.query, params: params}
	return openai.NewClientWithConfig(openai.ClientConfig{BaseURL: c.address.base, HTTPClient: t}), t
}

// Do implements openai.HTTPDoer.
func (t *transport) Do(request *http.Request) (*http.Response, error) {
	request.URL.RawQuery = t.query
	if err := t.addParams(request); err != nil {
		return nil, &failure{kind: fatal, cause: "has parameters that cannot be sent", said: err.Error(),
			fix: "Correct them."}
	}
	body, err := t.attempt.Send(request)
	if err != nil {
		return nil, err
	}
	if body.IsEvents() {
		t.events = body
	} else if t.document, err = body.ReadAll(); err != nil {
		return nil, err
	} else if err := t.checkDocument(); err != nil {
		return nil, err
	}
	if t.keepReply {
		return nil, errReplyKept
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(t.document))}, nil
}

func (t *transport) addParams(request *http.Request) error {
	if len(t.params) == 0 {
		return nil
	}
	params, err := json.Marshal(t.params)
	if err != nil {
		return err
	}
	body := make([]byte, request.ContentLength, int(request.ContentLength)+len(params))
	if _, err := io.ReadFull(request.Body, body); err != nil {
		return err
	}
	body[len(body)-1] = ','
	body = append(body, params[1:]...)
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.ContentLength = int64(len(body))
	request.Body, err = request.GetBody()
	return err
}

// checkDocument finds the failures that come with HTTP 200, which the library would read as an empty reply.
func (t *transport) checkDocument() error {
	switch text := bytes.TrimSpace(t.document); {
	case len(text) == 0:
		return ErrCutOff
	case text[0] != '{' && text[0] != '[':
		t.attempt.billed = false
		return t.notAModel()
	case text[0] == '[', bytes.Contains(text, []byte(`"error"`)) &&
		(isError(gjson.GetBytes(text, "error")) || gjson.GetBytes(text, "object").Str == "error"):
		return t.attempt.Reported(0, string(text), false)
	}
	return nil
}

// explain names an error of the library's own.
func (t *transport) explain(err error) error {
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return t.notAModel()
	}
	if _, ours := errors.AsType[*failure](err); !ours && t.attempt.body.Closer == nil && t.attempt.ctx.Err() == nil {
		return &failure{kind: fatal, cause: "cannot be called", said: err.Error(), fix: "Check its base URL and model name."}
	}
	return err
}

// notAModel is most likely a wrong URL, unless the server has answered properly before.
func (t *transport) notAModel() error {
	f := &failure{
		suspectAfter: 1, cause: "did not answer like an OpenAI-compatible server", said: string(t.document),
		fix: "Check the base URL, which usually ends in /v1.",
	}
	if t.attempt.run.health.successes() > 0 {
		f.kind, f.suspectAfter, f.fix = passing, fewCalls, fixTryLater
	}
	return f
}
