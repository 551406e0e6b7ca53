//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// median runs work a few times, and returns the run that took the middle time.
func median(times int, tool func(work) (cost, error), w work) (cost, error) {
	costs := make([]cost, times)
	for i := range costs {
		var err error
		if costs[i], err = tool(w); err != nil {
			return cost{}, err
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return costs[times/2], nil
}

// both shows Assay's median of three runs, and then promptfoo's one run on theirRows rows.
func (b *bench) both(w work, theirRows int, remark func(cost) string) error {
	ours, err := median(3, b.assay, w)
	if err != nil {
		return err
	}
	show(fmt.Sprintf("Assay, %d rows", w.rows), "%s%s", ours, remark(ours))
	if b.promptfoo == "" || theirRows == 0 {
		return nil
	}
	w.rows = theirRows
	theirs, err := b.runPromptfoo(w)
	if err != nil {
		return err
	}
	show(fmt.Sprintf("promptfoo, %d rows", w.rows), "%s%s", theirs, remark(theirs))
	show("Assay against promptfoo", "%.1fx the rows a second, in %.2fx the memory", ours.rate()/theirs.rate(), ours.mebibytes/theirs.mebibytes)
	return nil
}

func plain(cost) string { return "" }

func (b *bench) oneRow() error { return b.both(work{rows: 1, chunks: 5}, 1, plain) }

func (b *bench) throughput() error { return b.both(work{rows: 10_000, chunks: 5}, 10_000, plain) }

func (b *bench) manyChunks() error { return b.both(work{rows: 10_000, chunks: 200}, 0, plain) }

// promptfoo gets fewer rows where it would take a quarter of an hour.
func (b *bench) python() error { return b.both(work{rows: 10_000, python: true}, 1000, plain) }

func (b *bench) slowProvider() error {
	const delay = 200 * time.Millisecond
	return b.both(work{rows: 2000, chunks: 5, delay: delay}, 2000, func(c cost) string {
		ideal := 2 * delay * time.Duration(c.rows) / callsInFlight
		return fmt.Sprintf("  %.3fx the ideal time", c.elapsed.Seconds()/ideal.Seconds())
	})
}

func (b *bench) growth() error {
	small, err := median(3, b.assay, work{rows: 10_000, chunks: 5})
	if err != nil {
		return err
	}
	return b.both(work{rows: 100_000, chunks: 5}, 0, func(c cost) string {
		return fmt.Sprintf("  %.1fx the time and %.2fx the memory of 10000 rows",
			c.elapsed.Seconds()/small.elapsed.Seconds(), c.mebibytes/small.mebibytes)
	})
}
