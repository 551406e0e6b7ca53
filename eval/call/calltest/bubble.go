// Package calltest runs a model's client against the fake provider on a fake clock, for tests of limits and retries.
package calltest

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

// Key is the key that a Bubble's client sends.
const Key = "sk-test-4f9a7c21e0b3"

// Bubble is a pool and the fake provider, joined by pipes so that real HTTP runs on synctest's clock.
type Bubble struct {
	*testing.T
	Pool      *llm.Pool
	Transport *http.Transport
	Model     eval.Model
	Access    atomic.Pointer[eval.Access]
	// Respond is the provider, and Calls counts the requests that it got.
	Respond func(llmtest.Call) llmtest.Response
	Calls   atomic.Int64
	// Down makes new connections fail.
	Down atomic.Bool
}

// Run runs a test in a Bubble.
func Run(t *testing.T, test func(*Bubble)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b := &Bubble{T: t, Model: eval.Model{Name: "small", BaseURL: "http://provider.test/v1", Model: "m"}}
		b.Limit(eval.Limits{})
		listener := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
		server := &http.Server{Handler: llmtest.Handler(func(c llmtest.Call) llmtest.Response {
			b.Calls.Add(1)
			return b.Respond(c)
		})}
		go func() { _ = server.Serve(listener) }()
		transport := &http.Transport{MaxIdleConnsPerHost: eval.MaxConcurrency, IdleConnTimeout: time.Minute}
		b.Transport, b.Pool = transport, &llm.Pool{Endpoints: call.NewPoolWith(transport)}
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			if b.Down.Load() {
				return nil, &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
			}
			ours, theirs := net.Pipe()
			listener.conns <- theirs
			return ours, nil
		}
		defer server.Close()
		defer transport.CloseIdleConnections()
		// A dial outlives its call if another connection came free first.
		defer synctest.Wait()
		test(b)
	})
}

// Limit sets the model's limits.
func (b *Bubble) Limit(limits eval.Limits) {
	b.Access.Store(&eval.Access{Secrets: eval.Secrets{Key: Key}, Limits: limits})
}

// Client returns a new client of the model.
func (b *Bubble) Client() *llm.Client {
	return b.Pool.Client(b.Model, func() (eval.Access, error) { return *b.Access.Load(), nil })
}

// Always answers every request with r.
func (b *Bubble) Always(r llmtest.Response) {
	b.Respond = func(llmtest.Call) llmtest.Response { return r }
}

// InTurn answers with each response once, then with the last one.
func (b *Bubble) InTurn(responses ...llmtest.Response) {
	b.Respond = func(c llmtest.Call) llmtest.Response { return responses[min(c.Number, len(responses))-1] }
}

// Ask makes one call, and releases its slot.
func (b *Bubble) Ask(caller *call.Caller, request llm.Request) (llm.Reply, error) {
	defer caller.Release()
	return b.Client().Chat(call.WithCaller(b.Context(), caller), request)
}

// Work asks about rows as a task does: on several goroutines, until the rows run out or a call halts.
func (b *Bubble) Work(owner int64, workers, rows int, request func(row int) llm.Request) (replies []llm.Reply, errs []error) {
	replies, errs = make([]llm.Reply, rows), make([]error, rows)
	var next atomic.Int64
	var group sync.WaitGroup
	stop := make(chan struct{})
	halt := sync.OnceFunc(func() { close(stop) })
	for range workers {
		group.Go(func() {
			for row := int(next.Add(1)) - 1; row < rows; row = int(next.Add(1)) - 1 {
				if replies[row], errs[row] = b.Ask(&call.Caller{Owner: owner, Stop: stop}, request(row)); eval.Halts(errs[row]) {
					halt()
				}
			}
		})
	}
	group.Wait()
	return replies, errs
}

// Hello returns the same short request for any row.
func Hello(int) llm.Request { return llm.Request{User: "Hello"} }

// WantError checks that err holds the words, and whether it halts a task.
func WantError(t testing.TB, err error, halts bool, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", words)
	}
	if eval.Halts(err) != halts {
		t.Errorf("halts = %v, want %v: %v", !halts, halts, err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q lacks %q", err, word)
		}
	}
}

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	close(l.closed)
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{} }
