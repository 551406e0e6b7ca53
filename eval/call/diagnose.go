package call

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// diagnose names the failure behind any error of an attempt.
func (a *Attempt) diagnose(err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	f := &Failure{kind: transient, cause: NewCause("%s broke off its reply"), fix: fixTryLater, suspectAfter: fewCalls}
	switch {
	case errors.Is(context.Cause(a.ctx), errDeadline):
		a.billed = true
		f.kind, f.cause = costly, NewCause("%s did not finish within %s", a.timeLimit())
		f.fix = text.New("Allow it more seconds for a call (timeout_seconds), or fewer calls at once (concurrency).")
	case errors.Is(err, ErrTooLarge):
		f.kind, f.cause = costly, NewCause("%s sent a reply of more than %d MB", eval.MaxReplyBytes>>20)
		f.fix = text.New("Limit the length of its replies.")
	case !errors.Is(err, ErrCutOff):
		f.Detail = err.Error()
	}
	return f
}

// diagnoseUnanswered names the failure of a request that got no response.
func (a *Attempt) diagnoseUnanswered(request *http.Request, err error) error {
	// The wrapper repeats the URL, which may hold a row's text.
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	origin := eval.Origin(request.URL.String())
	f := &Failure{kind: fatal, cause: NewCause("%s cannot be reached at %s", origin), Detail: err.Error()}
	operation, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case a.ctx.Err() != nil:
		return err
	case errors.Is(err, errForbiddenAddress):
		f.cause = NewCause("%s cannot be reached at %s (link-local and cloud metadata addresses are not allowed)", origin)
		f.Detail, f.fix = "", text.New("Correct its URL.")
	case untrusted:
		f.fix = text.New("Its certificate is not trusted: correct the URL, or start Assay with your own authority's file " +
			"in --ca-file or ASSAY_CA_FILE.")
	case errors.Is(err, http.ErrSchemeMismatch):
		f.fix = text.New("Start its URL with http:// in place of https://.")
	case strings.Contains(f.Detail, "invalid header field"):
		f.cause, f.Detail = NewCause("%s has a key or header that cannot be sent"), ""
		f.fix = text.New("Enter it again, on one line.")
	case operation != nil && (operation.Op == "dial" || operation.Op == "proxyconnect"), mentions(f.Detail, "TLS handshake"):
		f.kind, f.fix = unreachable, text.New("Check that the server is running and that the URL is right.")
	default:
		f.kind, f.suspectAfter = transient, fewCalls
		f.cause, f.fix = NewCause("%s closed the connection without a reply"), fixTryLater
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
