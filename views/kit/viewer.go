// Package kit holds the components that every page is built from, and who is looking at the page.
package kit

import (
	"context"
	"fmt"

	"assay/store"
)

// Viewer is who is looking at a page, and from where.
type Viewer struct {
	// User is zero for a stranger.
	User store.User
	// Membership is the workspace in view and the role there.
	store.Membership
	Memberships []store.Membership
	// Flash says what the last action did.
	Flash     string
	FlashTone Tone
	// Bell is nil where the top bar has none.
	Bell    *store.Bell
	Version string
	// Provider names the server's provider of single sign-on, if it has one. NoPasswords makes that the only way in.
	Provider    string
	NoPasswords bool
	// Edit is set on a page whose form edits an existing record.
	Edit *Edit
}

type viewerKey struct{}

// WithViewer returns the context in which to render for a viewer.
func WithViewer(ctx context.Context, viewer Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, viewer)
}

// ViewerOf returns who is looking.
func ViewerOf(ctx context.Context) Viewer {
	viewer, _ := ctx.Value(viewerKey{}).(Viewer)
	return viewer
}

// Can reports whether the viewer's role includes role.
func Can(ctx context.Context, role store.Role) bool { return ViewerOf(ctx).Role.Includes(role) }

// URL returns an address in the workspace in view: URL(ctx, "/tasks/%d", 7) is "/w/1/tasks/7".
func URL(ctx context.Context, format string, args ...any) string {
	return WorkspaceURL(ViewerOf(ctx).WorkspaceID, format, args...)
}

// WorkspaceURL returns an address in any workspace. Without args, format is taken as it is.
func WorkspaceURL(workspaceID int64, format string, args ...any) string {
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	return fmt.Sprintf("/w/%d%s", workspaceID, format)
}
