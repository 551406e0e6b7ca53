package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// jsonFile is JSON Lines, whose rows are numbered by line, or a JSON array, whose rows are numbered from 1.
type jsonFile struct {
	textFile
	// list is the array that holds the rows, if it lies inside an object.
	list *objectList
	// bare is set if the rows are lists of messages, with no object around them.
	bare bareLists
}

func (f jsonFile) scan(ctx context.Context, each func(record) error) error {
	reader := f.reader(ctx)
	start, _ := reader.Peek(1024)
	first, _, _ := strings.Cut(strings.TrimSpace(string(start)), "\n")
	values := f.scanLines
	if f.list != nil {
		if _, err := reader.Discard(int(f.list.offset)); err != nil {
			return f.explain(1, "", err)
		}
		values = f.scanValues
	} else if f.bare != notBare {
		values = f.scanBareLists
	} else if strings.HasPrefix(first, "[") || strings.TrimSpace(first) == "{" {
		values = f.scanValues
	}
	rows := newObjectRows(each, f.opts.Roles)
	var only gjson.Result
	count := 0
	err := values(reader, func(number int, text string) error {
		if err := cmp.Or(ctx.Err(), f.check(number, text)); err != nil {
			return err
		}
		value := gjson.Parse(text)
		if !value.IsObject() {
			return eval.Invalid("", `Row %d of %s is not a JSON object. Each row must look like {"query": "…"}.`,
				number, f.name)
		}
		only, count = value, count+1
		return rows.add(number, value)
	})
	if err == nil && count == 1 && f.list == nil && holdsColumns(only, f.opts) {
		return eval.Invalid("", "The file %s is one JSON object, not a list of rows. Save it as an array of objects, "+
			`or one object a line (in pandas: orient="records").`, f.name)
	}
	if err != nil {
		return err
	}
	return rows.flush()
}

// holdsColumns reports whether an object is like a table that was saved column by column: it has no plain values
// or messages, or a list in place of its query. The user's naming of a nested field as the query shows that it is a row.
func holdsColumns(object gjson.Result, opts Options) bool {
	if _, found := fieldAt(object, opts.Roles.Query); found {
		return false
	}
	plain, queries := false, false
	for key, value := range object.ForEach {
		plain = plain || value.Type != gjson.JSON || namesLog(key.Str) && value.IsArray() || eval.NamesSpeakers(value.Raw)
		queries = queries || namesRole(key.Str, query, opts) && value.Get("0").Type == gjson.String
	}
	return queries || !plain && len(object.Map()) > 0
}

// scanValues reads an array, or objects that are spread over several lines each.
func (f jsonFile) scanValues(reader *bufio.Reader, each func(number int, text string) error) error {
	start, _ := reader.Peek(1024)
	inArray := bytes.HasPrefix(bytes.TrimSpace(start), []byte("["))
	decoder := newBoundedDecoder(reader)
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return f.explain(1, "", err)
		}
	}
	number := 1
	for ; decoder.More(); number++ {
		value, err := decoder.value()
		if err != nil {
			return f.explain(number, "", err)
		}
		if err := each(number, string(value)); err != nil {
			return err
		}
	}
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return f.explain(number, "", err)
		}
	}
	if f.list != nil {
		return nil // findLists has been through the rest
	}
	if _, err := decoder.Token(); err == nil {
		return eval.Invalid("", "The file %s goes on after the end of its JSON array. Put all rows in one array.", f.name)
	} else if !errors.Is(err, io.EOF) {
		return f.explain(number, "", err)
	}
	return nil
}

// boundedDecoder is a JSON decoder that fails rather than hold a value that is larger than a row may be.
type boundedDecoder struct{ *json.Decoder }

func newBoundedDecoder(reader io.Reader) *boundedDecoder {
	// Short reads keep the decoder from running far past the value that it is on.
	const step = 64 << 10
	d, read := &boundedDecoder{}, int64(0)
	d.Decoder = json.NewDecoder(readerFunc(func(p []byte) (int, error) {
		if read-d.InputOffset() > eval.MaxRowBytes {
			return 0, bufio.ErrTooLong
		}
		n, err := reader.Read(p[:min(len(p), step)])
		read += int64(n)
		return n, err
	}))
	return d
}

func (d *boundedDecoder) value() (value json.RawMessage, err error) {
	err = d.Decode(&value)
	return value, err
}

func (f jsonFile) explain(number int, text string, err error) error {
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, bufio.ErrTooLong):
		return eval.RowTooLarge(number)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return eval.Invalid("", "The file %s is cut off at row %d. Save it again.", f.name, number)
	case !isSyntax:
		return err
	}
	if err := f.check(number, text); err != nil {
		return err
	}
	if strings.Contains(syntax.Error(), "'N'") || strings.Contains(syntax.Error(), "'I'") {
		return eval.Invalid("", "Row %d of %s is not valid JSON: %v. JSON has no NaN, None or Infinity: write null.",
			number, f.name, syntax)
	}
	return eval.Invalid("", "Row %d of %s is not valid JSON: %v.", number, f.name, syntax)
}
