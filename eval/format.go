package eval

import "strings"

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
	return "", Invalid("", "Results cannot be written as %q. Use .xlsx, .csv or .jsonl.", name)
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
