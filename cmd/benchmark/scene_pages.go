//go:build linux

package main

import (
	"fmt"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
)

const gridPageRows = 25

func (s *scene) report() {
	const first, again = 300 * time.Millisecond, 100 * time.Millisecond
	open := func(int) { s.get("/tasks/%d", s.big) }
	within("report, first time", timed(func() { open(0) }), first)
	p95("report, again", again, open)
	p95("summary, by the API", again, func(int) { s.get("/api/v1/tasks/%d/summary", s.big) })

	rated := func() int64 {
		return gjson.Get(s.get("/api/v1/tasks/%d/summary", s.big), "variants.1.ratings.good").Int()
	}
	before, times := rated(), []time.Duration{}
	for _, position := range s.answered[:20] {
		s.annotate(s.big, position, 1, "rating", "good")
		times = append(times, timed(func() { open(0) }))
	}
	within("report, right after an annotation, p95", percentile(95, times), again)
	atMost("ratings missing from it", float64(before+20-rated()), 0, "")

	within("report of the running task, first time", timed(func() { s.get("/tasks/%d", s.running) }), first)
	within("report of the running task, again, p95", s.whileRunning("/tasks/%d"), again)
	compare := func(turn int) { s.get("/compare?before=%d&after=%d&page=%d", s.earlier, s.big, turn+1) }
	within("run over run, first time", timed(func() { compare(0) }), first)
	within("run over run, next pages, p95", percentile(95, repeat(10, compare)), filterTarget)
}

// whileRunning returns the p95 of a page of the running task. It waits for new results before each request.
func (s *scene) whileRunning(path string) time.Duration {
	var times []time.Duration
	for range 20 {
		for before := s.done(s.running); s.done(s.running) == before; {
			time.Sleep(20 * time.Millisecond)
		}
		times = append(times, timed(func() { s.get(path, s.running) }))
	}
	return percentile(95, times)
}

func (s *scene) pages() {
	for _, path := range []string{
		"/tasks", "/tasks?page=20", "/tasks?q=big", "/tasks?status=running", "/sets", "/sets/2", "/applications", "/models",
		"/knowledge", "/templates", "/people", "/tokens", "/notifications", "/tasks/new", "/api/v1/tasks", "/api/v1/sets",
	} {
		p95(path, pageTarget, func(int) { s.get("%s", path) })
	}
	last := s.rows / gridPageRows
	for i, from := range []int{1, last / 2, last - 39} {
		p95("grid, 40 pages at the "+[]string{"start", "middle", "end"}[i], pageTarget, func(turn int) {
			s.get("/tasks/%d/rows?page=%d", s.big, from+turn)
		})
	}
	p95("grid, with word differences", pageTarget, func(turn int) {
		s.get("/tasks/%d/rows?differences=true&page=%d", s.big, turn+1)
	})
	p95("grid, the means in its heading", pageTarget, func(int) { s.get("/tasks/%d/rows/figures", s.big) })
	within("grid of the running task, p95", s.whileRunning("/tasks/%d/rows"), pageTarget)
	within("grid of the running task, the means, p95", s.whileRunning("/tasks/%d/rows/figures"), pageTarget)
	p95("focus view", pageTarget, func(turn int) { s.get("/tasks/%d/rows/%d", s.big, s.answered[turn*40]) })
	p95("focus view, sorted, unreviewed", pageTarget, func(turn int) {
		s.get("/tasks/%d/rows/%d?review=none&sort=lowest", s.big, s.answered[turn*40])
	})
	p95("save an annotation", pageTarget, func(turn int) { s.annotate(s.big, s.answered[turn], 2, "note", "Too vague.") })
	p95("results by the API, 100 rows", pageTarget, func(turn int) {
		s.get("/api/v1/tasks/%d/results?page=%d", s.big, 1+turn*s.rows/4000)
	})
}

// filters shows the time of the first request for each, and the median of three more.
func (s *scene) filters() {
	filter := func(what, query string) {
		times := repeat(4, func(int) { s.get("/tasks/%d/rows?%s", s.big, query) })
		figure := fmt.Sprintf("%8.1f ms, then %6.1f ms", times[0].Seconds()*1000, percentile(50, times[1:]).Seconds()*1000)
		judge(what, figure, "under 300 ms", percentile(100, times) < filterTarget)
	}
	for _, query := range []string{
		"score=low", "score=low&variant=third", "bin=1", "errors=any", "errors=app", "differ=true", "versus=worse",
		"review=none", "review=not-mine", "review=any", "review=scored&metric=mentions", "disagree=true", "rating=bad",
		"tag=refund", "best=1", "column=topic&value=refund", "column=query&others=true",
		"sort=lowest", "sort=highest&metric=mentions", "sort=losses&variant=second", "sort=gains&review=none",
	} {
		filter(query, query)
	}
	// The first of these also copies the task's text, which a browser asks for when the search box gets the focus.
	for _, term := range []string{"#4242", "refund", "no such words", "保修", "退款订单银行卡", "Warranty Exchange Bank"} {
		filter("search for "+term, "search="+url.QueryEscape(term))
	}
}
