package call

import (
	"errors"
	"time"

	"assay/eval/text"
)

// kind says what follows from a failed attempt.
type kind uint8

const (
	permanent   kind = iota // the call ends with the row's error
	fatal                   // every row would meet it, so the task halts
	transient               // worth many more attempts
	costly                  // worth few more, since each takes long
	unreachable             // worth attempts for a few seconds, then fatal
	throttled               // everyone waits and slows down
	resend                  // the request has been changed to suit the server
)

// How many calls must fail in a row before the endpoint is suspected in place of the rows.
const (
	fewCalls  = 3
	manyCalls = 20
)

// Failure is why an attempt failed. A Call's Try can look at one, and change what follows from it before returning it.
type Failure struct {
	// Status, Detail and Param are the server's: its HTTP status, its words, and the parameter that it blames.
	Status        int
	Detail, Param string

	kind kind
	// reason is set where kind does not imply it.
	reason Reason
	cause  Cause
	fix    text.Message
	// wait is the pause that the server asked for.
	wait time.Duration
	// contextFull says that the calls in flight were too many together for the server's context.
	contextFull bool
	// suspectAfter, if not 0, is how many calls must fail in a row for the endpoint to be probed.
	suspectAfter int
}

// FailureIn returns the Failure in an attempt's error. It returns nil for no error, and for one of reading a reply.
func FailureIn(err error) *Failure {
	f, _ := errors.AsType[*Failure](err)
	return f
}

// Reason is what a Failure says about the request.
type Reason uint8

// The reasons for a Failure.
const (
	Unrelated   Reason = iota // nothing: the cause is a key, a rate limit, the network or the like
	ServerFault               // the server failed, and may not do so again
	Rejected                  // turned down for no cause that Assay knows
	Denied                    // turned down for what looks like a setting, though the row may be the cause
	TooLong                   // more text than the server takes
	Filtered                  // stopped by a content filter
	InvalidJSON               // the model wrote a reply, which the server found not to be the JSON asked for
)

// Reason says whether, and how, the request may have caused the failure.
func (f *Failure) Reason() Reason {
	switch {
	case f.reason != Unrelated:
		return f.reason
	case f.kind == transient:
		return ServerFault
	case f.kind != permanent:
		return Unrelated
	case f.suspectAfter == manyCalls:
		return Rejected
	}
	return Denied
}

// Resend has the call tried again at once, because Try will send a different request.
func (f *Failure) Resend() { f.kind = resend }

// ProbeFirst has the call's Probe decide whether the row or the endpoint is at fault, if this failure ends the call.
func (f *Failure) ProbeFirst() { f.suspectAfter = 1 }

// Reword replaces the cause and the fix, as Unusable takes them. The server's status and words stay.
func (f *Failure) Reword(cause Cause, fix text.Message) { f.cause, f.fix = cause, fix }

func (f *Failure) Error() string { return f.explain(text.New("The server"), 1).String() }

// explain returns what users are told. The attempt must have finished, so that the failure holds no secret.
func (f *Failure) explain(subject text.Message, attempts int) text.Message {
	what := f.cause.about(subject)
	switch {
	case f.Status != 0 && f.Detail != "":
		what = text.New("%s (HTTP %d: %s)", what, f.Status, f.Detail)
	case f.Status != 0:
		what = text.New("%s (HTTP %d)", what, f.Status)
	case f.Detail != "":
		what = text.New("%s (%s)", what, f.Detail)
	}
	if attempts > 1 && f.kind != permanent {
		return text.Sentences(text.New("%s, after %d attempts.", what, attempts), f.fix)
	}
	return text.Sentences(text.New("%s.", what), f.fix)
}
