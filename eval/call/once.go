package call

import (
	"net/http"

	"assay/eval/text"
)

// Unconfirmed is the error of a Call that is made Once, where another call would have been tried again.
// The server may or may not have acted on the request.
type Unconfirmed struct{ Cause error }

func (u Unconfirmed) Error() string { return u.Cause.Error() }

// Words returns the cause's.
func (u Unconfirmed) Words() text.Message { return text.Of(u.Cause) }

func (u Unconfirmed) Unwrap() error { return u.Cause }

// turnedAway reports whether the server refused an attempt without taking it up, so that it can safely be sent again.
func (r *callState) turnedAway(f *Failure) bool {
	return f.kind == throttled && f.Status == http.StatusTooManyRequests && r.usage.Calls == 0
}
