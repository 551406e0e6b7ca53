package llm

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"assay/eval"
)

// kind says what follows from a failed attempt.
type kind uint8

const (
	final       kind = iota // the row's error
	fatal                   // every row would meet it
	passing                 // worth many more attempts
	costly                  // worth few more, since each takes long
	unreachable             // worth attempts for a few seconds, then fatal
	throttled               // everyone waits and slows down
	adjusted                // the request has been changed to suit the server
)

// How many calls must fail in a row before the endpoint is suspected in place of the rows.
const (
	fewCalls  = 3
	manyCalls = 20
)

// failure is why an attempt failed, in the parts of a message for users.
type failure struct {
	kind kind
	// cause continues a sentence that starts with the endpoint's name. fix is a sentence of its own.
	cause, fix string
	// status, said and param are the server's: its HTTP status, its words, and the parameter that it blames.
	status      int
	said, param string
	wait        time.Duration
	// generated says that the model wrote a reply, which the server then found not to be the JSON asked for.
	generated bool
	// crowded says that the calls in flight were too many together for the server's context.
	crowded bool
	// suspectAfter, if not 0, is how many calls must fail in a row for the endpoint to be probed.
	suspectAfter int
}

func (f *failure) Error() string { return f.explain("The server", 1).Error() }

// rejected reports whether the server turned the request down for no cause that Assay knows.
func (f *failure) rejected() bool { return f.kind == final && f.suspectAfter == manyCalls }

func (f *failure) explain(subject string, attempts int) error {
	var details []string
	if f.status != 0 {
		details = append(details, fmt.Sprintf("HTTP %d", f.status))
	}
	if f.said != "" {
		details = append(details, f.said)
	}
	message := subject + " " + f.cause
	if len(details) > 0 {
		message += " (" + strings.Join(details, ": ") + ")"
	}
	if attempts > 1 && f.kind != final {
		message += fmt.Sprintf(", after %d attempts", attempts)
	}
	return errors.New(strings.TrimSpace(message + ". " + f.fix))
}

const fixTryLater = "Check that the server is healthy, then try again."

// ErrCutOff is an attempt's error for a reply that ended early. The call is tried again.
var ErrCutOff = errors.New("the reply was cut off")

// Unusable returns an attempt's error for a reply that another attempt would not mend. cause continues a sentence
// that starts with the endpoint's name, and detail may quote the reply. Many such calls in a row halt the task.
func Unusable(cause, detail, fix string) error {
	return &failure{cause: cause, said: detail, fix: fix, suspectAfter: manyCalls}
}

// Misconfigured is Unusable for a reply that blames a setting rather than the row. If one probe fails too, the task
// halts.
func Misconfigured(cause, detail, fix string) error {
	return &failure{cause: cause, said: detail, fix: fix, suspectAfter: 1}
}

// IsFailure reports whether err came from Unusable or Reported, rather than from reading a reply.
func IsFailure(err error) bool {
	_, ok := errors.AsType[*failure](err)
	return ok
}

// diagnose names the failure behind any error of an attempt.
func (a *Attempt) diagnose(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	f := &failure{kind: passing, cause: "broke off its reply", fix: fixTryLater, suspectAfter: fewCalls}
	switch {
	case errors.Is(context.Cause(a.ctx), errDeadline):
		a.billed = true
		f.kind, f.cause = costly, "did not finish within "+a.timeLimit().String()
		f.fix = "Allow it more seconds for a call (timeout_seconds), or fewer calls at once (concurrency)."
	case errors.Is(err, errTooLong):
		f.kind, f.cause = costly, fmt.Sprintf("sent a reply of more than %d MB", eval.MaxReplyBytes>>20)
		f.fix = "Limit the length of its replies."
	case !errors.Is(err, ErrCutOff):
		f.said = err.Error()
	}
	return f
}

// unsent names the failure of a request that got no response.
func (a *Attempt) unsent(request *http.Request, err error) error {
	// The wrapper repeats the URL, which may hold a row's text.
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	origin := eval.Origin(request.URL.String())
	f := &failure{kind: fatal, cause: "cannot be reached at " + origin, said: err.Error()}
	operation, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case a.ctx.Err() != nil:
		return err
	case errors.Is(err, errForbiddenAddress):
		f.said, f.fix = errForbiddenAddress.Error(), "Correct its URL."
	case untrusted:
		f.fix = "Its certificate is not trusted: correct the URL, or start Assay with your own authority's file " +
			"in --ca-file or ASSAY_CA_FILE."
	case errors.Is(err, http.ErrSchemeMismatch):
		f.fix = "Start its URL with http:// in place of https://."
	case strings.Contains(f.said, "invalid header field"):
		f.cause, f.said = "has a key or header that cannot be sent", ""
		f.fix = "Enter it again, on one line."
	case operation != nil && (operation.Op == "dial" || operation.Op == "proxyconnect"), mentions(f.said, "TLS handshake"):
		f.kind, f.fix = unreachable, "Check that the server is running and that the URL is right."
	default:
		f.kind, f.suspectAfter = passing, fewCalls
		f.cause, f.fix = "closed the connection without a reply", fixTryLater
	}
	return f
}

func mentions(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
