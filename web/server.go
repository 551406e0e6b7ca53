// Package web serves the pages and the JSON API.
//
// routes.go lists every route with who may use it. A handler takes a request,
// binds, validates, acts and renders. Whatever error it returns, errors.go turns into a reply.
package web

import (
	"crypto/rand"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"assay/eval/report"
	"assay/jobs"
	"assay/store"
	"assay/web/sso"
)

// Options are what a Server needs.
type Options struct {
	DB      *store.DB
	Jobs    *jobs.Scheduler
	Log     *slog.Logger
	Version string
	// Provider is nil without single sign-on. NoPasswords makes it the only way to sign in.
	Provider    *sso.Provider
	NoPasswords bool
}

// Server is the whole site, as an http.Handler.
type Server struct {
	db      *store.DB
	jobs    *jobs.Scheduler
	log     *slog.Logger
	version string

	provider    *sso.Provider
	noPasswords bool
	trips       pending[trip]
	held        pending[heldIdentity]

	echo      *echo.Echo
	crossSite *http.CrossOriginProtection
	attempts  *attempts
	summaries *store.Cache[int64, *report.Summary]
	memos     *store.Cache[int64, *report.Memo]
	// setupCode opens the page that creates the first account. It lasts as long as the process.
	setupCode string
}

// New returns a server.
func New(options Options) *Server {
	s := &Server{
		db: options.DB, jobs: options.Jobs, log: options.Log, version: options.Version,
		provider: options.Provider, noPasswords: options.NoPasswords, trips: newPending[trip](), held: newPending[heldIdentity](),
		echo: echo.New(), crossSite: http.NewCrossOriginProtection(), attempts: newAttempts(),
		summaries: store.NewCache[int64, *report.Summary](keptSummaries),
		memos:     store.NewCache[int64, *report.Memo](keptSummaries),
		setupCode: rand.Text(),
	}
	s.echo.HTTPErrorHandler = s.handleUnrouted
	for _, route := range s.routes() {
		s.echo.Add(route.method, route.path, s.serve(route))
	}
	return s
}

const contentSecurityPolicy = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; " +
	"object-src 'none'"

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "private, no-cache")
	s.echo.ServeHTTP(w, r)
}
