package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"assay/eval"
	"assay/store"
	"assay/views"
	"assay/web/api"
)

// refusal is an error with its own status, and a text written for users.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

var (
	errSignedOut = refusal{http.StatusUnauthorized, "Your sign-in has ended. Sign in again to go on."}
	errBadToken  = refusal{http.StatusUnauthorized,
		"Send a valid API token in the header “Authorization: Bearer TOKEN”. You can create one under API tokens."}
	errCrossSite = refusal{http.StatusForbidden, "This request came from another site, so it was refused. " +
		"If Assay is behind a proxy, the proxy must pass the Host header on unchanged."}
	errNotFound = refusal{http.StatusNotFound,
		"This does not exist. It may have been deleted, or be in a workspace that you are not a member of."}
	errInternal = refusal{http.StatusInternalServerError,
		"Something went wrong on the server. Try again; if it keeps happening, the server's log has the cause."}
)

var errorTitles = map[int]string{
	http.StatusForbidden:             "Not allowed",
	http.StatusNotFound:              "Not found",
	http.StatusGone:                  "This link no longer works",
	http.StatusRequestEntityTooLarge: "Too large",
	http.StatusInternalServerError:   "Server error",
	http.StatusInsufficientStorage:   "The server cannot save",
}

// explain says what the sender may be told about an error.
func explain(err error) refusal {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	if problems := eval.ProblemsIn(err); problems != nil {
		messages := make([]string, len(problems))
		for i, problem := range problems {
			messages[i] = problem.Message.String()
		}
		return refusal{http.StatusUnprocessableEntity, strings.Join(messages, "\n")}
	}
	if conflict, ok := errors.AsType[eval.Conflict](err); ok {
		return refusal{http.StatusConflict, conflict.Error()}
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusal{http.StatusRequestEntityTooLarge, tooLargeMessage(tooLarge.Limit)}
	}
	if errors.Is(err, eval.ErrNotFound) || errors.Is(err, echo.ErrNotFound) {
		return errNotFound
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok && routing.Code < http.StatusInternalServerError {
		return refusal{routing.Code, http.StatusText(routing.Code) + "."}
	}
	return errInternal
}

func tooLargeMessage(bodyLimit int64) string {
	if bodyLimit > defaultBodyLimit {
		return fmt.Sprintf("This upload is over the limit of %d MB. Split it up.", (bodyLimit-defaultBodyLimit)>>20)
	}
	return fmt.Sprintf("This request is over the limit of %d MB. Shorten its longest text.", bodyLimit>>20)
}

// handleError answers with JSON under /api/, a sentence for a script to show, or a page.
func (s *Server) handleError(r *request, err error) {
	if r.ctx.Err() != nil {
		return // the sender has gone
	}
	reply := explain(err)
	if reply == errInternal {
		if fault, ok := store.DiskFaultIn(err, s.db.Dir()); ok {
			reply = refusal{http.StatusInsufficientStorage, fault.Error()}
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
		err = r.JSON(reply.status, api.NewFailure(r.Request().Context(), reply.message, err))
	case r.sentByScript():
		err = r.String(reply.status, reply.message)
	case reply == errSignedOut:
		err = r.redirect(signInAddress(r.Request()))
	default:
		title := cmp.Or(errorTitles[reply.status], "That did not work")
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
