package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"assay/eval/call"
	"assay/eval/text"
)

// transport is go-openai's way to the server for one attempt. It adds a chat's parameters to the body, because the
// library leaves out a temperature of 0, refuses some by the model's name, and has no place for keys it does not know.
type transport struct {
	attempt *call.Attempt
	query   string
	extra   []parameter
	// sent says that the library got as far as calling Do.
	sent bool
	// events is set if the reply is a stream, and document if it is not.
	events   *call.Body
	document []byte
	// keepReply makes Do end with errReplyKept, so that the library does not decode a reply that is read from here.
	keepReply bool
}

// parameter is a top-level key of a request's body, with its value.
type parameter struct {
	name  string
	value any
}

var errReplyKept = errors.New("the transport has the reply")

func (c *Client) open(a *call.Attempt, extra []parameter) (*openai.Client, *transport) {
	t := &transport{attempt: a, query: c.address.query, extra: extra}
	return openai.NewClientWithConfig(openai.ClientConfig{BaseURL: c.address.base, HTTPClient: t}), t
}

// Do implements openai.HTTPDoer.
func (t *transport) Do(request *http.Request) (*http.Response, error) {
	t.sent, request.URL.RawQuery = true, t.query
	if err := t.addParams(request); err != nil {
		return nil, call.Fatal(call.NewCause("%s has parameters that cannot be sent"), err.Error(), text.New("Correct them."))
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
	if len(t.extra) == 0 {
		return nil
	}
	body := make([]byte, request.ContentLength)
	_, err := io.ReadFull(request.Body, body)
	if err != nil {
		return err
	}
	// In order, so that the same request is always the same bytes.
	slices.SortFunc(t.extra, func(a, b parameter) int { return strings.Compare(a.name, b.name) })
	for _, p := range t.extra {
		value, err := json.Marshal(p.value)
		if err != nil {
			return err
		}
		// The colon and the escapes make sjson take the name as one key, and never as a path.
		if body, err = sjson.SetRawBytes(body, ":"+gjson.Escape(p.name), value); err != nil {
			return err
		}
	}
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.ContentLength = int64(len(body))
	request.Body, err = request.GetBody()
	return err
}

// checkDocument finds the failures that come with HTTP 200, which the library would read as an empty reply.
func (t *transport) checkDocument() error {
	switch text := bytes.TrimSpace(t.document); {
	case len(text) == 0:
		return call.ErrCutOff
	case text[0] != '{' && text[0] != '[':
		t.attempt.NotBilled()
		return t.notAModel()
	case text[0] == '[', bytes.Contains(text, []byte(`"error"`)) &&
		(call.IsError(gjson.GetBytes(text, "error")) || gjson.GetBytes(text, "object").Str == "error"):
		return t.attempt.Reported(0, string(text), false)
	}
	return nil
}

// explain names an error of the library's own.
func (t *transport) explain(err error) error {
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return t.notAModel()
	}
	if !t.sent && t.attempt.Context().Err() == nil {
		return call.Fatal(call.NewCause("%s cannot be called"), err.Error(),
			text.New("Check its base URL and model name."))
	}
	return err
}

// notAModel returns the error for a reply of another shape. That most likely means a wrong URL, unless the server has
// answered properly before.
func (t *transport) notAModel() error {
	cause := call.NewCause("%s did not answer like an OpenAI-compatible server")
	if t.attempt.AnsweredBefore() {
		return call.Retryable(cause, string(t.document))
	}
	return call.Misconfigured(cause, string(t.document), text.New("Check the base URL, which usually ends in /v1."))
}
