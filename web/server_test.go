package web_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/static"
	"assay/store"
	"assay/web/webtest"
)

func TestErrorsSuitTheirReader(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	for _, c := range []struct {
		reply      *webtest.Reply
		status     int
		kind, want string
	}{
		{admin.Get("/w/1/models/9"), 404, "text/html", "<h1>Not found"},
		{admin.Get("/w/x/models"), 404, "text/html", "<h1>Not found"},
		{site.Stranger().Get("/nowhere"), 404, "text/html", "does not exist"},
		{admin.HTMX().Get("/w/1/models/9"), 404, "text/plain", "does not exist"},
		{site.Stranger().HTMX().Get("/w/1/models"), 401, "text/plain", "Sign in again"},
		{admin.API().Get("/api/v1/nowhere"), 404, "application/json", `{"error":"This does not exist`},
		{site.As(store.Annotator).Get("/w/1/models"), 403, "text/html", "needs the analyst role"},
	} {
		reply := c.reply.WantStatus(c.status)
		if !strings.HasPrefix(reply.Header.Get("Content-Type"), c.kind) || !strings.Contains(reply.Body, c.want) {
			t.Errorf("%s: got %s %q, want %s with %q", reply.Path, reply.Header.Get("Content-Type"), reply.Body, c.kind, c.want)
		}
		if !strings.HasPrefix(reply.Header.Get("Content-Security-Policy"), "default-src 'self';") {
			t.Errorf("%s has no content security policy", reply.Path)
		}
	}
}

func TestOversizedFormIsRefused(t *testing.T) {
	t.Parallel()
	admin := webtest.New(t).As(store.Admin)
	form := url.Values{"params_text": {strings.Repeat("x", 2<<20)}}.Encode()
	// The second reader hides its length, so it is sent in chunks.
	for _, body := range []io.Reader{strings.NewReader(form), io.MultiReader(strings.NewReader(form))} {
		admin.With("Expect", "100-continue").Do(http.MethodPost, "/w/1/models/new", "application/x-www-form-urlencoded", body).
			WantStatus(http.StatusRequestEntityTooLarge).WantText("main", "2 MB")
	}
}

func TestBrokenDatabaseIsLoggedAndNotShown(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	site.Stranger().Get("/healthz").WantStatus(http.StatusOK)
	webtest.Check(t, site.DB.Close())
	site.Stranger().Get("/healthz").WantStatus(http.StatusInternalServerError)
	reply := admin.Get("/w/1/models").WantStatus(http.StatusInternalServerError)
	if cause := "database is closed"; strings.Contains(reply.Body, cause) || !strings.Contains(site.Log(), cause) {
		t.Errorf("the cause belongs in the log alone:\n%s", site.Log())
	}
}

func TestStaticFilesAreCachedByVersion(t *testing.T) {
	t.Parallel()
	stranger := webtest.New(t).Stranger()
	plain := stranger.With("Accept-Encoding", "identity").Get(static.URL("app.css"))
	if !strings.Contains(plain.Body, "--accent:") || !strings.Contains(plain.Body, ".button") {
		t.Error("the stylesheet lacks one of its files")
	}
	packed := stranger.With("Accept-Encoding", "gzip").Get(static.URL("app.css"))
	if len(packed.Body) > len(plain.Body)/2 || !strings.Contains(packed.Header.Get("Cache-Control"), "immutable") {
		t.Errorf("%d of %d bytes, with %v", len(packed.Body), len(plain.Body), packed.Header)
	}
	if stale := stranger.Get("/static/old/app.css"); strings.Contains(stale.Header.Get("Cache-Control"), "immutable") {
		t.Error("another version's address may be cached for good")
	}
}
