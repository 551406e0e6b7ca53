package web

import (
	"errors"

	"assay/eval"
	"assay/store"
	"assay/views"
)

func (s *Server) passwordForm(r *request) error { return r.render(views.PasswordPage(nil)) }

func (s *Server) changePassword(r *request) error {
	if s.noPasswords {
		return errNoPasswords
	}
	var password store.PasswordHash
	err := s.attempt(r, r.user.Name, func() (err error) {
		if password, err = store.HashPassword(r.FormValue("password")); err != nil {
			return err
		}
		return s.db.ChangePassword(r.ctx, r.user, r.FormValue("current"), password)
	})
	if errors.Is(err, store.ErrWrongPassword) {
		err = eval.Invalid("current", "This is not your current password.")
	}
	if err != nil {
		return r.renderProblems(err, views.PasswordPage)
	}
	if err := s.startSignIn(r, r.user.Name, password); err != nil {
		return err
	}
	r.flash("Your password has been changed. Every other browser is signed out, and your API tokens are revoked.")
	return r.redirect("/password")
}
