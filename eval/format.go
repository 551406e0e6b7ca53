package eval

import (
	"slices"
	"strings"
)

// Format is a kind of file that a task is written as. Its value is the file's extension, without the dot.
type Format string

// The formats.
const (
	XLSX     Format = "xlsx"
	CSV      Format = "csv"
	JSONL    Format = "jsonl"
	HTML     Format = "html"
	Markdown Format = "md"
	JUnit    Format = "xml"
)

var (
	// Formats lists the formats that hold every row.
	Formats = []Format{XLSX, CSV, JSONL}
	// SummaryFormats lists those that hold only the summary.
	SummaryFormats = []Format{HTML, Markdown, JUnit}
)

// ParseFormat finds a format by its name, or by the extension of a file's name.
func ParseFormat(name string) (Format, error) {
	format := Format(strings.ToLower(name[strings.LastIndex(name, ".")+1:]))
	if slices.Contains(Formats, format) || format.IsSummary() {
		return format, nil
	}
	return "", Invalid("", "Results cannot be written as %q. Use .xlsx, .csv or .jsonl; or, for the summary, .html, .md or .xml.", name)
}

// IsSummary reports whether the format is one of SummaryFormats.
func (f Format) IsSummary() bool { return slices.Contains(SummaryFormats, f) }

var contentTypes = map[Format]string{
	XLSX:     "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	CSV:      "text/csv; charset=utf-8",
	JSONL:    "application/x-ndjson",
	HTML:     "text/html; charset=utf-8",
	Markdown: "text/markdown; charset=utf-8",
	JUnit:    "application/xml",
}

// ContentType returns the format's media type.
func (f Format) ContentType() string { return contentTypes[f] }
