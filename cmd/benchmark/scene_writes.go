//go:build linux

package main

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	_ "modernc.org/sqlite" // the driver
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

// deletion saves an annotation on another task every 10 ms until the last of the deleted rows is gone.
// No page says when that is, so it looks in the database.
func (s *scene) deletion() {
	db := must(sql.Open("sqlite", "file:"+filepath.Join(s.dir, "assay.db")+"?mode=ro"))
	defer db.Close()
	// Timed apart, because a task's first annotation indexes its inputs.
	within("a task's first annotation", timed(func() { s.annotate(s.earlier, 0, 0, "note", "first") }), pageTarget)
	within("delete the big task", timed(func() {
		s.send(http.MethodDelete, fmt.Sprintf("/api/v1/tasks/%d", s.big), "", "")
	}), 100*time.Millisecond)
	var times []time.Duration
	within("until its rows are gone", timed(func() {
		for left := true; left; time.Sleep(10 * time.Millisecond) {
			times = append(times, timed(func() { s.annotate(s.earlier, len(times)%s.rows, 0, "note", fmt.Sprint(len(times))) }))
			check(db.QueryRow(`SELECT count(*) FROM tasks WHERE id = ?`, s.big).Scan(&left))
		}
	}), 0)
	within(fmt.Sprintf("slowest of %d writes meanwhile", len(times)), percentile(100, times), 100*time.Millisecond)
}
