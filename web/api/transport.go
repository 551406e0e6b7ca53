package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"assay/eval"
	"assay/eval/text"
)

// ErrUnreachable marks a failure that may pass, as when the server is restarting.
var ErrUnreachable = text.Errorf("The server cannot be reached")

// Client calls a server's API. A refusal comes back as the eval.Problems or eval.Conflict that the server met.
type Client struct {
	base, token string
	http        http.Client
}

// NewClient returns a client for the server at an address such as https://assay.example.com.
func NewClient(address, token string) (*Client, error) {
	server, err := url.Parse(address)
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "" || server.User != nil {
		return nil, eval.Invalid("", "Give the server's address with no name or password, such as https://assay.example.com.")
	}
	// The address of any of the server's pages will do: Assay is always at the root of its host.
	client := &Client{base: server.Scheme + "://" + server.Host + Prefix, token: token}
	// No redirect is followed, so the token goes to that address alone.
	client.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return client, nil
}

// operation is one request, and what to do with the body of a successful reply.
type operation struct {
	method, path string
	contentType  string
	body         io.Reader
	read         func(io.Reader) error
}

func (c *Client) do(ctx context.Context, op operation) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, op.method, c.base+op.path, op.body)
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	if text.LanguageOf(ctx) != text.English {
		request.Header.Set(UnwordedHeader, "true")
	}
	if op.body != nil {
		request.Header.Set("Content-Type", op.contentType)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, unreachable(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return response.StatusCode, refusal(response)
	}
	return response.StatusCode, op.read(download{ctx, response.Body})
}

func unreachable(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return text.Errorf("%w: %w", ErrUnreachable, err)
}

// download tells a broken connection from the failures of whoever reads it.
type download struct {
	ctx  context.Context
	body io.Reader
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreachable(d.ctx, err)
	}
	return n, err
}

func refusal(response *http.Response) error {
	var failure Failure
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&failure) // a proxy's page leaves it empty
	switch status := response.StatusCode; {
	case status < http.StatusBadRequest:
		return text.Errorf("The server redirects to %q, where the token is not sent. If that is Assay, use that address.",
			response.Header.Get("Location"))
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		return text.Errorf("%w: its proxy answers %d", ErrUnreachable, status)
	case failure.Problems != nil:
		problems := make(eval.Problems, len(failure.Problems))
		for i, problem := range failure.Problems {
			problems[i] = eval.Problem{Field: problem.Field, Message: problem.Message.Message}
		}
		return problems
	case failure.Error.IsZero():
		return text.Errorf("The reply has the status %d, and is not from Assay. Check the address and the proxy.", status)
	case status == http.StatusConflict:
		return eval.Conflict(failure.Error.Message)
	case status == http.StatusUnauthorized:
		return text.Errorf("The server does not accept the token. Create one under API tokens in its account menu.")
	}
	return failure.Error.Err()
}

func decodeInto(value any) func(io.Reader) error {
	return func(body io.Reader) error {
		err := json.NewDecoder(body).Decode(value)
		if err != nil && !errors.Is(err, ErrUnreachable) && !errors.Is(err, context.Canceled) {
			return text.Errorf("The reply is not from Assay (%w). Check the address and the proxy.", err)
		}
		return err
	}
}
