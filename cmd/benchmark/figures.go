//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"
)

// The targets for pages.
const (
	pageTarget   = 50 * time.Millisecond
	filterTarget = 300 * time.Millisecond
)

// missed counts the targets that were missed.
var missed int

// show prints a figure that has no target.
func show(what, format string, args ...any) {
	fmt.Printf("  %-58s %s\n", what, fmt.Sprintf(format, args...))
}

func judge(what, figure, target string, met bool) {
	if !met {
		missed++
		target += "  MISSED"
	}
	show(what, "%-16s target %s", figure, target)
}

func atMost(what string, figure, target float64, unit string) {
	judge(what, fmt.Sprintf("%8.3f %s", figure, unit), fmt.Sprintf("at most %g %s", target, unit), figure <= target)
}

func atLeast(what string, figure, target float64, unit string) {
	judge(what, fmt.Sprintf("%8.3f %s", figure, unit), fmt.Sprintf("at least %g %s", target, unit), figure >= target)
}

// within prints a time against its target, or alone if that is 0.
func within(what string, took, target time.Duration) {
	figure := fmt.Sprintf("%8.1f ms", took.Seconds()*1000)
	if target == 0 {
		show(what, "%s", figure)
		return
	}
	judge(what, figure, fmt.Sprintf("under %d ms", target.Milliseconds()), took < target)
}

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

// repeat times do, giving it the number of each turn.
func repeat(turns int, do func(turn int)) []time.Duration {
	times := make([]time.Duration, turns)
	for turn := range times {
		times[turn] = timed(func() { do(turn) })
	}
	return times
}

// percentile takes the nearest rank.
func percentile(p int, times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)*p+99)/100-1]
}

// p95 prints the 95th percentile of 40 turns.
func p95(what string, target time.Duration, do func(turn int)) {
	within(what+", p95", percentile(95, repeat(40, do)), target)
}

// firstAndAgain times apart the first turn, which may have to fill a cache.
func firstAndAgain(what string, do func(turn int)) {
	within(what+", first time", timed(func() { do(0) }), filterTarget)
	within(what+", again, p95", percentile(95, repeat(5, func(turn int) { do(turn + 1) })), pageTarget)
}
