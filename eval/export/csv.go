package export

import (
	"bufio"
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
)

// byteOrderMark makes Excel read the file as UTF-8.
const byteOrderMark = "\ufeff"

func (e writer) writeCSV(ctx context.Context, w io.Writer) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out, columns := csv.NewWriter(bufio.NewWriterSize(w, 64<<10)), e.details(ctx)
	record := make([]string, len(columns))
	for i, c := range columns {
		record[i] = Defuse(c.name)
	}
	if err := out.Write(record); err != nil {
		return err
	}
	err := e.eachLine(ctx, func(line *eval.Line) error {
		for i, c := range columns {
			record[i] = csvField(c.value(line))
		}
		return out.Write(record)
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

func csvField(value any) string {
	switch value := value.(type) {
	case string:
		return Defuse(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return ""
}

// Defuse puts an apostrophe before a CSV field that a spreadsheet could take for a formula.
func Defuse(text string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}))
	if !strings.ContainsRune("=+-@＝＋－＠", first) && !strings.HasPrefix(text, "\t") && !strings.HasPrefix(text, "\r") {
		return text
	}
	if _, ok := plainNumber(text); ok {
		return text
	}
	return "'" + text
}

// plainNumber reads a decimal number. Unlike strconv, it takes neither "-Inf" nor hexadecimal.
func plainNumber(text string) (float64, bool) {
	if text == "" || strings.Trim(text, "0123456789.eE+-") != "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}
