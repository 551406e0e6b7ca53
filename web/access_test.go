package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// stage is what the worlds of the walk share.
type stage struct {
	site     *webtest.Site
	provider *llmtest.Server
	founder  *webtest.Client
}

// visit is one route, and the form to send to it.
type visit struct {
	method, path string
	form         url.Values
}

func (v visit) api() bool { return strings.HasPrefix(v.path, "/api/") }

// as returns a client that signs in as the route expects, and shows redirects instead of following them.
func (v visit) as(client *webtest.Client) *webtest.Client {
	if v.api() {
		client = client.API()
	}
	return client.Staying()
}

func (v visit) send(client *webtest.Client, path string) *webtest.Reply {
	if v.method == http.MethodGet {
		return client.Get(path + "?" + v.form.Encode())
	}
	return client.Do(v.method, path, "application/x-www-form-urlencoded", strings.NewReader(v.form.Encode()))
}

func sentToSignIn(reply *webtest.Reply) bool {
	return reply.Status == http.StatusUnauthorized || strings.HasPrefix(reply.Header.Get("Location"), "/sign-in")
}

func TestEveryRouteKeepsItsRule(t *testing.T) {
	t.Parallel()
	site := newSSOSite(t, false).Site
	s := &stage{site: site, provider: llmtest.New(t, nil), founder: site.As(store.Admin)}
	// One world, with every kind of record, is only ever approached by those who must be kept out.
	victim := s.newWorld(t)
	for _, param := range slices.Sorted(maps.Keys(fixtures)) {
		victim.value(param)
	}
	members := map[store.Role]*webtest.Client{}
	for _, role := range store.Roles {
		members[role] = victim.member(role)
	}

	ruled := ruledRoutes()
	for _, route := range slices.Sorted(slices.Values(site.Server.RegisteredRoutes())) {
		t.Run(route, func(t *testing.T) {
			least, ok := ruled[route]
			if !ok {
				t.Fatal("this route needs a line in rules")
			}
			method, path, _ := strings.Cut(route, " ")
			v, own := visit{method: method, path: path}, s.newWorld(t)
			victim.t = t
			if least != anyone {
				var lesser []*webtest.Client
				for _, role := range store.Roles {
					if !slices.Contains(admitted[least], role) {
						lesser = append(lesser, v.as(members[role].For(t)))
					}
				}
				before := storetest.Dump(t, site.DB, victim.ID)
				refusesStrangers(t, v, victim, members[store.Admin].For(t))
				for _, client := range lesser {
					v.send(client, victim.fill(path)).WantStatus(http.StatusForbidden)
				}
				if least != account {
					keepsWorkspacesApart(t, v, victim, s.newWorld(t))
				}
				if after := storetest.Dump(t, site.DB, victim.ID); after != before {
					t.Errorf("a refused request changed the workspace from\n%s\nto\n%s", before, after)
				}
			}
			admits(t, v, own, least)
		})
	}
}

// refusesStrangers sends the request with no credential, with the wrong kind, and from another site.
func refusesStrangers(t *testing.T, v visit, victim *world, admin *webtest.Client) {
	path, stranger := victim.fill(v.path), victim.site.Stranger().For(t).Staying()
	if reply := v.send(stranger, path); !sentToSignIn(reply) {
		t.Errorf("a stranger got status %d", reply.Status)
	}
	if v.api() {
		v.send(admin, path).WantStatus(http.StatusUnauthorized)
	} else if v.method != http.MethodGet {
		v.send(admin.With("Sec-Fetch-Site", "cross-site"), path).WantStatus(http.StatusForbidden)
	}
}

// keepsWorkspacesApart has another workspace's admin name the victim's records, in the path and then in the form.
func keepsWorkspacesApart(t *testing.T, v visit, victim, outsider *world) {
	client := v.as(outsider.admin)
	hidden := func(reply *webtest.Reply) *webtest.Reply {
		if strings.Contains(reply.Body, victim.mark) || reply.Status >= http.StatusInternalServerError {
			t.Errorf("%s: status %d, or it shows the other workspace: %.300s", reply.Path, reply.Status, reply.Body)
		}
		return reply
	}
	if !v.api() {
		hidden(v.send(client, victim.fill(v.path))).WantStatus(http.StatusNotFound)
	}
	for _, param := range pathParam.FindAllString(v.path, -1) {
		if !victim.isRecord(param[1:]) || param == ":workspace" {
			continue
		}
		// A form may be refused before its record is looked up.
		reply := hidden(v.send(client, outsider.fill(strings.Replace(v.path, param, victim.fill(param), 1))))
		if reply.Status != http.StatusNotFound && (v.method == http.MethodGet || reply.Status < http.StatusBadRequest) {
			t.Errorf("%s with another workspace's %s: status %d", reply.Path, param, reply.Status)
		}
	}
	v.form = url.Values{"name": {"taken"}, "role": {"admin"}, "id": {victim.fill(":model")}}
	for param, value := range victim.values {
		if victim.isRecord(param) {
			for _, key := range []string{param, param + "s", param + "_id"} {
				v.form.Set(key, fmt.Sprint(value))
			}
		}
	}
	hidden(v.send(client, outsider.fill(v.path)))
	if strings.HasSuffix(v.path, "/compare") || strings.Contains(v.path, "/tasks/new") {
		// These name a task in other words. They go one by one, since each can end the request before the next is read.
		for _, key := range []string{"draft", "copy", "rescore", "before", "after"} {
			v.form = url.Values{"name": {key}, key: {victim.fill(":task")}}
			hidden(v.send(client, outsider.fill(v.path)))
		}
	}
	if dump := storetest.Dump(t, outsider.site.DB, outsider.ID); strings.Contains(dump, victim.mark) {
		t.Errorf("a form copied another workspace's record:\n%s", dump)
	}
}

// admits sends the request as each role that may.
func admits(t *testing.T, v visit, own *world, least store.Role) {
	path := own.fill(v.path)
	var clients []*webtest.Client
	if least == anyone {
		clients = append(clients, own.site.Stranger().For(t).Staying())
	} else {
		for _, role := range admitted[least] {
			clients = append(clients, v.as(own.member(role)))
		}
	}
	for _, client := range clients {
		reply := v.send(client, path)
		shutOut := sentToSignIn(reply) && v.path != "/sign-out" && v.path != "/sign-in/join" || reply.Status == http.StatusForbidden
		missing := reply.Status == http.StatusNotFound && v.method == http.MethodGet
		if shutOut || missing || reply.Status >= http.StatusInternalServerError {
			t.Errorf("%s: status %d for someone whom the rule admits (%s and above)", path, reply.Status, least)
		}
	}
}
