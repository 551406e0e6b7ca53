package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/store"
	"assay/web/webtest"
)

func TestEndedSignInLosesNoInput(t *testing.T) {
	t.Parallel()
	site, provider := webtest.New(t), keyedProvider(t)
	admin := site.As(store.Admin)
	b := admin.Browser()
	endSignIn := func() { webtest.Eval[int](b, `fetch("/sign-out", {method: "POST"}).then((r) => r.status)`) }

	// An ordinary form.
	b.Open("/w/1/tokens")
	b.Fill("#name", "typed before")
	endSignIn()
	b.Press("Create token")
	b.Press("Not now")
	b.WaitText("#toast", "sign-in has ended")
	b.Press("Try again")
	b.Fill("#sign-in-password", "wrong")
	b.Keys(kb.Enter)
	b.WaitText("dialog", "do not match")
	b.Audit("sign-in-again")
	b.Fill("#sign-in-password", webtest.Password)
	b.Keys(kb.Enter)
	b.WaitText("tbody", "typed before")

	// A form that htmx sends.
	b.Open("/w/1/models/new")
	b.Fill("#base_url", provider.URL)
	b.Fill("#model", "typed before")
	endSignIn()
	b.Press("Save model")
	b.Fill("#sign-in-password", webtest.Password)
	b.Keys(kb.Enter)
	b.WaitText("tbody", "typed before")
}

func TestFailedRequestKeepsThePageAndRetries(t *testing.T) {
	t.Parallel()
	site, provider := webtest.New(t), keyedProvider(t)
	b := site.As(store.Admin).Browser()
	b.Open("/w/1/models/new")
	b.Fill("#base_url", provider.URL)
	b.Fill("#model", "small")
	b.Fill("#key", modelKey)

	for _, c := range []struct{ failure, button, at, want string }{
		{`Promise.reject(new TypeError("Failed to fetch"))`, "Test", "#model-test", "works"},
		{`new Response("<h1>Bad Gateway</h1>", {status: 502, headers: {"Content-Type": "text/html"}})`, "Save model", "#flash", "saved"},
	} {
		b.Wait(`(window.realFetch = fetch, window.fetch = async () => ` + c.failure + `)`)
		b.Press(c.button)
		b.WaitText("#toast", "could not be reached")
		b.Audit("request-failed")
		b.Wait(`window.fetch = realFetch`)
		b.Press("Try again")
		b.WaitText(c.at, c.want)
		b.WaitGone("#toast")
	}
}
