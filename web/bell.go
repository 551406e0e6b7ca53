package web

import (
	"math"
	"net/http"

	"assay/store"
	"assay/views"
)

const bellEntries = 50

// loadBell gives a whole page its bell. The page matters more, so a failure only leaves the count out.
func (r *request) loadBell() {
	if r.role.Includes(store.Viewer) {
		bell, _ := r.workspace.Bell(r.ctx, r.user.ID)
		r.viewer.Bell = &bell
	}
}

func (s *Server) listNotifications(r *request) error {
	// The state is read before the entries. If a task ends in between, the state still says that more is expected,
	// so the page asks again.
	bell, err := r.workspace.Bell(r.ctx, r.user.ID)
	if err != nil {
		return err
	}
	notifications, err := r.workspace.Notifications(r.ctx, r.user.ID, bellEntries)
	if err != nil {
		return err
	}
	entries := make([]views.BellEntry, len(notifications))
	for i, n := range notifications {
		entries[i] = views.BellEntry{Notification: n, Gone: n.Export.Status == store.ExportReady && !s.jobs.Exports.HasFile(n.Export)}
	}
	return r.render(views.Bell(bell, entries))
}

// markRead takes a range of ids, so that an entry which arrived after the panel was drawn stays unread.
func (s *Server) markRead(r *request) error {
	ids := struct {
		First int64 `form:"first"`
		Last  int64 `form:"last"`
	}{Last: math.MaxInt64}
	if err := r.bind(&ids); err != nil {
		return err
	}
	if err := r.workspace.MarkRead(r.ctx, r.user.ID, ids.First, ids.Last); err != nil {
		return err
	}
	if r.sentByScript() {
		return r.NoContent(http.StatusNoContent)
	}
	return r.redirect(r.cameFrom())
}
