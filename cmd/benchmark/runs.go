//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// memoryTarget is in MiB.
const memoryTarget = 100

// ours shows Assay's median of three runs, or its one run where that takes over ten seconds.
func (b *bench) ours(w work) cost {
	costs := []cost{b.assay(w)}
	if costs[0].elapsed < 10*time.Second {
		costs = append(costs, b.assay(w), b.assay(w))
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.elapsed, b.elapsed) })
	show(fmt.Sprintf("Assay, %d rows", w.rows), "%s", costs[len(costs)/2])
	return costs[len(costs)/2]
}

// versus shows promptfoo's one run, and how many times its rate Assay reached.
func (b *bench) versus(ours cost, w work, target float64) {
	if b.promptfoo == "" {
		return
	}
	theirs := b.runPromptfoo(w)
	show(fmt.Sprintf("promptfoo, %d rows", w.rows), "%s", theirs)
	atLeast("rows a second, against promptfoo", ours.rate()/theirs.rate(), target, "x")
}

func (b *bench) oneRow() {
	w := work{rows: 1, chunks: 5}
	c := b.ours(w)
	within("time", c.elapsed, 150*time.Millisecond)
	b.versus(c, w, 1)
}

func (b *bench) throughput() {
	w := work{rows: 10_000, chunks: 5}
	c := b.ours(w)
	atMost("peak memory", c.mebibytes, 60, "MiB")
	b.versus(c, w, 45)
}

func (b *bench) toWorkbook() {
	atMost("peak memory", b.ours(work{rows: 10_000, chunks: 5, workbook: true}).mebibytes, memoryTarget, "MiB")
}

func (b *bench) manyChunks() {
	c := b.ours(work{rows: 10_000, chunks: 200})
	atLeast("rows a second, 200 chunks an answer", c.rate(), 3000, "")
	atMost("peak memory", c.mebibytes, memoryTarget, "MiB")
}

func (b *bench) rateLimit() {
	for _, inFlight := range []int{4, callsInFlight, 500} {
		c := b.ours(work{rows: 1200, chunks: 5, limitedInFlight: inFlight})
		atLeast(fmt.Sprintf("share of the provider's rate, %d calls in flight", inFlight), 100*c.rate()/admittedPerSecond, 90, "%")
	}
}

// promptfoo gets fewer rows where it would take a quarter of an hour.
func (b *bench) python() {
	b.versus(b.ours(work{rows: 10_000, python: true}), work{rows: 1000, python: true}, 50)
}

func (b *bench) slowProvider() {
	w := work{rows: 2000, chunks: 5, delay: 200 * time.Millisecond}
	c, ideal := b.ours(w), 2*w.delay*time.Duration(w.rows)/callsInFlight
	atMost("time, against the ideal for a 200 ms provider", c.elapsed.Seconds()/ideal.Seconds(), 1.05, "x")
	b.versus(c, w, 1)
}

func (b *bench) conversations() {
	w := work{rows: 10_000, turns: 5, chunks: 5, delay: 200 * time.Millisecond}
	c, ideal := b.ours(w), 2*w.delay*time.Duration(w.rows)/callsInFlight
	atMost("time of 2,000 five-turn conversations, against the ideal", c.elapsed.Seconds()/ideal.Seconds(), 1.1, "x")
}

func (b *bench) growth() {
	small, big := b.ours(work{rows: 10_000, chunks: 5}), b.ours(work{rows: 100_000, chunks: 5})
	atMost("time, for ten times the rows", big.elapsed.Seconds()/small.elapsed.Seconds(), 11, "x")
	atMost("memory, for ten times the rows", big.mebibytes/small.mebibytes, 1.5, "x")
}
