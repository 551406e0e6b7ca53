package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

func TestSignInReturnsOnlyToThisSite(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	name := site.As(store.Admin).User.Name
	site.Stranger().Get("/w/1/models?page=2").Submit("main form", url.Values{"name": {name}, "password": {webtest.Password}}).
		WantText("h1", "Models")
	for _, next := range []string{"https://example.test/", "//example.test", `/\example.test`, "/\t/example.test", ""} {
		reply := site.Stranger().Staying().Post("/sign-in", url.Values{"name": {name}, "password": {webtest.Password}, "next": {next}})
		if got := reply.Header.Get("Location"); got != "/" {
			t.Errorf("%q leads to %q", next, got)
		}
	}
}

func TestSignOutEndsTheSignInOnTheServer(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	browser := site.Stranger()
	cookie, _, _ := strings.Cut(signIn(browser, site.As(store.Admin).User.Name, webtest.Password).Header.Get("Set-Cookie"), ";")
	copied := site.Stranger().With("Cookie", cookie)
	wantSignedIn(t, copied, true)
	browser.Post("/sign-out", nil).WantText("h1", "Sign in")
	wantSignedIn(t, copied, false)
}

func TestCookiesFollowTheScheme(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	name := site.As(store.Admin).User.Name
	for _, c := range []struct {
		header, value string
		secure        bool
	}{
		{"Origin", site.URL, false},
		{"X-Forwarded-Proto", "https", true},
		{"Origin", strings.Replace(site.URL, "http:", "https:", 1), true},
	} {
		reply := signIn(site.Stranger().With(c.header, c.value), name, webtest.Password).WantStatus(http.StatusSeeOther)
		for _, line := range reply.Header.Values("Set-Cookie") {
			if cookie := must(http.ParseSetCookie(line)); cookie.Secure != c.secure || !cookie.HttpOnly {
				t.Errorf("with %s %s: %s", c.header, c.value, line)
			}
		}
	}
	// On plain HTTP, browsers send Origin but not Sec-Fetch-Site.
	signIn(site.Stranger().With("Origin", "http://example.test"), name, webtest.Password).WantStatus(http.StatusForbidden)
}

func TestGuessingIsLimitedWithoutLockingAnyoneOut(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	name, colleague := site.As(store.Admin).User.Name, site.As(store.Analyst).User.Name
	usual := site.Stranger()
	signIn(usual, name, webtest.Password)
	usual.Post("/sign-out", nil)

	for range 5 {
		signIn(site.Stranger(), name, "guess").WantStatus(http.StatusUnprocessableEntity)
	}
	signIn(site.Stranger(), strings.ToUpper(name), webtest.Password).WantStatus(http.StatusTooManyRequests).WantText("main", "Wait")
	signIn(site.Stranger().With("Cookie", "assay_browser=forged"), name, "guess").WantStatus(http.StatusTooManyRequests)

	signIn(usual, name, webtest.Password).WantStatus(http.StatusSeeOther)
	signIn(site.Stranger(), colleague, webtest.Password).WantStatus(http.StatusSeeOther)
	signIn(site.Stranger().With("X-Forwarded-For", "192.0.2.7"), name, webtest.Password).WantStatus(http.StatusSeeOther)
}

func TestMadeUpForwardedAddressesAreLimitedToo(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	name := site.As(store.Admin).User.Name
	for i := range 1000 {
		client := site.Stranger().With("X-Forwarded-For", fmt.Sprintf("2001:db8:%x::1", i))
		if signIn(client, name, "guess").Status == http.StatusTooManyRequests {
			return
		}
	}
	t.Error("1,000 guesses went through")
}

// signInTogether signs in under each name at once, from one address, and counts the replies by status.
func signInTogether(site *webtest.Site, names []string, password string) map[int]int {
	statuses := make(chan int)
	for _, name := range names {
		go func() { statuses <- signIn(site.Stranger(), name, password).Status }()
	}
	counts := map[int]int{}
	for range names {
		counts[<-statuses]++
	}
	return counts
}

func TestAWholeOfficeSignsInAtOnceButGuessesAtOnceAreStillLimited(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	var office []string
	for range 50 {
		office = append(office, site.As(store.Annotator).User.Name)
	}
	oneAccount := slices.Repeat(office[:1], 50)
	for _, names := range [][]string{office, office, oneAccount} {
		if got := signInTogether(site, names, webtest.Password); got[http.StatusSeeOther] != len(names) {
			t.Errorf("right passwords got %v", got)
		}
	}
	if got := signInTogether(site, oneAccount, "guess"); got[http.StatusUnprocessableEntity] != 5 {
		t.Errorf("guesses got %v", got)
	}
}
