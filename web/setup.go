package web

import (
	"context"
	"crypto/subtle"
	"net/http"

	"assay/eval/text"
	"assay/jobs"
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
		user, err := s.db.CreateFirstUser(r.ctx, name, login)
		if err != nil {
			return user, err
		}
		if err := s.translateWorkspace(context.WithoutCancel(r.ctx)); err != nil {
			s.log.Error("translate the first workspace", "error", err) // the account matters more
		}
		return user, nil
	})
}

// translateWorkspace gives the first workspace, which was made before anyone's language was known, its name and its
// sample in the language of ctx.
func (s *Server) translateWorkspace(ctx context.Context) error {
	if text.LanguageOf(ctx) == text.English {
		return nil
	}
	if err := s.db.In(store.DefaultWorkspaceID).Rename(ctx, text.T(ctx, "Default@@workspace")); err != nil {
		return err
	}
	return jobs.TranslateSample(ctx, s.jobs)
}
