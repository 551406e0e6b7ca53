package alert_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/alert"
	"assay/eval/alert/alerttest"
	"assay/eval/call"
	"assay/eval/text"
)

const link = "https://assay.example.com/w/1/tasks/7"

func send(t *testing.T, kind string, access eval.WebhookAccess, verdict string) error {
	to := alert.Target{Kind: kind, WebhookAccess: access, Site: "https://assay.example.com"}
	return alert.Send(t.Context(), call.NewPool().Client(), to, eval.Alert{
		ID: "one", Result: eval.RunWorse, Name: "退款", TaskID: 7, Verdict: text.Verbatim(verdict), Path: "/w/1/tasks/7",
	})
}

func TestEveryServiceTakesAnAlertAndItsRefusalsAreErrors(t *testing.T) {
	for _, kind := range alert.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			service := alerttest.New(t, kind.Name)
			for _, verdict := range []string{"It fell.", "It fell." + strings.Repeat("很差<_😀", 9000)} {
				if err := send(t, kind.Name, service.Access, verdict); err != nil {
					t.Fatal(err)
				}
				if m := <-service.Taken; !strings.Contains(m.Text, "It fell.") || !strings.Contains(m.Text, link) || !strings.Contains(m.Body, "退款") {
					t.Errorf("it reads %q", m.Text)
				}
			}
			if kind.Signing != alert.Unsigned && send(t, kind.Name, eval.WebhookAccess{URL: service.Access.URL, Secret: "other"}, "x") == nil {
				t.Error("a wrong signature counts as delivered")
			}
			service.Busy.Store(true)
			if err := send(t, kind.Name, service.Access, "x"); err == nil || !strings.Contains(err.Error(), "did not take") {
				t.Errorf("a refusal gives %v", err)
			}
		})
	}
}

func TestUsersTextIsNeverAMentionOrALink(t *testing.T) {
	for kind, markup := range map[string][]string{
		"slack": {"<!channel>"}, "discord": {" [here](", " **all"}, "feishu": {"<at", "]("}, "wecom": {"<at"}, "dingtalk": {"<at"},
	} {
		service := alerttest.New(t, kind)
		if err := send(t, kind, service.Access, `<!channel> <at user_id="all"> [here](https://example.com) **all** @all`); err != nil {
			t.Fatal(err)
		}
		m := <-service.Taken
		for _, part := range append(markup, "@all") {
			if strings.Contains(m.Text, part) {
				t.Errorf("%s shows %q", kind, m.Text)
			}
		}
	}
}

func TestASecretOfStandardWebhooksIsDecoded(t *testing.T) {
	service := alerttest.New(t, alert.JSON)
	service.Access.Secret = eval.Secret("whsec_" + base64.StdEncoding.EncodeToString([]byte(alerttest.Key)))
	if err := send(t, alert.JSON, service.Access, "x"); err != nil {
		t.Error(err)
	}
}

func TestErrorsHoldNoPartOfTheURL(t *testing.T) {
	echoing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/drop/path-token" {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprintln(w, "No page at", r.Host, r.URL, r.FormValue("key"), url.QueryEscape(r.URL.String()))
	}))
	defer echoing.Close()
	for _, path := range []string{"/echo/path-token?key=query%2Btoken", "/drop/path-token"} {
		err := send(t, "slack", eval.WebhookAccess{URL: eval.Secret(echoing.URL + path)}, "x")
		if err == nil || strings.Contains(err.Error(), "token") || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("%s gives %v", path, err)
		}
	}
}

func TestAnErrorKeepsTheNameOfTheParameterAtFault(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"errcode": 310000, "errmsg": "invalid timestamp"}`)
	}))
	defer service.Close()
	err := send(t, "dingtalk", eval.WebhookAccess{URL: eval.Secret(service.URL), Secret: "secret"}, "x")
	if err == nil || !strings.Contains(err.Error(), "invalid timestamp") {
		t.Errorf("got %v", err)
	}
}

func TestARedirectToAnotherServerIsNotFollowed(t *testing.T) {
	other := alerttest.New(t, "slack")
	redirecting := httptest.NewServer(http.RedirectHandler(string(other.Access.URL), http.StatusTemporaryRedirect))
	defer redirecting.Close()
	if err := send(t, "slack", eval.WebhookAccess{URL: eval.Secret(redirecting.URL)}, "x"); err == nil || len(other.Taken) > 0 {
		t.Errorf("got %v, and the other server took %d messages", err, len(other.Taken))
	}
}

func TestCheckNamesTheFieldAtFault(t *testing.T) {
	const local = "http://127.0.0.1/hook?key=k"
	for _, c := range []struct {
		kind        string
		url, secret eval.Secret
		field       string
	}{
		{"feishu", local, "", ""},
		{"slack", "", "", "url"},
		{"slack", "ftp://127.0.0.1/hook", "", "url"},
		{"slack", local + " and more", "", "url"},
		{"slack", "http://0x7f.1/hook", "", "url"}, // the address guard refuses this spelling of an address
		{"slack", local, "s", "secret"},
		{"json", local, "", "secret"},
		{"json", local, "whsec_!", "secret"},
		{"email", local, "", "kind"},
	} {
		problems := eval.ProblemsIn(alert.Check(eval.Webhook{Name: "team", Kind: c.kind}, eval.WebhookAccess{URL: c.url, Secret: c.secret}))
		if c.field == "" && problems != nil || c.field != "" && (len(problems) != 1 || !problems.Has(c.field)) {
			t.Errorf("%s at %s: got %v, want a problem with %q", c.kind, string(c.url), problems, c.field)
		}
	}
}
