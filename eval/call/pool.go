// Package call makes HTTP calls to the endpoints that users name, such as models and applications. It keeps to each
// endpoint's limits, retries what is worth retrying, bounds the memory of replies, keeps secrets out of results and
// refuses addresses that must not be called. The request, and the meaning of a successful reply, are the caller's.
//
// Get an Endpoint from a Pool, and give Endpoint.Do a function that makes one Attempt.
//
// A call fails in one of four ways: with ErrStopped, with its context's error, with an eval.Halt when every row
// would fail alike, or else with an error that is the row's alone. The last two are written for users, and hold
// no secret.
package call

import (
	"cmp"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// Pool holds what the calls of one process share: connections, and each endpoint's limiter and health.
type Pool struct {
	http *http.Client

	mu       sync.Mutex
	limiters map[identity]*limiter
	// health starts afresh when an endpoint's URL or model name is edited. Its limiter stays.
	health map[identity]*health
}

// identity tells endpoints apart.
type identity struct {
	isModel          bool
	id               int64
	name, url, model string
}

func (who identity) subject() text.Message {
	switch {
	case who.isModel && who.name != "":
		return text.New("The model %q", who.name)
	case who.isModel:
		return text.New("The model")
	case who.name != "":
		return text.New("The application %q", who.name)
	}
	return text.New("The application")
}

// NewPool returns a pool whose connections pass the address guard. A process needs one.
func NewPool() *Pool {
	dialer := &net.Dialer{Timeout: downAfter, Control: guardDial}
	return NewPoolWith(&http.Transport{
		Proxy:               newProxyGuard().choose,
		DialContext:         dialer.DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: authorities.Load()},
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		MaxIdleConnsPerHost: eval.MaxConcurrency,
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: 10 * time.Second,
	})
}

// NewPoolWith returns a pool that sends its requests through transport, with no address guard. It is for tests.
func NewPoolWith(transport http.RoundTripper) *Pool {
	return &Pool{
		http:     &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		limiters: map[identity]*limiter{},
		health:   map[identity]*health{},
	}
}

// Model returns the endpoint of a model. Its key is sent in the header keyHeader, or with "" as a bearer token.
// access is called before every attempt, and its error is returned as it is.
func (p *Pool) Model(model eval.Model, keyHeader string, access eval.AccessFunc) *Endpoint {
	e := p.endpoint(identity{true, model.ID, cmp.Or(model.Name, model.Model), model.BaseURL, model.Model}, access)
	e.keyHeader, e.prices = keyHeader, pricesOf(model)
	return e
}

// Service returns the endpoint of an HTTP application.
func (p *Pool) Service(app eval.App, access eval.AccessFunc) *Endpoint {
	return p.endpoint(identity{id: app.ID, name: app.Name, url: app.URL}, access)
}

func (p *Pool) endpoint(who identity, access eval.AccessFunc) *Endpoint {
	shared := who
	if who.id != 0 {
		shared = identity{isModel: who.isModel, id: who.id}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.limiters[shared] == nil {
		p.limiters[shared] = &limiter{}
	}
	if p.health[who] == nil {
		p.health[who] = &health{}
	}
	return &Endpoint{
		health: p.health[who], limiter: p.limiters[shared], http: p.http, access: access,
		subject: who.subject(), isModel: who.isModel,
	}
}

// Client returns the pool's HTTP client, with its address guard and its rule for redirects. It is for requests that
// belong to no Endpoint, whose sender must itself keep secrets out of errors.
func (p *Pool) Client() *http.Client { return p.http }
