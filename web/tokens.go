package web

import (
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/store"
	"assay/views"
)

// tokenOwner returns whose tokens the sender may see and revoke: their own, or for an admin 0, which is everyone's.
func (r *request) tokenOwner() int64 {
	if r.role == store.Admin {
		return 0
	}
	return r.user.ID
}

func (s *Server) listTokens(r *request) error {
	tokens, err := r.workspace.Tokens(r.ctx, r.tokenOwner())
	if err != nil {
		return err
	}
	return r.render(views.TokensPage(views.Tokens{List: tokens}))
}

func (s *Server) createToken(r *request) error {
	name := strings.TrimSpace(r.FormValue("name"))
	credential, refused := r.workspace.CreateToken(r.ctx, r.user.ID, name)
	tokens, err := r.workspace.Tokens(r.ctx, r.tokenOwner())
	if err != nil {
		return err
	}
	if refused != nil {
		return r.renderProblems(refused, func(problems eval.Problems) templ.Component {
			return views.TokensPage(views.Tokens{List: tokens, Name: name, Problems: problems})
		})
	}
	return r.renderCredential(views.TokensPage(views.Tokens{List: tokens, New: views.NewToken(name, credential)}))
}

func (s *Server) revokeToken(r *request) error {
	if err := r.workspace.RevokeToken(r.ctx, r.tokenOwner(), r.id("token")); err != nil {
		return err
	}
	r.flash("The token has been revoked.")
	return r.redirect(r.url("/tokens"))
}
