//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
)

// features times the pages around a finished task: those that check it, share it or change its set.
func (s *scene) features() {
	link := must(url.Parse(s.api(fmt.Sprintf("/tasks/%d/links", s.big), `{"shows": {"rows": true, "findings": true}}`).Get("url").Str))
	for _, page := range []string{"themes", "reviews", "links", "schedule/edit", "again"} {
		firstAndAgain("task's "+page, func(int) { s.get("/tasks/%d/%s", s.big, page) })
	}
	for _, format := range []string{"html", "md", "xml"} {
		firstAndAgain("summary as "+format, func(int) { s.get("/api/v1/tasks/%d/export?format=%s", s.big, format) })
	}
	firstAndAgain("read-only link", func(int) { s.get("%s", link.Path) })
	firstAndAgain("wizard, copying the task", func(int) { s.get("/tasks/new?copy=%d", s.big) })
	firstAndAgain("set's editor, a late page", func(turn int) { s.get("/sets/%d?page=%d", s.setID(), s.rows/100-turn) })
}

func (s *scene) setID() int64 {
	return gjson.Get(s.get("/api/v1/sets"), `items.#(name=="big.xlsx").id`).Int()
}

// secondRun runs the big task again with nothing changed, and then edits its set.
// Errors are never reused, so those are the only calls that it may make.
func (s *scene) secondRun() {
	var again int64
	within("run again, only what changed", timed(func() {
		again = s.wait(s.api(fmt.Sprintf("/tasks/%d/again?reuse=true", s.big), ""))
	}), 5*time.Second)
	reused := gjson.Get(s.get("/api/v1/tasks/%d/summary", again), "reused.outputs").Int()
	errors := gjson.Get(s.get("/api/v1/tasks/%d", s.big), "progress.errors").Int()
	atMost("good outputs that were asked for again", float64(int64(s.rows*variants)-errors-reused), 0, "")
	p95("edit a cell of the set", pageTarget, func(turn int) {
		s.send(http.MethodPatch, fmt.Sprintf("/api/v1/sets/%d", s.setID()), "application/json",
			fmt.Sprintf(`{"version": %d, "change": [{"row": %d, "cells": {"reference": "Edited."}}]}`, turn, 2+turn*(s.rows/40)))
	})
}
