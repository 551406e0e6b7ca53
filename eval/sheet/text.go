package sheet

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assay/eval"
	"assay/eval/text"
)

// Encoding is a choice for Options.Encoding.
type Encoding struct {
	Name  string
	Label text.Message
}

// Encodings lists the usual encodings, the default first. Options takes any name of the WHATWG Encoding Standard.
var Encodings = []Encoding{
	{"utf-8", text.New("Unicode (UTF-8)")},
	{"windows-1252", text.New("Western European (Windows-1252)")},
	{"gb18030", text.New("Simplified Chinese (GBK, GB18030)")},
	{"big5", text.New("Traditional Chinese (Big5)")},
	{"shift_jis", text.New("Japanese (Shift JIS)")},
	{"euc-kr", text.New("Korean (EUC-KR)")},
	{"windows-1250", text.New("Central European (Windows-1250)")},
	{"windows-1251", text.New("Cyrillic (Windows-1251)")},
	{"windows-1253", text.New("Greek (Windows-1253)")},
	{"windows-1254", text.New("Turkish (Windows-1254)")},
	{"windows-1255", text.New("Hebrew (Windows-1255)")},
	{"windows-1256", text.New("Arabic (Windows-1256)")},
	{"windows-1257", text.New("Baltic (Windows-1257)")},
	{"windows-1258", text.New("Vietnamese (Windows-1258)")},
	{"windows-874", text.New("Thai (Windows-874)")},
	{"macintosh", text.New("Western European (Mac)")},
	{"utf-16le", text.New("Unicode (UTF-16 LE)")},
	{"utf-16be", text.New("Unicode (UTF-16 BE)")},
}

// textFile is a file of text in a known encoding.
type textFile struct {
	*Table
	size     int64
	encoding encoding.Encoding
	// hasBOM says that the file starts with the byte-order mark of UTF-8, as Assay's exports do.
	hasBOM bool
}

func (t *Table) openText(ctx context.Context, size int64, hasBOM bool) (firstRows, error) {
	t.text = true
	file := textFile{Table: t, size: size, encoding: encoding.Nop, hasBOM: hasBOM}
	if t.opts.Encoding != "" {
		chosen, err := htmlindex.Get(t.opts.Encoding)
		if err != nil {
			return firstRows{}, eval.Invalid("encoding",
				"%q is not a known encoding. Common ones are utf-8, windows-1252, gb18030 and shift_jis.", t.opts.Encoding)
		}
		// The decoder for UTF-8 would hide bad bytes behind replacement characters.
		if chosen != unicode.UTF8 && !hasBOM {
			file.encoding = chosen
		}
	}
	start, _ := file.reader(ctx).Peek(1024)
	if err := t.refuseReply(string(start)); err != nil {
		return firstRows{}, err
	}
	if !startsJSON(string(start), t.name) {
		return t.openDelimited(ctx, file), nil
	}
	return t.openJSON(ctx, file)
}

// startsJSON tells JSON from a table whose title starts with a bracket.
func startsJSON(start, fileName string) bool {
	start = strings.Join(strings.Fields(start), "")
	if slices.Contains([]string{`{"`, `{}`, `[{`, `[[`, `["`, `[]`}, start[:min(2, len(start))]) {
		return true
	}
	// Broken JSON is better explained as JSON.
	named := slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(fileName)))
	return named && (strings.HasPrefix(start, "[") || strings.HasPrefix(start, "{") || strings.Contains(start, `{"`))
}

// reader returns the file's text from its start.
func (f textFile) reader(ctx context.Context) *bufio.Reader {
	raw := f.progress.watch(ctx, io.NewSectionReader(f.file, 0, f.size), f.size)
	decoded := transform.NewReader(raw, unicode.BOMOverride(f.encoding.NewDecoder()))
	// A scanner goes over an unfinished row again after every read, so each read fills its buffer.
	return bufio.NewReader(readerFunc(func(p []byte) (int, error) {
		n, err := io.ReadFull(decoded, p)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = io.EOF
		}
		return n, err
	}))
}

// check refuses a row's text if it is not in the file's encoding.
func (f textFile) check(number int, row string) error {
	if f.encoding != encoding.Nop && strings.ContainsAny(row, "\ufffd\x00") {
		return eval.Invalid("encoding", "The file %s is not in the encoding %s: row %d cannot be read that way. "+
			"Choose another encoding, or save the file as UTF-8.", f.name, f.opts.Encoding, number)
	}
	if !utf8.ValidString(row) {
		return eval.Invalid("encoding", "The file %s is not UTF-8 text (see row %d). Choose its encoding, such as "+
			"windows-1252 or gb18030, or save it as UTF-8 (in Excel: CSV UTF-8).", f.name, number)
	}
	// UTF-16 without its mark passes for UTF-8 that is full of NULs. In a file with a mark, a NUL is only a character.
	if !f.hasBOM && strings.IndexByte(row, 0) >= 0 {
		return eval.Invalid("encoding", "The file %s is not UTF-8 text: row %d has NUL characters. "+
			"If it is UTF-16, choose the encoding utf-16le. Otherwise remove them.", f.name, number)
	}
	return nil
}

// lineEnd returns the length of the line end that data starts with. It reports false if more data is needed to tell.
func lineEnd(data []byte, atEOF bool) (int, bool) {
	n := 0
	for n < len(data) && data[n] == '\r' {
		n++
	}
	switch {
	case n == len(data) && !atEOF:
		return 0, false
	case n < len(data) && data[n] == '\n':
		// Python on Windows ends lines with \r\r\n unless it is told not to.
		return n + 1, true
	}
	return min(n, 1), true
}
