package web

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
	"assay/web/sso"
)

// trip is one visit to the provider, and what it is for.
type trip struct {
	sso.Attempt
	// next is where to go afterwards.
	next string
	// renewing is the account of a page that waits in another tab. linking is the account that is to get the identity.
	renewing, linking int64
	// used marks a trip that has come back. It is kept, without its attempt, for Back and for a reload.
	used bool
}

// maxNextBytes bounds what a stranger can have the server remember.
const maxNextBytes = 4 << 10

var errNoProvider = refusal{http.StatusNotFound, text.New("Single sign-on is not set up on this server.")}

// withProvider guards a route that means nothing without single sign-on.
func (s *Server) withProvider(handle func(*request) error) func(*request) error {
	return func(r *request) error {
		if s.provider == nil {
			return errNoProvider
		}
		r.forbidCaching()
		return handle(r)
	}
}

// startSSO sends the browser to the provider. It is a link and not a form, because the content security policy
// lets no form lead to another site.
func (s *Server) startSSO(r *request) error {
	// The provider sends people back to the base URL, so that is where the browser must get its cookie.
	// The mark prevents a loop behind a proxy that changes the host.
	if _, host, _ := strings.Cut(s.provider.BaseURL, "://"); !strings.EqualFold(r.Request().Host, host) && r.QueryParam("moved") == "" {
		return r.redirect(s.provider.BaseURL + "/sign-in/sso?moved=1&" + r.QueryString())
	}
	t := trip{next: "/", renewing: r.queryID("renew")}
	if next := r.QueryParam("next"); len(next) <= maxNextBytes {
		t.next = strings.Clone(localAddress(next))
	}
	address, err := s.beginTrip(r, t, r.QueryParam("ask") != "")
	if err != nil {
		return s.showFailedTrip(r, t, err)
	}
	return r.redirect(address)
}

// beginTrip returns the provider's address. The trip is kept under a cookie as well as its state, so that only
// this browser can finish it. Several tabs share the cookie.
func (s *Server) beginTrip(r *request, t trip, ask bool) (address string, err error) {
	if address, t.Attempt, err = s.provider.Begin(r.ctx, ask); err != nil {
		s.log.Warn("single sign-on failed", "error", err)
		return "", refusal{http.StatusServiceUnavailable, text.New(
			"Assay could not reach %s. Try again; if it keeps happening, the server's log has the cause.", s.provider.Name)}
	}
	browser := r.cookie(tripCookie)
	if fresh := rand.Text(); len(browser) != len(fresh) {
		browser = fresh
	}
	r.setCookie(tripCookie, browser, pendingLifetime)
	s.trips.put(browser+" "+t.State, t)
	return address, nil
}

// finishSSO receives a person who comes back from the provider.
func (s *Server) finishSSO(r *request) error {
	key := r.cookie(tripCookie) + " " + r.QueryParam("state")
	t, ok := s.trips.take(key)
	if ok {
		s.trips.put(key, trip{next: t.next, renewing: t.renewing, linking: t.linking, used: true})
	} else {
		t.next = "/"
	}
	// After Back, a provider that knows the browser sends it here a second time.
	if t.used && r.user.ID != 0 {
		return r.redirect("/")
	}
	if !ok || t.used {
		return s.showFailedTrip(r, t, refusal{http.StatusBadRequest, text.New(
			"This sign-in took too long, has been used, or did not start at %s in this browser.", s.provider.BaseURL)})
	}
	identity, err := s.identityFrom(r, t)
	switch {
	case err != nil:
	case t.linking != 0:
		err = s.finishLink(r, t, identity)
	case t.renewing != 0:
		err = s.finishRenewal(r, t, identity)
	default:
		err = s.finishSignIn(r, t, identity)
	}
	return s.showFailedTrip(r, t, err)
}

func (s *Server) identityFrom(r *request, t trip) (store.Identity, error) {
	if code := eval.Shorten(r.QueryParam("error"), 40); code != "" {
		s.log.Warn("single sign-on refused", "error", code, "description", eval.Shorten(r.QueryParam("error_description"), 300))
		return store.Identity{}, refusal{http.StatusForbidden, text.New("%s did not sign you in. It said “%s”.", s.provider.Name, code)}
	}
	identity, err := s.provider.Finish(r.ctx, t.Attempt, r.QueryParam("code"))
	if err != nil {
		s.log.Warn("single sign-on failed", "error", err)
		return identity, refusal{http.StatusBadGateway, text.New(
			"Assay could not confirm your sign-in with %s. Try again; if it keeps happening, the server's log has the cause.",
			s.provider.Name)}
	}
	return identity, nil
}

// finishSignIn signs in an identity that has an account, and leads any other to a page that can give it one.
// Those pages check their own codes.
func (s *Server) finishSignIn(r *request, t trip, identity store.Identity) error {
	// A reset link is for the account that it names, whichever one the identity has now.
	if strings.HasPrefix(t.next, "/reset/") {
		return s.holdIdentity(r, identity, t.next)
	}
	if err := s.signInWith(r, identity); err == nil {
		return r.redirect(t.next)
	} else if !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	if strings.HasPrefix(t.next, "/invitation/") || strings.HasPrefix(t.next, "/setup/") {
		return s.holdIdentity(r, identity, t.next)
	}
	return s.offerAdmission(r, identity, t.next)
}

// finishRenewal signs in only the person whose page is waiting, because that page then sends what they typed.
func (s *Server) finishRenewal(r *request, t trip, identity store.Identity) error {
	user, err := s.db.UserWith(r.ctx, identity)
	if err != nil && !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	if user.ID != t.renewing {
		return refusal{http.StatusForbidden, text.New(
			"%s is not linked to the account of the page that you had open. That page still has what you typed.", identity.Label)}
	}
	if err := s.signInWith(r, identity); err != nil {
		return err
	}
	return r.render(views.RenewedPage(user.ID))
}

func (s *Server) signInWith(r *request, identity store.Identity) error {
	credential, err := s.db.SignInWith(r.ctx, identity)
	if err == nil {
		r.setCookie(SignInCookie, credential, store.ProviderSignInLifetime)
	}
	return err
}

// showFailedTrip explains why a trip was refused, with a way to try again. Other errors, and nil, pass through.
func (s *Server) showFailedTrip(r *request, t trip, err error) error {
	if err == nil {
		return nil
	}
	reply := explain(err)
	if reply == errInternal {
		return err
	}
	failure := views.SSOFailure{Reason: reply.message, Next: t.next, Renewing: t.renewing, Linking: t.linking != 0}
	return r.renderStatus(reply.status, views.SSOFailedPage(failure))
}
