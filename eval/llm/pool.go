// Package llm is the one client for models. It holds their limits, retries what is worth retrying, and learns how
// each server differs from OpenAI's. HTTP applications make their calls through it too, by way of Endpoint.
//
// A call fails in one of four ways: with ErrStopped, with its context's error, with an eval.Halt when every row
// would fail alike, or else with an error that is the row's alone. The last two are written for users, and hold
// no secret.
package llm

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"assay/eval"
)

// Pool holds what the calls of one process share: connections, and each endpoint's gate and known habits.
type Pool struct {
	http *http.Client

	mu      sync.Mutex
	gates   map[identity]*gate
	servers map[identity]*server
}

// identity tells endpoints apart.
type identity struct {
	noun             string
	id               int64
	name, url, model string
}

// server is what has been learnt about one URL and model name. An edit to either starts afresh.
type server struct {
	health health
	quirks learnt
}

// NewPool returns a pool. A process needs one.
func NewPool() *Pool {
	dialer := &net.Dialer{Timeout: downAfter, Control: guardDial}
	transport := &http.Transport{
		Proxy:               newProxyGuard().choose,
		DialContext:         dialer.DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: authorities.Load()},
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		MaxIdleConnsPerHost: eval.MaxConcurrency,
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: 10 * time.Second,
	}
	return &Pool{
		http:    &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		gates:   map[identity]*gate{},
		servers: map[identity]*server{},
	}
}

// Client returns a client for a model. It is cheap. access is called before every attempt, and its error is
// returned as it is.
func (p *Pool) Client(model eval.Model, access eval.AccessFunc) *Client {
	address := locate(model.BaseURL)
	endpoint := p.endpoint(identity{nounModel, model.ID, cmp.Or(model.Name, model.Model), model.BaseURL, model.Model}, access)
	endpoint.azure, endpoint.prices = address.azure, pricesOf(model)
	return &Client{endpoint: endpoint, address: address, model: model.Model, params: withOneTokenLimit(model.Parameters())}
}

// Service returns the endpoint of an HTTP application.
func (p *Pool) Service(app eval.App, access eval.AccessFunc) *Endpoint {
	return p.endpoint(identity{noun: nounApplication, id: app.ID, name: app.Name, url: app.URL}, access)
}

const (
	nounModel       = "model"
	nounApplication = "application"
)

func (p *Pool) endpoint(who identity, access eval.AccessFunc) *Endpoint {
	shared := who
	if who.id != 0 {
		shared = identity{noun: who.noun, id: who.id}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.gates[shared] == nil {
		p.gates[shared] = &gate{}
	}
	if p.servers[who] == nil {
		p.servers[who] = &server{}
	}
	subject := "The " + who.noun
	if who.name != "" {
		subject += fmt.Sprintf(" %q", who.name)
	}
	return &Endpoint{
		server: p.servers[who], gate: p.gates[shared], http: p.http, access: access,
		subject: subject, isModel: who.noun == nounModel,
	}
}
