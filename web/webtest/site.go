// Package webtest runs the real server for tests, and visits it over HTTP or in Chromium.
package webtest

import (
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"assay/jobs"
	"assay/store"
	"assay/store/storetest"
	"assay/web"
)

// Password is that of every account that a Site creates.
const Password = "a long enough password"

// Site is a server on a new database, with its scheduler. It stops with the test.
type Site struct {
	URL    string
	Server *web.Server
	DB     *store.DB
	Jobs   *jobs.Scheduler
	// Workspace is the Default workspace, whose pages are under /w/1.
	Workspace store.Workspace

	t      testing.TB
	log    logBuffer
	people int
}

// New starts a site that has no accounts yet. Each of adjust may change the server's options, given its address.
func New(t testing.TB, adjust ...func(url string, options *web.Options)) *Site {
	t.Helper()
	s := &Site{t: t, DB: storetest.Open(t)}
	s.Workspace = s.DB.In(store.DefaultWorkspaceID)
	log := slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	var err error
	s.Jobs, err = jobs.New(s.DB, log)
	Check(t, err)
	t.Cleanup(s.Jobs.Close)
	s.Jobs.Serve()
	listener := httptest.NewUnstartedServer(nil)
	s.URL = "http://" + listener.Listener.Addr().String()
	options := web.Options{DB: s.DB, Jobs: s.Jobs, Log: log, Version: "test"}
	for _, change := range adjust {
		change(s.URL, &options)
	}
	s.Server = web.New(options)
	listener.Config.Handler = s.Server
	listener.Start()
	t.Cleanup(func() {
		listener.Close()
		for line := range strings.Lines(s.Log()) {
			if t.Failed() && strings.Contains(line, "level=ERROR") {
				t.Log(line)
			}
		}
	})
	return s
}

// As returns a signed-in client for a new member of the Default workspace.
func (s *Site) As(role store.Role) *Client {
	s.t.Helper()
	s.people++
	return s.Member(s.Workspace, fmt.Sprintf("%s%d", role, s.people), role)
}

// Member returns a signed-in client for a new member of any workspace.
func (s *Site) Member(workspace store.Workspace, name string, role store.Role) *Client {
	s.t.Helper()
	hash, err := store.HashPassword(Password)
	Check(s.t, err)
	client := s.Stranger()
	client.Workspace = workspace
	client.User, err = workspace.CreateUser(s.t.Context(), name, hash, role)
	Check(s.t, err)
	credential, err := s.DB.SignIn(s.t.Context(), name, Password)
	Check(s.t, err)
	client.setSignIn(credential)
	return client
}

// Log returns all that the server and the scheduler have logged, at every level.
func (s *Site) Log() string {
	s.log.Lock()
	defer s.log.Unlock()
	return s.log.text.String()
}

type logBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(line)
}

// Check ends the test if err is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
