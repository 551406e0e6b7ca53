package store

import (
	"context"
	"iter"

	"assay/eval"
)

// pageBytes is how much text a stream reads with one query, unless a single row has more.
const pageBytes = 2 << 20

// excerptLength is more characters of any one text than a list of rows shows or compares.
const excerptLength = 4000

// StreamAt streams the rows at the positions with their results, in that order. It holds few long rows at once.
func (r *Results) StreamAt(ctx context.Context, positions []int) iter.Seq2[eval.Line, error] {
	return func(yield func(eval.Line, error) bool) {
		r.yieldLines(ctx, positions, yield)
	}
}

// ExcerptsAt is LinesAt for a list of rows, which shows only the start of each text.
func (r *Results) ExcerptsAt(ctx context.Context, positions []int) ([]eval.Line, error) {
	return excerptsOf(ctx, r.StreamAt(ctx, positions))
}

func excerptsOf(ctx context.Context, stream iter.Seq2[eval.Line, error]) (lines []eval.Line, _ error) {
	for line, err := range stream {
		if err != nil {
			return nil, err
		}
		line.Shorten(ctx, excerptLength)
		lines = append(lines, line)
	}
	return lines, nil
}

// yieldLines yields the lines at the positions, and reports whether the stream goes on.
func (r *Results) yieldLines(ctx context.Context, positions []int, yield func(eval.Line, error) bool) bool {
	for page, err := range r.pagesOf(ctx, positions) {
		var lines []eval.Line
		if err == nil {
			lines, err = r.LinesAt(ctx, page)
		}
		if err != nil {
			yield(eval.Line{}, err)
			return false
		}
		for _, line := range lines {
			if !yield(line, nil) {
				return false
			}
		}
	}
	return true
}

// pagesOf cuts the positions into pages that can each be read at once: at most pageRows rows, and pageBytes of text.
func (r *Results) pagesOf(ctx context.Context, positions []int) iter.Seq2[[]int, error] {
	return func(yield func([]int, error) bool) {
		// Rows tend to be alike, so each page starts from the length of the one before.
		for rest, length := positions, pageRows; len(rest) > 0; {
			page := rest[:min(length, len(rest))]
			fits, err := r.fitsInPage(ctx, page)
			if err == nil && !fits {
				length = len(page) / 2
				continue
			}
			if !yield(page, err) || err != nil {
				return
			}
			rest, length = rest[len(page):], min(2*len(page), pageRows)
		}
	}
}

// fitsInPage is quick, since SQLite knows the octet_length of a text without reading it.
func (r *Results) fitsInPage(ctx context.Context, positions []int) (bool, error) {
	if len(positions) == 1 {
		return true, nil
	}
	conversations, err := r.turns(ctx)
	if err != nil {
		return false, err
	}
	var rows, results idRanges
	for _, position := range r.withEarlierTurns(conversations, positions) {
		if position < 0 || position >= r.frozen.Rows {
			return false, eval.ErrNotFound
		}
		rows.add(r.id(position), r.id(position)+1)
		results.add(r.resultID(position, 0), r.resultID(position+1, 0))
	}
	return one(ctx, r.db.read, value[bool], `SELECT ?3 >=
		(SELECT total(octet_length(cells)) FROM json_each(?1) AS wanted
		CROSS JOIN rows ON rows.id >= wanted.value ->> 0 AND rows.id < wanted.value ->> 1) +
		(SELECT total(octet_length(text)) + total(octet_length(passages)) + total(octet_length(reasoning)) +
			total(octet_length(tool_calls))
		FROM json_each(?2) AS wanted
		CROSS JOIN outputs ON outputs.id >= wanted.value ->> 0 AND outputs.id < wanted.value ->> 1) +
		(SELECT total(octet_length(by_scorer)) FROM json_each(?2) AS wanted
		CROSS JOIN verdicts ON verdicts.id >= wanted.value ->> 0 AND verdicts.id < wanted.value ->> 1)`,
		asJSON{rows}, asJSON{results}, pageBytes)
}
