package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"assay/store"
	"assay/web/sso"
	"assay/web/webtest"
)

func admit(admin *webtest.Client, kind, value string, role store.Role) *webtest.Reply {
	return admin.Get("/w/1/people").Submit("#admit", url.Values{"kind": {kind}, "value": {value}, "role": {string(role)}})
}

func TestSSOAdmitsAVerifiedDomainOrAGroup(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin := s.As(store.Admin)
	admit(admin, "domain", " @Example.com ", store.Viewer).WantText("#admissions", "example.com")
	admit(admin, "group", "/ml", store.Analyst)
	outsider := func(name string) claims { return employee(name).with("email", name+"@example.org") }
	for _, c := range []struct {
		person claims
		want   store.Role
	}{
		{employee("verified"), store.Viewer},
		{employee("capitals").with("email", "A@EXAMPLE.COM").with("email_verified", "true"), store.Viewer},
		{employee("unverified").with("email_verified", false), ""},
		{employee("unsaid").with("email_verified", nil), ""},
		{employee("subdomain").with("email", "a@mail.example.com"), ""},
		{employee("suffix").with("email", "a@notexample.com"), ""},
		{employee("quoted").with("email", `"a@example.com"@example.org`), ""},
		{employee("both").with("groups", []string{"sales", "/ml"}), store.Analyst},
		{outsider("one group").with("groups", "/ml"), store.Analyst},
		{outsider("other group").with("groups", []string{"/ml/interns", "/ML"}), ""},
		{claims{"sub": "thin", "userinfo": employee("thin").with("sub", "thin")}, store.Viewer},
		{claims{"sub": "id-of-half", "email": "half@example.com", "userinfo": employee("half")}, store.Viewer},
		{claims{"sub": "id-of-two", "email": "other@example.com", "userinfo": employee("two")}, ""},
		{employee("denied").with("email_verified", false).with("userinfo", employee("denied")), ""},
		{outsider("late").with("userinfo", claims{"sub": "id-of-late", "groups": []string{"/ml"}}), store.Analyst},
		{outsider("mixed up").with("userinfo", claims{"sub": "another", "groups": []string{"/ml"}}), ""},
	} {
		if _, page := s.signIn(c.person); page.Status == http.StatusOK {
			page.Submit("main form", url.Values{"name": {c.person.ID()}}).WantText("h1", "Tasks")
		}
		if got := s.roleOf(c.person.ID()); got != c.want {
			t.Errorf("%s is %q, want %q", c.person.ID(), got, c.want)
		}
	}
}

func TestSSOReadsGroupsFromAnotherClaim(t *testing.T) {
	t.Parallel()
	for name, person := range map[string]claims{
		"realm_access.roles":        employee("nested").with("realm_access", claims{"roles": []string{"ml"}}),
		"https://example.com/roles": employee("namespaced").with("https://example.com/roles", []string{"ml"}),
	} {
		s := newSSOSite(t, false, func(c *sso.Config) { c.GroupsClaim = name })
		admit(s.As(store.Admin), "group", "ml", store.Analyst)
		s.continueAs(s.Stranger(), "/w/1/sets", person).Submit("main form", nil).WantText("h1", "Sets")
	}
}

func TestSSOAdmissionLeavesAnAdminsDecisionsAlone(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin, ctx, person := s.As(store.Admin), t.Context(), employee("member")
	member := s.invited(admin, person, store.Viewer)
	admit(admin, "domain", "example.com", store.Analyst)
	other := must(s.DB.CreateWorkspace(ctx, "Other", admin.User.ID))
	webtest.Check(t, other.SaveAdmission(ctx, store.Admission{Kind: store.ByDomain, Value: "example.com", Role: store.Annotator}))
	s.signIn(person)
	member.Get("/w/2/tasks").WantText("#user-menu", "annotator")
	member.Get("/w/1/tasks").WantText("#user-menu", "viewer")

	webtest.Check(t, s.Workspace.RemoveMember(ctx, member.User.ID))
	s.signIn(person)
	member.Get("/w/1/tasks").WantStatus(http.StatusNotFound)

	// Admissions that end while someone is choosing a name let nobody in.
	_, form := s.signIn(employee("slow"))
	admin.Get("/w/1/people").Submit("#admissions form", nil).WantText("#flash", "still members")
	webtest.Check(t, other.Delete(ctx, admin.User.ID))
	form.Submit("main form", nil).WantStatus(http.StatusConflict)
}

func TestSSOAdmissionFormKeepsWhatItRefuses(t *testing.T) {
	t.Parallel()
	admin := newSSOSite(t, false).As(store.Admin)
	for _, value := range []string{"*.example.com", "a@example.com", "com", "example.com, example.org"} {
		page := admit(admin, "domain", value, store.Analyst).WantStatus(http.StatusUnprocessableEntity).WantText("#admit", "Enter one domain")
		if form := page.Form("#admit"); form.Get("value") != value || form.Get("role") != "analyst" {
			t.Errorf("the form came back as %v", form)
		}
	}
	admit(admin, "group", " ", store.Viewer).WantStatus(http.StatusUnprocessableEntity)
	admit(admin, "group", "ml", "owner").WantStatus(http.StatusUnprocessableEntity)
	admit(admin, "group", "ml", store.Viewer)
	admit(admin, "group", "ml", store.Analyst).WantText("#admissions", "Analyst")
}
