package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
	"assay/jobs"
	"assay/store"
	"assay/web"
)

type serveCommand struct {
	Addr      string     `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Address to listen on (default 127.0.0.1:8080). Use 0.0.0.0:8080 to reach it from other machines."`
	BaseURL   string     `name:"base-url" placeholder:"URL" help:"Address at which people reach the server, such as https://assay.example.com. Links in alerts, invitations and shared reports begin with it."`
	LogFormat string     `default:"text" enum:"text,json" help:"Format of the log on standard error: text or json."`
	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" help:"Least level to log: debug, info, warn or error."`

	SSO ssoFlags `embed:"" group:"Single sign-on"`
}

// Help is the longer text of assay serve --help.
func (serveCommand) Help() string {
	return `The first start prints a one-time link that creates the admin account.

Example:

    assay serve --addr 0.0.0.0:8080 --data /srv/assay --log-format json`
}

func (c *serveCommand) logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

// baseURL returns --base-url without a closing slash. It takes no path, because the pages link to each other from the root.
func (c *serveCommand) baseURL() (string, error) {
	if c.BaseURL == "" {
		return "", nil
	}
	origin := eval.Origin(c.BaseURL)
	if !strings.EqualFold(origin, strings.TrimSuffix(c.BaseURL, "/")) || call.CheckURL(origin) != nil {
		return "", text.Errorf("--base-url takes a scheme and a host with no path, such as https://assay.example.com.")
	}
	return origin, nil
}

// Run serves until a signal comes.
func (c *serveCommand) Run(p *process) error {
	baseURL, err := c.baseURL()
	if err != nil {
		return exitError{exitBadInput, err}
	}
	provider, err := c.SSO.provider(baseURL)
	if err != nil {
		return exitError{exitBadInput, err}
	}
	log := c.logger(p.stderr)
	listener, err := net.Listen("tcp", c.Addr)
	if err != nil {
		return exitError{exitBadInput, fmt.Errorf("%w. Choose another address with --addr.", err)}
	}
	defer listener.Close()
	db, scheduler, closeAll, err := p.open(log)
	if err != nil {
		return err
	}
	defer closeAll()
	scheduler.BaseURL = baseURL
	scheduler.Serve()
	starting := context.WithoutCancel(p.ctx) // tasks are running already, so a signal must take the orderly way below
	if err := jobs.AddSample(starting, scheduler); err != nil {
		log.Error("add the sample", "error", err)
	}
	warnOfDataDirectory(starting, db, log)
	if provider != nil {
		go checkProvider(p.ctx, provider, log)
	}
	site := web.New(web.Options{
		DB: db, Jobs: scheduler, Log: log, Version: version(), Provider: provider, NoPasswords: c.SSO.NoPasswords,
	})
	if err := greet(starting, p.stdout, site, listener); err != nil {
		return err
	}

	server := &http.Server{
		Handler: site, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		// Long enough for the biggest upload or download on a slow line, and for a trial on a slow model.
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Minute, WriteTimeout: 30 * time.Minute,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	log.Info("serving", "address", listener.Addr().String(), "data", db.Dir(), "version", version())
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-p.ctx.Done():
	}
	scheduler.Stop()
	log.Info("Stopping. Calls in flight get a few seconds to finish.")
	ctx, cancel := context.WithTimeout(context.Background(), jobs.Grace)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// warnOfDataDirectory logs what whoever runs the server should see to, but which does not keep it from serving.
func warnOfDataDirectory(ctx context.Context, db *store.DB, log *slog.Logger) {
	if locked, err := db.LockedSecrets(ctx); err != nil {
		log.Error("check the saved keys", "error", err)
	} else if len(locked) > 0 {
		log.Warn(store.ErrLocked.Error(), "locked", len(locked))
	}
	for _, name := range db.UpgradeCopies() {
		log.Warn("The copy made before an upgrade still holds whatever has been deleted since. "+
			"Delete it once you trust the upgrade.", "file", name)
	}
}

func greet(ctx context.Context, out io.Writer, site *web.Server, listener net.Listener) error {
	address := listener.Addr().(*net.TCPAddr)
	base := "http://" + address.String()
	if address.IP.IsUnspecified() {
		base = fmt.Sprintf("http://localhost:%d", address.Port)
	}
	fmt.Fprintln(out, "Assay is running at", base)
	path, err := site.SetupPath(ctx)
	if path != "" {
		fmt.Fprintf(out, "Open this one-time link to create the admin account:\n\n    %s%s\n\n", base, path)
	}
	return err
}
