package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"assay/eval"
)

// scanLines reads one value a line.
func (f jsonFile) scanLines(reader *bufio.Reader, each func(number int, text string) error) error {
	scanner := bufio.NewScanner(reader)
	scanner.Buffer(make([]byte, 16<<10), eval.MaxRowBytes)
	scanner.Split(splitLines)
	number := 1
	for ; scanner.Scan(); number++ {
		// Joining files leaves their byte-order marks at the starts of lines.
		line := strings.TrimFunc(scanner.Text(), eval.Invisible)
		if line == "" {
			continue
		}
		if !json.Valid([]byte(line)) {
			line = withoutNaN(line)
			if err := json.Unmarshal([]byte(line), new(json.RawMessage)); err != nil {
				return f.explain(number, line, cmp.Or(scanner.Err(), err))
			}
		}
		if err := each(number, line); err != nil {
			return err
		}
	}
	return f.explain(number, "", scanner.Err())
}

func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if i := bytes.IndexByte(data[:end], '\r'); i >= 0 {
		end = i
	}
	if length, known := lineEnd(data[end:], atEOF); known && len(data) > 0 {
		return end + length, data[:end], nil
	}
	return 0, nil, nil
}

var stringOrNaN = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\bNaN\b`) })

// withoutNaN puts null where Python wrote NaN for a missing value.
func withoutNaN(line string) string {
	return stringOrNaN().ReplaceAllStringFunc(line, func(match string) string {
		if match == "NaN" {
			return "null"
		}
		return match
	})
}
