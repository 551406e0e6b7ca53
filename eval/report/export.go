package report

import (
	"context"
	"fmt"
	"io"
	"strings"

	"assay/eval"
)

// Format is a kind of results file. Its value is the file's extension, without the dot.
type Format string

// The formats.
const (
	XLSX  Format = "xlsx"
	CSV   Format = "csv"
	JSONL Format = "jsonl"
)

// Formats lists every format.
var Formats = []Format{XLSX, CSV, JSONL}

// ParseFormat finds a format by its name, or by the extension of a file's name.
func ParseFormat(name string) (Format, error) {
	extension := strings.ToLower(name[strings.LastIndex(name, ".")+1:])
	for _, format := range Formats {
		if extension == string(format) {
			return format, nil
		}
	}
	return "", eval.Invalid("", "Results cannot be written as %q. Use .xlsx, .csv or .jsonl.", name)
}

// ContentType returns the format's media type.
func (f Format) ContentType() string {
	switch f {
	case XLSX:
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	case CSV:
		return "text/csv; charset=utf-8"
	}
	return "application/x-ndjson"
}

// Export streams a task's results to w. Its memory does not grow with the rows' text.
func Export(ctx context.Context, w io.Writer, format Format, task eval.Task, summary *Summary, src Source) error {
	if task.Frozen == nil {
		return errDraft
	}
	reviews, err := LoadReviews(ctx, task.Frozen, src)
	if err != nil {
		return err
	}
	measures, err := src.Measures(ctx)
	if err != nil {
		return fmt.Errorf("reading results: %w", err)
	}
	e := export{task: task, summary: summary, src: src, reviews: reviews, measures: measures}
	switch format {
	case XLSX:
		return e.writeWorkbook(ctx, w)
	case CSV:
		return e.writeCSV(ctx, w)
	case JSONL:
		return e.writeJSONL(ctx, w)
	}
	return fmt.Errorf("unknown format %q", format)
}

// export is one file being written.
type export struct {
	task     eval.Task
	summary  *Summary
	src      Source
	reviews  *Reviews
	measures eval.Measures
}

func (e export) eachLine(ctx context.Context, write func(*eval.Line) error) error {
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
