package call

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"assay/eval"
)

var errDeadline = errors.New("time limit reached")

const (
	maxErrorBytes = 64 << 10
	maxTraceBytes = 256 << 10
)

// Attempt is one request of a Call, with its deadline, its size cap and its bill.
type Attempt struct {
	call    *callState
	access  eval.Access
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	started time.Time

	body    replyBody
	request Exchange
	bill
	// kept is the most bytes of text that the reply's reader has held.
	kept int
	room room
	// explainRefusal is set by OnRefusal.
	explainRefusal func(status int, body string) error
}

func newAttempt(ctx context.Context, r *callState, access eval.Access) *Attempt {
	a := &Attempt{call: r, access: access, started: time.Now(), room: room{rowMemory: rowMemoryOf(ctx), call: ctx}}
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	a.timer = time.AfterFunc(a.timeLimit(), func() { a.cancel(errDeadline) })
	if r.caller.Trace {
		a.body.trace = &bytes.Buffer{}
	}
	return a
}

func (a *Attempt) timeLimit() time.Duration {
	return time.Duration(cmp.Or(a.access.TimeoutSeconds, eval.DefaultTimeoutSeconds) * float64(time.Second))
}

// Context returns the context that the attempt's request must have.
func (a *Attempt) Context() context.Context { return a.ctx }

// Preview reports whether the call is made to be looked at, as in a trial, rather than to be stored.
func (a *Attempt) Preview() bool { return a.call.caller.Trace || a.call.caller.Impatient }

// AnsweredBefore reports whether any call to the endpoint has succeeded.
func (a *Attempt) AnsweredBefore() bool { return a.call.health.successes() > 0 }

// Elapsed returns the time since the attempt left the limiter. For a reply that has waited on disk, the time ends when
// the part that was last read arrived.
func (a *Attempt) Elapsed() time.Duration {
	if a.room.spool != nil {
		return a.room.spool.arrived.Sub(a.started)
	}
	return time.Since(a.started)
}

// Send adds the secrets to a request and sends it. Any status but success is an error.
// The body needs no closing.
func (a *Attempt) Send(request *http.Request) (*Body, error) {
	a.authorize(request.Header)
	response, err := a.call.http.Do(request) //nolint:bodyclose // finish closes it
	if err != nil {
		return nil, a.diagnoseUnanswered(request, err)
	}
	a.body.Closer = response.Body
	a.body.Reader, err = decoded(response)
	if response.StatusCode >= http.StatusMultipleChoices {
		body, _ := io.ReadAll(io.LimitReader(&a.body, maxErrorBytes))
		return nil, a.refusal(response, body)
	}
	a.billed = true
	if err != nil {
		return nil, err
	}
	return newBody(&a.body, response.Header.Get("Content-Type"), a.hold), nil
}

// Keep is told how many bytes of answer, reasoning and passages the reply's reader holds so far. It returns the
// attempt's error once that is more than eval.MaxReplyBytes. A stream's framing and repetition do not count.
func (a *Attempt) Keep(size int) error {
	if a.kept = max(a.kept, size); size > eval.MaxReplyBytes {
		return ErrTooLarge
	}
	return a.hold(size)
}

func (a *Attempt) authorize(header http.Header) {
	header.Set("User-Agent", cmp.Or(header.Get("User-Agent"), "Assay"))
	switch key := strings.TrimSpace(string(a.access.Key)); {
	case key == "":
	case a.call.keyHeader != "":
		header.Set(a.call.keyHeader, key)
	default:
		header.Set("Authorization", "Bearer "+strings.TrimPrefix(key, "Bearer "))
	}
	for name, value := range a.access.Headers {
		header.Set(name, strings.TrimSpace(string(value)))
	}
}

// Linger gives the server only so much longer to end a reply that is already complete.
func (a *Attempt) Linger(wait time.Duration) { a.timer.Reset(wait) }

// Trace records what was sent, for a Caller that keeps exchanges. With no Reply, the raw reply is kept.
func (a *Attempt) Trace(exchange Exchange) { a.request = exchange }

// finish ends the attempt, and returns the failure that err stands for, if any.
func (a *Attempt) finish(err error) *Failure {
	var f *Failure
	if err != nil {
		f = a.diagnose(err)
		a.hideIn(f)
	}
	if a.body.Closer != nil {
		a.body.Close()
	}
	a.timer.Stop()
	a.cancel(nil)
	if f == nil {
		a.room.close(a.kept)
	} else {
		a.room.close(0)
	}
	if a.body.trace != nil {
		reply := a.Hide(cmp.Or(a.request.Reply, a.body.trace.String()))
		a.call.exchange = Exchange{
			System: a.Hide(a.request.System), User: a.Hide(a.request.User), Reply: eval.Shorten(reply, maxTraceBytes),
			Latency: a.Elapsed(), Tokens: a.input + a.output,
		}
	}
	return f
}

// replyBody copies the start of a reply for a trace.
type replyBody struct {
	io.Reader
	io.Closer
	trace *bytes.Buffer
}

func (b *replyBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	// More is copied than is shown, so that no secret is cut in two before it is hidden.
	if b.trace != nil && b.trace.Len() < 8*maxTraceBytes {
		b.trace.Write(p[:n])
	}
	return n, err
}
