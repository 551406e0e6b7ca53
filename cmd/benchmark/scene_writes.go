//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

// annotators has each person open a row, and rate its outputs one by one, a second apart on average.
// That is as fast as someone who only skims.
func (s *scene) annotators() {
	const rowsEach = 4
	var opens, saves [annotators][]time.Duration
	together(annotators, annotators, func(i int) {
		p, random := s.people[i], rand.New(rand.NewPCG(uint64(i), 0))
		time.Sleep(time.Duration(random.Int64N(int64(time.Second))))
		for _, position := range s.answered[100+i*rowsEach:][:rowsEach] {
			opens[i] = append(opens[i], timed(func() { p.get("/tasks/%d/rows/%d?review=not-mine", s.big, position) }))
			for variant := range variants {
				time.Sleep(time.Second/2 + time.Duration(random.Int64N(int64(time.Second))))
				saves[i] = append(saves[i], timed(func() { p.annotate(s.big, position, variant, "rating", "bad") }))
			}
		}
	})
	within("20 people, a rating a second each: open a row, p95", percentile(95, slices.Concat(opens[:]...)), pageTarget)
	within("20 people, a rating a second each: save, p95", percentile(95, slices.Concat(saves[:]...)), pageTarget)
}

// deletion saves an annotation on another task every 10 ms, until the server's work has fallen back to what it was.
// Nothing else shows from outside that the last of the deleted rows is gone.
func (s *scene) deletion() {
	var times []time.Duration
	busyFor := func(period time.Duration) time.Duration {
		before := s.cpu()
		for began := time.Now(); time.Since(began) < period; time.Sleep(10 * time.Millisecond) {
			times = append(times, timed(func() { s.annotate(s.earlier, len(times)%s.rows, 0, "note", fmt.Sprint(len(times))) }))
		}
		return s.cpu() - before
	}
	usual := busyFor(2 * time.Second)
	within("slowest write before", percentile(100, times), 0)
	times = nil
	within("delete the big task", timed(func() {
		s.send(http.MethodDelete, fmt.Sprintf("/api/v1/tasks/%d", s.big), "", "")
	}), 100*time.Millisecond)
	seconds := 2
	for busyFor(2*time.Second) > usual*5/4 && seconds < 30 || seconds < 10 {
		seconds += 2
	}
	within(fmt.Sprintf("slowest of %d writes in the next %d s", len(times), seconds), percentile(100, times), 100*time.Millisecond)
}
