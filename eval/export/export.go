// Package export writes a task's results for use elsewhere: as a workbook, CSV or JSONL.
// It writes the summary alone as HTML, Markdown, JUnit, or text for a terminal.
package export

import (
	"context"
	"fmt"
	"io"

	"assay/eval"
	"assay/eval/report"
)

// Write streams a task's results to w. Its memory does not grow with the rows' text.
// A workbook and a CSV file have their messages in the language of ctx. JSONL is for programs, and has them in English.
// A large workbook passes through files in tempDir or, if that is "", in the system's folder for temporary files.
func Write(
	ctx context.Context, w io.Writer, format eval.Format, task eval.Task, summary *report.Summary, src report.Source, tempDir string,
) error {
	if task.Frozen == nil {
		return report.ErrDraft
	}
	reviews, err := report.LoadReviews(ctx, task.Frozen, src)
	if err != nil {
		return err
	}
	measures, err := src.RowMeasures(ctx)
	if err != nil {
		return fmt.Errorf("reading results: %w", err)
	}
	themes, err := src.ThemeSearches(ctx)
	if err != nil {
		return fmt.Errorf("reading themes: %w", err)
	}
	e := writer{task: task, summary: summary, src: src, reviews: reviews, measures: measures, themes: themes}
	switch format {
	case eval.XLSX:
		return e.writeWorkbook(ctx, w, tempDir)
	case eval.CSV:
		return e.writeCSV(ctx, w)
	case eval.JSONL:
		return e.writeJSONL(ctx, w)
	}
	return fmt.Errorf("unknown format %q", format)
}

// writer is one file being written.
type writer struct {
	task     eval.Task
	summary  *report.Summary
	src      report.Source
	reviews  *report.Reviews
	measures eval.Measures
	themes   eval.ThemeSearches
}

// annotationsOn returns the annotations of a row in the line's repeat, newest first.
func (e writer) annotationsOn(line *eval.Line) []eval.Annotation {
	return e.reviews.OfRepeat(line.Repeat).Annotations(line.Row.Position)
}

func (e writer) eachLine(ctx context.Context, write func(*eval.Line) error) error {
	for line, err := range e.src.Lines(ctx) {
		if err != nil {
			return fmt.Errorf("reading results: %w", err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := write(&line); err != nil {
			return err
		}
	}
	return nil
}
