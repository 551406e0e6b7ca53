package web_test

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"assay/eval"
	"assay/store"
	"assay/web"
	"assay/web/sso"
	"assay/web/webtest"
)

// ssoSite is a site whose provider, "Example ID", signs in whoever was queued, without asking.
type ssoSite struct {
	*webtest.Site
	t        *testing.T
	provider *mockoidc.MockOIDC
	down     atomic.Bool
}

func newSSOSite(t *testing.T, noPasswords bool, adjust ...func(*sso.Config)) *ssoSite {
	s := &ssoSite{t: t, provider: must(mockoidc.NewServer(nil))}
	webtest.Check(t, s.provider.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if s.down.Load() {
				http.Error(w, "down", http.StatusBadGateway)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}))
	webtest.Check(t, s.provider.Start(must(net.Listen("tcp", "127.0.0.1:0")), nil))
	t.Cleanup(func() { _ = s.provider.Server.Close() })
	s.Site = webtest.New(t, func(address string, options *web.Options) {
		config := sso.Config{
			Name: "Example ID", Issuer: s.provider.Issuer(), BaseURL: address,
			ClientID: s.provider.ClientID, ClientSecret: eval.Secret(s.provider.ClientSecret),
		}
		for _, change := range adjust {
			change(&config)
		}
		options.Provider, options.NoPasswords = sso.New(config), noPasswords
	})
	return s
}

// claims is a person at the provider. Those under "userinfo" are given only at that endpoint.
type claims map[string]any

func employee(name string) claims {
	return claims{"sub": "id-of-" + name, "preferred_username": name, "email": name + "@example.com", "email_verified": true}
}

func (c claims) with(key string, value any) claims {
	other := maps.Clone(c)
	other[key] = value
	return other
}

func (c claims) ID() string { return c["sub"].(string) }

func (c claims) Userinfo([]string) ([]byte, error) { return json.Marshal(c["userinfo"]) }

func (c claims) Claims(_ []string, standard *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	var token jwt.MapClaims
	err := json.Unmarshal(must(json.Marshal(standard)), &token)
	maps.Copy(token, c)
	return token, err
}

// continueAs presses the provider's button on a page.
func (s *ssoSite) continueAs(client *webtest.Client, path string, person claims) *webtest.Reply {
	s.t.Helper()
	s.provider.QueueUser(person)
	return client.Get(client.Get(path).Find(`main a[href^="/sign-in/sso"]`).AttrOr("href", "/no-button"))
}

// signIn returns a new browser, and the page that it ends on.
func (s *ssoSite) signIn(person claims) (*webtest.Client, *webtest.Reply) {
	s.t.Helper()
	client := s.Stranger()
	return client, s.continueAs(client, "/sign-in", person)
}

// invited creates a person's account by an invitation.
func (s *ssoSite) invited(admin *webtest.Client, person claims, role store.Role) *webtest.Client {
	s.t.Helper()
	client, code := s.Stranger(), must(s.Workspace.Invite(s.t.Context(), admin.User.ID, role, ""))
	s.continueAs(client, "/invitation/"+code, person).Submit("main form", nil).WantText("h1", "Tasks")
	client.User, client.Workspace = must(s.DB.UserNamed(s.t.Context(), person["preferred_username"].(string))), s.Workspace
	return client
}

// link links a person to the account of a client.
func (s *ssoSite) link(client *webtest.Client, person claims) *webtest.Reply {
	s.t.Helper()
	s.provider.QueueUser(person)
	leaving := client.Post("/password/link", url.Values{"confirm": {webtest.Password}}).WantStatus(http.StatusOK)
	return client.Get(s.callback(strings.TrimPrefix(leaving.Header.Get("Refresh"), "0; url=")))
}

// callback visits the provider, and returns the path that it sends the browser back to.
func (s *ssoSite) callback(address string) string {
	response, err := http.DefaultTransport.RoundTrip(must(http.NewRequest(http.MethodGet, address, nil)))
	webtest.Check(s.t, err)
	defer response.Body.Close()
	return strings.TrimPrefix(response.Header.Get("Location"), s.URL)
}

// roleOf returns "" for someone who has no account, or is not in the Default workspace.
func (s *ssoSite) roleOf(name string) store.Role {
	for _, member := range must(s.Workspace.Members(s.t.Context(), 0)) {
		if member.Name == name {
			return member.Role
		}
	}
	return ""
}

func wantSignedOut(t *testing.T, client *webtest.Client) {
	t.Helper()
	if status := client.HTMX().Get("/sign-in/check").Status; status != http.StatusUnauthorized {
		t.Errorf("the browser is signed in: status %d", status)
	}
}
