package web

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"assay/eval"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

func (s *Server) listPeople(r *request) error { return s.showPeople(r, views.NewCredential{}) }

func (s *Server) showPeople(r *request, link views.NewCredential) error {
	people, err := r.people()
	if err != nil {
		return err
	}
	people.Link = link
	return r.renderCredential(views.PeoplePage(people))
}

func (r *request) people() (people views.People, err error) {
	people.Form = rand.Text()
	if people.RoleRevisions, err = r.workspace.Revisions(r.ctx, store.RoleRecord); err != nil {
		return people, err
	}
	if people.Members, err = r.workspace.Members(r.ctx, r.user.ID); err != nil {
		return people, err
	}
	if people.Invitations, err = r.workspace.Invitations(r.ctx); err != nil {
		return people, err
	}
	if people.Admissions, err = r.workspace.Admissions(r.ctx); err != nil {
		return people, err
	}
	people.Colleagues, err = r.workspace.Colleagues(r.ctx, r.user.ID)
	return people, err
}

func (s *Server) invite(r *request) error {
	role := store.Role(r.FormValue("role"))
	code, err := r.workspace.Invite(r.ctx, r.user.ID, role, strings.TrimSpace(r.FormValue("note")))
	if err != nil {
		return err
	}
	return s.showPeople(r, views.InvitationLink(role, s.siteURL(r)+"/invitation/"+code))
}

func (s *Server) revokeInvitation(r *request) error {
	if err := r.workspace.RevokeInvitation(r.ctx, r.id("invitation")); err != nil {
		return err
	}
	r.flash("The invitation has been revoked.")
	return r.redirect(r.url("/people"))
}

func (s *Server) addMember(r *request) error {
	colleagues, err := r.workspace.Colleagues(r.ctx, r.user.ID)
	if err != nil {
		return err
	}
	id := parseID(r.FormValue("member"))
	i := slices.IndexFunc(colleagues, func(c store.Colleague) bool { return c.ID == id })
	if i < 0 {
		return eval.Invalid("member", "Choose someone from the list, or send them an invitation link.")
	}
	if err := r.workspace.AddMember(r.ctx, id, store.Role(r.FormValue("role"))); err != nil {
		return err
	}
	if colleagues[i].Disabled {
		r.flashAs(kit.Warn, "%s is a member again, but the account is disabled. "+
			"Choose “Enable account” in their menu to let them sign in.", colleagues[i].Name)
	} else {
		r.flash("%s is now a member.", colleagues[i].Name)
	}
	return r.redirect(r.url("/people"))
}

func (s *Server) setRole(r *request) error {
	if err := r.guardEdit(store.RoleRecord, r.id("member")); err != nil {
		return err
	}
	role := store.Role(r.FormValue("role"))
	if err := r.workspace.SetRole(r.ctx, r.id("member"), role); errors.Is(err, store.ErrStale) {
		r.flashAs(kit.Warn, "This person’s role was changed while your page was open, so it was not set to %s. "+
			"The list shows the present role. Choose again if you still want to change it.", role)
		return r.redirect(r.url("/people"))
	} else if err != nil {
		return err
	}
	r.flash("The role is now %s.", role)
	return r.backToPeople()
}

func (s *Server) removeMember(r *request) error {
	if err := r.workspace.RemoveMember(r.ctx, r.id("member")); err != nil {
		return err
	}
	r.flash("The membership has ended.")
	return r.backToPeople()
}

// backToPeople sends an admin who changed their own membership to a page that they can still open.
func (r *request) backToPeople() error {
	if r.id("member") == r.user.ID {
		return r.redirect("/")
	}
	return r.redirect(r.url("/people"))
}

func (s *Server) issueReset(r *request) error {
	user, code, err := r.workspace.IssueReset(r.ctx, r.user.ID, r.id("member"))
	if err != nil {
		return err
	}
	return s.showPeople(r, views.ResetLink(user, s.siteURL(r)+"/reset/"+code, s.provider != nil))
}

func (s *Server) disableAccount(r *request) error { return s.setDisabled(r, true) }

func (s *Server) enableAccount(r *request) error { return s.setDisabled(r, false) }

func (s *Server) setDisabled(r *request, disabled bool) error {
	user, err := r.workspace.SetDisabled(r.ctx, r.user.ID, r.id("member"), disabled)
	if err != nil {
		return err
	}
	if disabled {
		r.flash("%s has been signed out and can no longer sign in.", user.Name)
	} else {
		r.flash("%s can sign in again.", user.Name)
	}
	return r.redirect(r.url("/people"))
}
