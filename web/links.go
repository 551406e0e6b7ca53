package web

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

// explainDeadLink explains that a one-time link which was not found has been used or has expired.
func explainDeadLink(err error) error {
	if errors.Is(err, eval.ErrNotFound) {
		return refusal{http.StatusGone, text.New("This link has been used, has expired or was revoked. Ask an admin for a new one.")}
	}
	return err
}

func (s *Server) invitationForm(r *request) error {
	invitation, err := s.db.Invitation(r.ctx, r.Param("invitation_code"))
	if err != nil {
		return explainDeadLink(err)
	}
	_, joined := findMembership(r.viewer.Memberships, invitation.WorkspaceID)
	if r.user.ID != 0 {
		return r.render(views.JoinPage(invitation, joined))
	}
	return r.render(views.InvitationPage(invitation, s.newAccountForm(r)))
}

func (s *Server) acceptInvitation(r *request) error {
	code := r.Param("invitation_code")
	invitation, err := s.db.Invitation(r.ctx, code)
	if err != nil {
		return explainDeadLink(err)
	}
	if r.user.ID == 0 {
		page := func(form views.AccountForm) templ.Component { return views.InvitationPage(invitation, form) }
		return explainDeadLink(s.chooseLogin(r, page, "/", func(name string, login store.Login) (store.User, error) {
			return s.db.AcceptInvitation(r.ctx, code, store.User{Name: name}, login)
		}))
	}
	// A member who opens the link, such as the admin who made it, leaves it unused.
	if _, joined := findMembership(r.viewer.Memberships, invitation.WorkspaceID); !joined {
		if _, err := s.db.AcceptInvitation(r.ctx, code, r.user, nil); err != nil {
			return explainDeadLink(err)
		}
	}
	return r.redirect(kit.WorkspaceURL(invitation.WorkspaceID, ""))
}

func (s *Server) resetForm(r *request) error {
	user, err := s.db.ResetUser(r.ctx, r.Param("reset_code"))
	if err != nil {
		return explainDeadLink(err)
	}
	form := s.newAccountForm(r)
	form.Name = user.Name
	return r.render(views.ResetPage(form))
}

func (s *Server) resetLogin(r *request) error {
	code := r.Param("reset_code")
	if _, err := s.db.ResetUser(r.ctx, code); err != nil {
		return explainDeadLink(err)
	}
	return explainDeadLink(s.chooseLogin(r, views.ResetPage, "/", func(_ string, login store.Login) (store.User, error) {
		return s.db.ResetLogin(r.ctx, code, login)
	}))
}

// signInLinkForm only asks, so that a chat's preview of the link does not use it up.
func (s *Server) signInLinkForm(r *request) error {
	user, err := s.db.SignInLinkUser(r.ctx, r.Param("sign_in_code"))
	if err != nil {
		return explainDeadLink(err)
	}
	return r.render(views.SignInLinkPage(user))
}

func (s *Server) useSignInLink(r *request) error {
	credential, err := s.db.UseSignInLink(r.ctx, r.Param("sign_in_code"))
	if err != nil {
		return explainDeadLink(err)
	}
	r.setCookie(SignInCookie, credential, store.ProviderSignInLifetime)
	return r.redirect("/")
}
