package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

func (s *Server) saveAdmission(r *request) error {
	admission := store.Admission{
		Kind: store.AdmissionKind(r.FormValue("kind")), Value: r.FormValue("value"), Role: store.Role(r.FormValue("role")),
	}
	refused := r.workspace.SaveAdmission(r.ctx, admission)
	if refused == nil {
		r.flash("They join when they next sign in with %s.", s.provider.Name)
		return r.redirect(r.url("/people"))
	}
	people, err := r.people()
	if err != nil {
		return err
	}
	return r.renderProblems(refused, func(problems eval.Problems) templ.Component {
		people.NewAdmission, people.Problems = admission, problems
		return views.PeoplePage(people)
	})
}

func (s *Server) deleteAdmission(r *request) error {
	if err := r.workspace.DeleteAdmission(r.ctx, r.id("admission")); err != nil {
		return err
	}
	r.flash("Nobody else joins that way. Those who have joined are still members.")
	return r.redirect(r.url("/people"))
}

// offerAdmission leads an identity that has no account to the form for one, if some workspace admits it.
func (s *Server) offerAdmission(r *request, identity store.Identity, next string) error {
	admitted, err := s.db.Admits(r.ctx, identity)
	if err != nil {
		return err
	}
	if admitted {
		// Someone who starts again from the form has the form as their next page already.
		if !strings.HasPrefix(next, "/sign-in/join?") {
			next = "/sign-in/join?next=" + url.QueryEscape(next)
		}
		return s.holdIdentity(r, identity, next)
	}
	// This is where an admin learns why a domain or a group did not match.
	s.log.Info("single sign-on: not admitted", "subject", identity.Subject, "verified_domain", identity.VerifiedDomain, "groups", identity.Groups)
	if s.noPasswords {
		return refusal{http.StatusForbidden, text.New("%s has no account here. Ask an admin for an invitation link or, "+
			"if you used to sign in with a password, to reset your sign-in.", identity.Label)}
	}
	return refusal{http.StatusForbidden, text.New("%s has no account here. Ask an admin for an invitation link. "+
		"If you have an account with a password, sign in to that and link it from the account menu.", identity.Label)}
}

func (s *Server) admissionForm(r *request) error {
	form := s.newAccountForm(r)
	if form.Identity == "" {
		return r.redirect("/sign-in?next=" + url.QueryEscape(r.QueryParam("next")))
	}
	return r.render(views.AdmittedPage(form))
}

func (s *Server) acceptAdmission(r *request) error {
	// The form has been sent before, perhaps from another tab.
	if _, held := s.identityHeldFor(r); !held && r.user.ID != 0 {
		return r.redirect(localAddress(r.QueryParam("next")))
	}
	return s.chooseLogin(r, views.AdmittedPage, r.QueryParam("next"), func(name string, login store.Login) (store.User, error) {
		identity, ok := login.(store.Identity)
		if !ok {
			return store.User{}, errIdentityLapsed
		}
		return s.db.CreateAdmittedUser(r.ctx, name, identity)
	})
}
