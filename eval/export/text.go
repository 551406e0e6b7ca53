package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/report/table"
	"assay/eval/text"
)

// WriteText writes the summary for a terminal.
func WriteText(ctx context.Context, w io.Writer, s *report.Summary) error {
	out := bufio.NewWriter(w)
	title := text.New("%s: %s", s.Name, subtitle(s))
	if !s.Cause.IsZero() {
		title = text.New("%s: %s. %s", s.Name, subtitle(s), s.Cause)
	}
	fmt.Fprintf(out, "%s\n\n", report.Printable(title.In(ctx)))
	if s.Against != nil {
		for _, line := range append([]text.Message{s.Against.Verdict.Words()}, s.Against.WhatChanged()...) {
			fmt.Fprintln(out, report.Printable(line.In(ctx)))
		}
		fmt.Fprintln(out)
	}
	v := s.Verdict
	for _, line := range slices.Concat([]text.Public{v.Headline}, v.Warnings, []text.Public{v.Detail}, s.CheckLines(), s.Notes) {
		fmt.Fprintln(out, report.Printable(line.In(ctx)))
	}
	writeFindings(ctx, out, s.Opening())
	for _, t := range append(table.All(ctx, s), table.Categories(ctx, s)) {
		if !t.Detail && len(t.Rows()) > 0 {
			writeTextTable(out, t)
		}
	}
	return out.Flush()
}

// writeFindings gives examples for each variant's first finding only, as the page does before a click.
func writeFindings(ctx context.Context, w io.Writer, opening report.Opening) {
	say := func(indent string, words text.Message) {
		fmt.Fprintln(w, indent+report.Printable(strings.Join(strings.Fields(words.In(ctx)), " ")))
	}
	if opening.Withheld {
		say("\n", text.New("The findings are left out until you have finished your blind review."))
	}
	for _, fix := range opening.FixFirst {
		say("\n", fix.Title)
		for i, finding := range fix.Findings {
			say(fmt.Sprintf("  %d. ", i+1), finding.Sentence.Message)
			for _, overlap := range finding.Overlaps {
				say("     ", text.New("Related: %s", overlap.Sentence.Message))
			}
			if i > 0 {
				continue
			}
			for _, e := range finding.Examples {
				say("     ", text.New("Row %d: “%s” got “%s”", e.Row, eval.Shorten(e.Query, 80), eval.Shorten(e.Output, 80)))
			}
		}
	}
}

// subtitle says how large the task is and where it stands.
func subtitle(s *report.Summary) text.Message {
	size := text.Plural(s.Rows, "%d row", "%d rows")
	if len(s.Variants) > 1 {
		size = text.New("%s x %d variants", size, text.Count(len(s.Variants)))
	}
	facts := []text.Message{cmp.Or(statuses[s.Status], text.Verbatim(string(s.Status))), size}
	if s.Progress.Errors > 0 {
		facts = append(facts, text.Plural(s.Progress.Errors, "%d output with errors", "%d outputs with errors"))
	}
	return text.Clauses(facts...)
}

// statuses names each status as an item of a list. A newer server may report one that is not here.
var statuses = map[eval.Status]text.Message{
	eval.Queued:    text.New("queued"),
	eval.Running:   text.New("running"),
	eval.Suspended: text.New("suspended"),
	eval.Succeeded: text.New("succeeded"),
	eval.Failed:    text.New("failed"),
}

// writeTextTable aligns text to the left and figures to the right.
func writeTextTable(w io.Writer, t table.Table) {
	rows := t.Rows()
	var lines [][]string
	for _, row := range append([][]table.Cell{headerOver(rows[0])}, rows...) {
		line := make([]string, len(row))
		for i, c := range row {
			line[i] = c.Text
		}
		lines = append(lines, line)
	}
	widths := make([]int, len(rows[0]))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], displayWidth(cell))
		}
	}
	fmt.Fprintf(w, "\n%s\n", report.Printable(t.Title))
	for _, line := range lines {
		var padded strings.Builder
		for i, cell := range line {
			gap := strings.Repeat(" ", widths[i]-displayWidth(cell))
			if rows[0][i].Kind == table.KindText {
				padded.WriteString("  " + cell + gap)
			} else {
				padded.WriteString("  " + gap + cell)
			}
		}
		fmt.Fprintln(w, strings.TrimRight(report.Printable(padded.String()), " "))
	}
}

// headerOver returns a row's headings, each of its cell's kind so that the two are aligned alike.
func headerOver(row []table.Cell) []table.Cell {
	header := make([]table.Cell, len(row))
	for i, c := range row {
		header[i] = table.Cell{Text: c.Heading, Value: c.Heading, Kind: c.Kind}
	}
	return header
}

// displayWidth counts the columns that a cell takes, two for each Chinese or Japanese character.
func displayWidth(cell string) int {
	columns := 0
	for _, r := range cell {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}
