package web

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"assay/static"
)

// statusAbandoned is what proxies log when the sender left before the reply.
const statusAbandoned = 499

// logRequest logs the route's pattern and the ids in it. The address itself may hold a one-time code, and its
// query a user's text. Routine traffic that succeeded is left to the debug level.
func (s *Server) logRequest(r *request, route string, began time.Time) {
	level, status := slog.LevelInfo, r.Response().Status
	if !r.Response().Committed && r.ctx.Err() != nil {
		status = statusAbandoned
	}
	polling := r.Request().Method == http.MethodGet && (r.sentByScript() || r.api() && r.QueryParam("wait") != "")
	if status < http.StatusBadRequest && (polling || route == "/healthz" || strings.HasPrefix(route, static.Prefix)) {
		level = slog.LevelDebug
	}
	attrs := []any{
		"method", r.Request().Method, "route", route, "status", status,
		"duration_ms", float64(time.Since(began).Microseconds()) / 1000, "bytes", r.Response().Size,
		"user", r.user.ID, "workspace", r.workspace.ID,
	}
	for _, param := range r.ParamNames() {
		if id := r.id(param); id > 0 && param != "workspace" {
			attrs = append(attrs, param, id)
		}
	}
	s.log.Log(r.ctx, level, "request", attrs...)
}
