package llm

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

	"assay/eval"
	"assay/eval/llm/llmtest"
)

const testKey = "sk-test-4f9a7c21e0b3"

type (
	call     = llmtest.Call
	response = llmtest.Response
)

// bubble is a pool and the fake provider, joined by pipes so that real HTTP runs on synctest's clock.
type bubble struct {
	*testing.T
	pool    *Pool
	model   eval.Model
	access  atomic.Pointer[eval.Access]
	respond func(call) response
	calls   atomic.Int64
	down    atomic.Bool
}

func inBubble(t *testing.T, test func(*bubble)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b := &bubble{T: t, pool: NewPool(), model: eval.Model{Name: "small", BaseURL: "http://provider.test/v1", Model: "m"}}
		b.limit(eval.Limits{})
		listener := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
		server := &http.Server{Handler: llmtest.Handler(func(c call) response {
			b.calls.Add(1)
			return b.respond(c)
		})}
		go func() { _ = server.Serve(listener) }()
		transport := b.pool.http.Transport.(*http.Transport)
		transport.Proxy = nil
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			if b.down.Load() {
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

func (b *bubble) limit(limits eval.Limits) {
	b.access.Store(&eval.Access{Secrets: eval.Secrets{Key: testKey}, Limits: limits})
}

func (b *bubble) client() *Client {
	return b.pool.Client(b.model, func() (eval.Access, error) { return *b.access.Load(), nil })
}

func (b *bubble) always(r response) { b.respond = func(call) response { return r } }

// inTurn answers with each response once, then with the last one.
func (b *bubble) inTurn(responses ...response) {
	b.respond = func(c call) response { return responses[min(c.Number, len(responses))-1] }
}

func (b *bubble) ask(caller *Caller, request Request) (Reply, error) {
	defer caller.Release()
	return b.client().Chat(WithCaller(b.Context(), caller), request)
}

// work asks about rows as a task does: on several goroutines, until the rows run out or a call halts.
func (b *bubble) work(owner int64, workers, rows int, request func(row int) Request) (replies []Reply, errs []error) {
	replies, errs = make([]Reply, rows), make([]error, rows)
	var next atomic.Int64
	var group sync.WaitGroup
	stop := make(chan struct{})
	halt := sync.OnceFunc(func() { close(stop) })
	for range workers {
		group.Go(func() {
			for row := int(next.Add(1)) - 1; row < rows; row = int(next.Add(1)) - 1 {
				if replies[row], errs[row] = b.ask(&Caller{Owner: owner, Stop: stop}, request(row)); eval.Halts(errs[row]) {
					halt()
				}
			}
		})
	}
	group.Wait()
	return replies, errs
}

func hello(int) Request { return Request{User: "Hello"} }

func wantError(t testing.TB, err error, halts bool, words ...string) {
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
