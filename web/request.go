package web

import (
	"context"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views/kit"
)

// request is what a handler is given. On a route that needs a role, all of its fields are set.
type request struct {
	echo.Context
	ctx  context.Context
	user store.User
	role store.Role
	// workspace is the only way in which a handler should reach the database.
	workspace store.Workspace

	viewer kit.Viewer
}

func (s *Server) newRequest(c echo.Context) *request {
	r := &request{Context: c, viewer: kit.Viewer{Version: s.version}}
	r.ctx = text.WithLanguage(c.Request().Context(), r.language())
	if s.provider != nil {
		r.viewer.Provider, r.viewer.NoPasswords = s.provider.Name, s.noPasswords
	}
	return r
}

// id returns a path parameter as a record's id. What is not a number gives -1, which no record has.
func (r *request) id(param string) int64 {
	if id := parseID(r.Param(param)); id > 0 {
		return id
	}
	return -1
}

// queryID returns a query parameter as a record's id, or 0 if it is absent or no number.
func (r *request) queryID(param string) int64 { return parseID(r.QueryParam(param)) }

func parseID(text string) int64 {
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

// url returns an address in the request's workspace: r.url("/tasks/%d", 7) is "/w/1/tasks/7".
func (r *request) url(format string, args ...any) string {
	return kit.WorkspaceURL(r.workspace.ID, format, args...)
}

// paging reads ?page=. The caller sets Total.
func (r *request) paging(size int) kit.Paging {
	page, _ := strconv.Atoi(r.QueryParam("page"))
	return kit.Paging{Page: min(max(page, 1), eval.MaxTaskRows), Size: size, URL: *r.Request().URL}
}

// pageOf returns the items that are on a page of a list.
func pageOf[T any](items []T, paging kit.Paging) []T {
	return items[min(paging.Offset(), len(items)):min(paging.Offset()+paging.Size, len(items))]
}

// sentByScript reports whether htmx or one of our scripts sent the request.
func (r *request) sentByScript() bool { return r.Request().Header.Get("HX-Request") == "true" }

// wantsFragment reports whether the reply will replace a part of a page.
func (r *request) wantsFragment() bool {
	return r.sentByScript() && r.Request().Header.Get("HX-Request-Type") != "full"
}

func (r *request) api() bool { return strings.HasPrefix(r.Request().URL.Path, "/api/") }

// siteURL begins a link that is passed on to other people: it is --base-url, or else the scheme and host by which the
// request reached us.
func (s *Server) siteURL(r *request) string {
	if s.jobs.BaseURL != "" {
		return s.jobs.BaseURL
	}
	if origin := r.Request().Header.Get("Origin"); strings.HasPrefix(origin, "http") {
		return origin
	}
	return r.Scheme() + "://" + r.Request().Host
}

// secure reports whether the browser uses HTTPS, to us or to a proxy in front.
// The browser's own Origin header tells even where the proxy does not.
func (r *request) secure() bool {
	return r.Scheme() == "https" || strings.HasPrefix(r.Request().Header.Get("Origin"), "https://")
}
