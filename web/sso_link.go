package web

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

// startLink asks for the password, so that a browser left signed in cannot be given a lasting way into the account.
// The provider is told to ask too, or it would link whoever last used the browser.
func (s *Server) startLink(r *request) error {
	if err := s.confirmPassword(r); err != nil {
		return r.renderProblems(err, views.PasswordPage)
	}
	t := trip{linking: r.user.ID, next: "/password"}
	address, err := s.beginTrip(r, t, true)
	if err != nil {
		return s.showFailedTrip(r, t, err)
	}
	return r.leaveFor(address, views.LeavingPage(address))
}

// leaveFor answers a form by going to another site. The content security policy would stop a redirect.
func (r *request) leaveFor(address string, meanwhile templ.Component) error {
	r.Response().Header().Set("Refresh", "0; url="+address)
	return r.render(meanwhile)
}

func (s *Server) finishLink(r *request, t trip, identity store.Identity) error {
	if r.user.ID != t.linking {
		return refusal{http.StatusForbidden, text.New("You were signed out meanwhile, so nothing was linked.")}
	}
	if err := s.db.Link(r.ctx, r.cookie(SignInCookie), identity); err != nil {
		return err
	}
	r.flash("%s now signs in to this account.", identity.Label)
	return r.redirect(t.next)
}

func (s *Server) unlink(r *request) error {
	if s.noPasswords {
		return errNoPasswords
	}
	err := s.confirmPassword(r)
	if err == nil {
		err = s.db.Unlink(r.ctx, r.cookie(SignInCookie))
	}
	if err != nil {
		return r.renderProblems(err, views.PasswordPage)
	}
	r.flash("Only your password signs in to this account now. Every other browser is signed out.")
	return r.redirect("/password")
}

func (s *Server) confirmPassword(r *request) error {
	err := s.attempt(r, r.user.Name, func() error { return s.db.CheckPassword(r.ctx, r.user.Name, r.FormValue("confirm")) })
	if errors.Is(err, store.ErrWrongPassword) {
		return eval.Invalid("confirm", "This is not your current password.")
	}
	return err
}
