package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
	"assay/web/api"
)

// refusal is an error with its own status, and a text written for users.
type refusal struct {
	status  int
	message text.Message
}

// Words returns what users are told.
func (r refusal) Words() text.Message { return r.message }

func (r refusal) Error() string { return r.message.String() }

var (
	errSignedOut = refusal{http.StatusUnauthorized, text.New("Your sign-in has ended. Sign in again to go on.")}
	errBadToken  = refusal{http.StatusUnauthorized,
		text.New("Send a valid API token in the header “Authorization: Bearer TOKEN”. You can create one under API tokens.")}
	errCrossSite = refusal{http.StatusForbidden, text.New("This request came from another site, so it was refused. " +
		"If Assay is behind a proxy, the proxy must pass the Host header on unchanged.")}
	errNotFound = refusal{http.StatusNotFound,
		text.New("This does not exist. It may have been deleted, or be in a workspace that you are not a member of.")}
	errInternal = refusal{http.StatusInternalServerError,
		text.New("Something went wrong on the server. Try again; if it keeps happening, the server's log has the cause.")}
)

var errorTitles = map[int]text.Message{
	http.StatusForbidden:             text.New("Not allowed"),
	http.StatusNotFound:              text.New("Not found"),
	http.StatusGone:                  text.New("This link no longer works"),
	http.StatusRequestEntityTooLarge: text.New("Too large"),
	http.StatusInternalServerError:   text.New("Server error"),
	http.StatusInsufficientStorage:   text.New("The server cannot save"),
}

// explain says what the sender may be told about an error.
func explain(err error) refusal {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	if problems := eval.ProblemsIn(err); problems != nil {
		messages := make([]text.Message, len(problems))
		for i, problem := range problems {
			messages[i] = problem.Message
		}
		return refusal{http.StatusUnprocessableEntity, text.Lines(messages...)}
	}
	if conflict, ok := errors.AsType[eval.Conflict](err); ok {
		return refusal{http.StatusConflict, conflict.Words()}
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusal{http.StatusRequestEntityTooLarge, tooLargeMessage(tooLarge.Limit)}
	}
	if errors.Is(err, eval.ErrNotFound) || errors.Is(err, echo.ErrNotFound) {
		return errNotFound
	}
	if errors.Is(err, echo.ErrMethodNotAllowed) {
		return refusal{http.StatusMethodNotAllowed, text.New("Method Not Allowed.")}
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok && routing.Code < http.StatusInternalServerError {
		return refusal{routing.Code, text.Verbatim(http.StatusText(routing.Code) + ".")}
	}
	return errInternal
}

func tooLargeMessage(bodyLimit int64) text.Message {
	if bodyLimit > defaultBodyLimit {
		return text.New("This upload is over the limit of %d MB. Split it up.", (bodyLimit-defaultBodyLimit)>>20)
	}
	return text.New("This request is over the limit of %d MB. Shorten its longest text.", bodyLimit>>20)
}

// handleError answers with JSON under /api/, a sentence for a script to show, or a page.
func (s *Server) handleError(r *request, err error) {
	if r.ctx.Err() != nil {
		return // the sender has gone
	}
	reply := explain(err)
	if reply == errInternal {
		if fault, ok := store.DiskFaultIn(err, s.db.Dir()); ok {
			reply = refusal{http.StatusInsufficientStorage, text.Of(fault)}
		}
		s.log.Error("request failed", "method", r.Request().Method, "route", r.Path(), "error", err)
	}
	if r.Response().Committed {
		// Breaking the connection keeps half a download from passing for a whole one.
		panic(http.ErrAbortHandler)
	}
	r.Response().Header().Del("Content-Disposition")
	r.Response().Header().Del("Content-Type")
	r.Response().Header().Del("Content-Length")
	switch {
	case r.api():
		err = r.JSON(reply.status, api.NewFailure(reply.message, err))
	case r.sentByScript():
		err = r.String(reply.status, reply.message.In(r.ctx))
	case reply == errSignedOut:
		err = r.redirect(signInAddress(r.Request()))
	default:
		title := cmp.Or(errorTitles[reply.status], text.New("That did not work"))
		err = r.renderStatus(reply.status, views.ErrorPage(title, reply.message))
	}
	if err != nil {
		s.log.Debug("error reply not sent", "error", err)
	}
}

// handleUnrouted answers a request that matches no route.
func (s *Server) handleUnrouted(err error, c echo.Context) {
	r := s.newRequest(c)
	defer s.logRequest(r, "", time.Now())
	s.handleError(r, cmp.Or(s.authorize(r, public), err))
}

func signInAddress(from *http.Request) string {
	if from.Method != http.MethodGet || from.URL.Path == "/" {
		return "/sign-in"
	}
	return "/sign-in?next=" + url.QueryEscape(from.URL.RequestURI())
}
