package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/static"
	"assay/store"
)

// authorize finds out who sent a request and in which workspace, and refuses unless that is enough.
func (s *Server) authorize(r *request, who access) error {
	if strings.HasPrefix(r.Path(), static.Prefix) {
		return nil
	}
	workspaceID, err := s.identify(r)
	switch {
	case errors.Is(err, eval.ErrNotFound) && who == public:
		return nil
	case errors.Is(err, eval.ErrNotFound) && r.api():
		r.Response().Header().Set("WWW-Authenticate", "Bearer")
		return errBadToken
	case errors.Is(err, eval.ErrNotFound):
		return errSignedOut
	case err != nil:
		return err
	}
	memberships, err := s.db.Memberships(r.ctx, r.user.ID)
	if err != nil {
		return err
	}
	r.viewer.User, r.viewer.Memberships = r.user, memberships
	r.viewer.Membership = r.lastMembership()
	if who == public || who == signedIn {
		return nil
	}
	membership, ok := findMembership(memberships, workspaceID)
	if !ok {
		return errNotFound
	}
	r.viewer.Membership = membership
	if who != member && !membership.Role.Includes(store.Role(who)) {
		return refusal{http.StatusForbidden, text.New(
			"This needs the %s role, and yours in this workspace is %s. An admin can change it.", store.Role(who), membership.Role)}
	}
	r.role, r.workspace = membership.Role, s.db.In(workspaceID)
	return nil
}

// identify sets the request's user, and returns the workspace that it asks for.
// The API takes only tokens, and pages only cookies.
func (s *Server) identify(r *request) (workspaceID int64, err error) {
	if !r.api() {
		r.user, err = s.db.SignedInUser(r.ctx, r.cookie(SignInCookie))
		return r.id("workspace"), err
	}
	scheme, credential, _ := strings.Cut(r.Request().Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return 0, eval.ErrNotFound
	}
	token, err := s.db.UseToken(r.ctx, strings.TrimSpace(credential))
	r.user = token.User
	return token.WorkspaceID, err
}

// lastMembership returns the workspace to show where the address names none: the last one opened, else the first.
func (r *request) lastMembership() store.Membership {
	membership, ok := findMembership(r.viewer.Memberships, parseID(r.cookie(workspaceCookie)))
	if !ok && len(r.viewer.Memberships) > 0 {
		return r.viewer.Memberships[0]
	}
	return membership
}

func findMembership(memberships []store.Membership, workspaceID int64) (store.Membership, bool) {
	i := slices.IndexFunc(memberships, func(m store.Membership) bool { return m.WorkspaceID == workspaceID })
	if i < 0 {
		return store.Membership{}, false
	}
	return memberships[i], true
}
