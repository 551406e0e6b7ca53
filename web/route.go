package web

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/labstack/echo/v4"

	"assay/store"
)

// access says who may use a route. Any other value, the empty one included, lets nobody in.
type access string

const (
	public   access = "public"
	signedIn access = "signed in"
	// member needs any role in the workspace of the address or of the API token.
	member access = "member"
	// The rest need that role there, or one that includes it.
	viewer    = access(store.Viewer)
	annotator = access(store.Annotator)
	analyst   = access(store.Analyst)
	admin     = access(store.Admin)
)

const defaultBodyLimit = 2 << 20

type route struct {
	method, path string
	access       access
	handle       func(*request) error
	bodyLimit    int64
}

func on(method, path string, who access, handle func(*request) error) route {
	return route{method: method, path: path, access: who, handle: handle, bodyLimit: defaultBodyLimit}
}

func get(path string, who access, handle func(*request) error) route {
	return on(http.MethodGet, path, who, handle)
}

func post(path string, who access, handle func(*request) error) route {
	return on(http.MethodPost, path, who, handle)
}

// upload lets a route take a file of that size, with room for the rest of its form.
func (r route) upload(fileBytes int64) route {
	r.bodyLimit += fileBytes
	return r
}

// serve puts the checks that every request passes in front of a route's handler.
func (s *Server) serve(route route) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := s.newRequest(c)
		defer s.logRequest(r, route.path, time.Now())
		if err := s.checkAndHandle(route, r); err != nil {
			s.handleError(r, err)
		}
		return nil
	}
}

func (s *Server) checkAndHandle(route route, r *request) (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it likewise
			panic(cause)
		} else if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if s.crossSite.Check(r.Request()) != nil {
		return errCrossSite
	}
	if err := s.authorize(r, route.access); err != nil {
		return err
	}
	if r.Request().ContentLength > route.bodyLimit {
		return &http.MaxBytesError{Limit: route.bodyLimit}
	}
	r.Request().Body = http.MaxBytesReader(r.Response().Writer, r.Request().Body, route.bodyLimit)
	return route.handle(r)
}
