package export

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/width"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/report/table"
)

// WriteText writes the summary for a terminal.
func WriteText(w io.Writer, s *report.Summary) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s: %s\n\n", report.Printable(s.Name), report.Printable(subtitle(s)))
	for _, line := range append([]string{s.Verdict.Headline, s.Verdict.Detail}, s.Notes...) {
		fmt.Fprintln(out, report.Printable(line))
	}
	for _, t := range table.All(s) {
		if !t.Detail {
			writeTextTable(out, t)
		}
	}
	return out.Flush()
}

// subtitle says how large the task is and where it stands.
func subtitle(s *report.Summary) string {
	text := string(s.Status) + ", " + eval.Plural(s.Rows, "row")
	if len(s.Variants) > 1 {
		text += " x " + eval.Plural(len(s.Variants), "variant")
	}
	if s.Progress.Errors > 0 {
		text += ", " + eval.Plural(s.Progress.Errors, "output") + " with errors"
	}
	if s.Cause != "" {
		text += ". " + s.Cause
	}
	return text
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
		for i, text := range line {
			widths[i] = max(widths[i], displayWidth(text))
		}
	}
	fmt.Fprintf(w, "\n%s\n", report.Printable(t.Title))
	for _, line := range lines {
		var padded strings.Builder
		for i, text := range line {
			gap := strings.Repeat(" ", widths[i]-displayWidth(text))
			if rows[0][i].Kind == table.KindText {
				padded.WriteString("  " + text + gap)
			} else {
				padded.WriteString("  " + gap + text)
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

// displayWidth counts the columns that text takes, two for each Chinese or Japanese character.
func displayWidth(text string) int {
	columns := 0
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}
