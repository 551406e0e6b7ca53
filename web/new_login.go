package web

import (
	"crypto/rand"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/store"
	"assay/views"
)

// The pages for the first admin, an invitation, an admission and a reset all give an account a login.
// That is a password typed there, or an identity that the browser has just proved at the provider.

// heldIdentity is an identity that waits for its person to confirm it on one page.
type heldIdentity struct {
	store.Identity
	path string
}

var errIdentityLapsed = eval.Invalid("", "It has been too long since the provider confirmed who you are. Sign in with it again.")

// holdIdentity keeps an identity for the page at an address, and goes there.
func (s *Server) holdIdentity(r *request, identity store.Identity, address string) error {
	key := rand.Text()
	path, _, _ := strings.Cut(address, "?")
	s.held.put(key, heldIdentity{identity, path})
	r.setCookie(identityCookie, key, pendingLifetime)
	return r.redirect(address)
}

// identityHeldFor returns the identity that waits for the page of this request.
func (s *Server) identityHeldFor(r *request) (store.Identity, bool) {
	if held, ok := s.held.get(r.cookie(identityCookie)); ok && held.path == r.Request().URL.Path {
		return held.Identity, true
	}
	return store.Identity{}, false
}

// newAccountForm returns the form as it first appears.
func (s *Server) newAccountForm(r *request) views.AccountForm {
	r.forbidCaching()
	identity, _ := s.identityHeldFor(r)
	return views.AccountForm{Name: identity.Name, Identity: identity.Label, Next: r.Request().URL.RequestURI()}
}

// chooseLogin handles the form, signs the person in to the account that save returns, and goes on to next.
func (s *Server) chooseLogin(
	r *request, page func(views.AccountForm) templ.Component, next string,
	save func(name string, login store.Login) (store.User, error),
) error {
	var form views.AccountForm
	if err := r.bind(&form); err != nil {
		return err
	}
	var user store.User
	login, err := s.loginIn(r, &form)
	if err == nil {
		user, err = save(strings.TrimSpace(form.Name), login)
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			form.Problems, form.Next = problems, r.Request().URL.RequestURI()
			return page(form)
		})
	}
	switch login := login.(type) {
	case store.PasswordHash:
		err = s.startSignIn(r, user.Name, login)
	case store.Identity:
		s.held.take(r.cookie(identityCookie))
		err = s.signInWith(r, login)
	}
	if err != nil {
		return err
	}
	return r.redirect(localAddress(next))
}

// loginIn returns the login that a form chose. An identity must be the one that the form showed.
func (s *Server) loginIn(r *request, form *views.AccountForm) (store.Login, error) {
	if form.Identity == "" && s.noPasswords {
		return nil, errNoPasswords
	}
	if form.Identity == "" {
		return store.HashPassword(form.Password)
	}
	identity, ok := s.identityHeldFor(r)
	if !ok || identity.Label != form.Identity {
		form.Identity = ""
		return nil, errIdentityLapsed
	}
	return identity, nil
}
