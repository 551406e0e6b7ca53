package web

import (
	"context"
	"crypto/subtle"
	"net/http"

	"assay/eval/text"
	"assay/store"
	"assay/views"
)

// SetupPath returns the path of the one-time page that creates the admin account, or "" once an account exists.
func (s *Server) SetupPath(ctx context.Context) (string, error) {
	if done, err := s.db.HasUsers(ctx); done || err != nil {
		return "", err
	}
	return "/setup/" + s.setupCode, nil
}

func (s *Server) checkSetupLink(r *request) error {
	path, err := s.SetupPath(r.ctx)
	switch {
	case err != nil:
		return err
	case path == "":
		return refusal{http.StatusGone, text.New("The admin account has been created, so this link is spent. Sign in instead.")}
	case subtle.ConstantTimeCompare([]byte(path), []byte(r.Request().URL.Path)) == 0:
		return refusal{http.StatusGone, text.New("This link is not the current one. Use the link that Assay printed when it last started.")}
	}
	return nil
}

func (s *Server) setupForm(r *request) error {
	if err := s.checkSetupLink(r); err != nil {
		return err
	}
	return r.render(views.SetupPage(s.newAccountForm(r)))
}

func (s *Server) setup(r *request) error {
	if err := s.checkSetupLink(r); err != nil {
		return err
	}
	return s.chooseLogin(r, views.SetupPage, "/", func(name string, login store.Login) (store.User, error) {
		return s.db.CreateFirstUser(r.ctx, name, login)
	})
}
