package web

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

var errWrongPassword = refusal{http.StatusUnprocessableEntity,
	text.New("That name and password do not match, or the account is disabled.")}

var errNoPasswords = refusal{http.StatusForbidden, text.New("Passwords are turned off on this server. Use single sign-on.")}

func (s *Server) signInForm(r *request) error {
	if r.user.ID != 0 {
		return r.redirect(localAddress(r.QueryParam("next")))
	}
	ready, err := s.db.HasUsers(r.ctx)
	if err != nil {
		return err
	}
	if !ready {
		return r.render(views.AwaitingSetupPage())
	}
	return r.render(views.SignInPage(views.AccountForm{Next: r.QueryParam("next")}))
}

func (s *Server) signIn(r *request) error {
	var form views.AccountForm
	if err := r.bind(&form); err != nil {
		return err
	}
	err := s.trySignIn(r, form.Name, form.Password)
	if refused, ok := errors.AsType[refusal](err); ok {
		form.Problems = eval.Problems{{Message: refused.message}}
		return r.renderStatus(refused.status, views.SignInPage(form))
	}
	if err != nil {
		return err
	}
	return r.redirect(localAddress(form.Next))
}

// renewSignIn serves the dialog that opens over a page whose sign-in has ended.
func (s *Server) renewSignIn(r *request) error {
	if err := s.trySignIn(r, r.FormValue("account"), r.FormValue("password")); err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}

// checkSignIn lets a page make sure of its sign-in before it sends a form.
func (s *Server) checkSignIn(r *request) error { return r.NoContent(http.StatusNoContent) }

func (s *Server) trySignIn(r *request, name, password string) error {
	if s.noPasswords {
		return errNoPasswords
	}
	name = strings.TrimSpace(name)
	var credential string
	err := s.attempt(r, name, func() (err error) {
		credential, err = s.db.SignIn(r.ctx, name, password)
		return err
	})
	if errors.Is(err, store.ErrWrongPassword) {
		return errWrongPassword
	}
	if err != nil {
		return err
	}
	return s.keepSignIn(r, name, credential)
}

// startSignIn signs in someone who has just chosen their password.
func (s *Server) startSignIn(r *request, name string, password store.PasswordHash) error {
	credential, err := s.db.StartSignIn(r.ctx, name, password)
	if err != nil {
		return err
	}
	return s.keepSignIn(r, name, credential)
}

func (s *Server) keepSignIn(r *request, name, credential string) error {
	mark, err := s.db.BrowserMark(r.ctx, name)
	if err != nil {
		return err
	}
	r.setCookie(SignInCookie, credential, store.SignInLifetime)
	r.setCookie(browserCookie, mark, year)
	return nil
}

func (s *Server) signOut(r *request) error {
	if err := s.db.SignOut(r.ctx, r.cookie(SignInCookie)); err != nil {
		return err
	}
	r.clearCookie(SignInCookie)
	return r.redirect("/sign-in")
}

// localAddress returns address if it is on this site, else the start page.
func localAddress(address string) string {
	_, err := url.ParseRequestURI(address)
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return "/"
	}
	return address
}
