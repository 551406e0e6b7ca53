package web

import (
	"context"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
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
	return r.render(views.SetupPage(views.AccountForm{}))
}

func (s *Server) setup(r *request) error {
	if err := s.checkSetupLink(r); err != nil {
		return err
	}
	return s.choosePassword(r, views.SetupPage, func(name string, password store.PasswordHash) (store.User, error) {
		return s.db.CreateFirstUser(r.ctx, name, password)
	})
}

// choosePassword handles a form in which someone chooses a password, and signs them in to the account that save returns.
func (s *Server) choosePassword(
	r *request, page func(views.AccountForm) templ.Component,
	save func(name string, password store.PasswordHash) (store.User, error),
) error {
	var form views.AccountForm
	if err := r.bind(&form); err != nil {
		return err
	}
	var user store.User
	password, err := store.HashPassword(form.Password)
	if err == nil {
		user, err = save(strings.TrimSpace(form.Name), password)
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			form.Problems = problems
			return page(form)
		})
	}
	if err := s.startSignIn(r, user.Name, password); err != nil {
		return err
	}
	return r.redirect("/")
}
