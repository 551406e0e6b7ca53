package web_test

import (
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/docs"
	"assay/store"
	"assay/views"
	"assay/web/webtest"
)

// manualWalk follows links as a reader who is not signed in would.
type manualWalk struct {
	t      *testing.T
	client *webtest.Client
	seen   map[string]*webtest.Reply
}

func (w manualWalk) follow(from *url.URL, link string) {
	to := must(from.Parse(link))
	if to.IsAbs() {
		return
	}
	reply, seen := w.seen[to.Path]
	if !seen {
		reply = w.client.Get(to.Path)
		w.seen[to.Path] = reply
	}
	switch {
	case reply.Status != http.StatusOK:
		w.t.Errorf("%s links to %s, which answers %d", from.Path, link, reply.Status)
	case to.Fragment != "" && reply.Find(`[id="`+to.Fragment+`"]`).Length() == 0:
		w.t.Errorf("%s links to %s, which has no such heading", from.Path, link)
	}
	if !seen && strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html") {
		for _, element := range reply.Find(".manual a, .manual img").EachIter() {
			w.follow(to, element.AttrOr("href", element.AttrOr("src", "")))
		}
	}
}

func TestEveryLinkToAndInTheManualWorks(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	walk, root := manualWalk{t, site.Stranger(), map[string]*webtest.Reply{}}, &url.URL{Path: "/"}
	walk.follow(root, views.ManualURL(views.ManualContents))
	webtest.Check(t, fs.WalkDir(docs.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() && walk.seen[views.ManualURL(name)] == nil {
			t.Errorf("no page of the manual leads to %s", name)
		}
		return err
	}))

	w := newChineseWorld(t, site)
	for _, route := range site.Server.RegisteredRoutes() {
		if ruledRoutes()[route] == anyone {
			continue
		}
		for _, page := range pagesOf(route) {
			if help, found := w.admin.Get(w.fill(page)).Find("#help").Attr("href"); found {
				walk.follow(&url.URL{Path: page}, help)
			}
		}
	}
}

func TestTheManualServesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	client := webtest.New(t).As(store.Viewer)
	client.Get("/help").WantText("h1", "manual")
	for _, path := range []string{"docs", "docs/guides", "docs/docs.go", "docs/..%2fgo.mod", "testdata/sample.go", "web/routes.go"} {
		client.Get("/help/" + path).WantStatus(http.StatusNotFound)
	}
	// A knowledge base's Markdown is for uploading, so it is not made into a page.
	if reply := client.Get("/help/testdata/examples/help/returns.md"); !strings.HasPrefix(reply.Body, "# Returns") ||
		reply.Header.Get("Content-Disposition") != "attachment; filename=returns.md" {
		t.Errorf("the example came as %v: %s", reply.Header, reply.Body)
	}
}
