package main

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// exitUnhealthy is the status that container engines expect of a failed health check.
const exitUnhealthy = 1

type healthCommand struct {
	Addr string `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"The address that the server was given."`
}

// Run asks for /healthz, for a container that has no other program to do it.
func (c *healthCommand) Run(p *process) error {
	if err := c.ask(p); err != nil {
		return exitError{exitUnhealthy, err}
	}
	fmt.Fprintln(p.stdout, "ok")
	return nil
}

func (c *healthCommand) ask(p *process) error {
	host, port, err := net.SplitHostPort(c.Addr)
	if err != nil {
		return err
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	request, err := http.NewRequestWithContext(p.ctx, http.MethodGet, "http://"+net.JoinHostPort(host, port)+"/healthz", nil)
	if err != nil {
		return err
	}
	// A transport of its own goes through no proxy that the environment names.
	response, err := (&http.Client{Transport: &http.Transport{}, Timeout: 5 * time.Second}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answers %s", response.Status)
	}
	return nil
}
