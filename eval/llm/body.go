package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync"
)

// Body is a successful reply: one document, or server-sent events. It can be read once.
type Body struct{ reader *bufio.Reader }

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 16<<10) }}

var byteOrderMark = []byte("\uFEFF")

func newBody(source io.Reader) *Body {
	reader := readers.Get().(*bufio.Reader)
	reader.Reset(&stickyReader{Reader: source})
	if start, _ := reader.Peek(len(byteOrderMark)); bytes.Equal(start, byteOrderMark) {
		_, _ = reader.Discard(len(byteOrderMark))
	}
	return &Body{reader}
}

func (b *Body) recycle() {
	b.reader.Reset(nil)
	readers.Put(b.reader)
	b.reader = nil
}

// stickyReader repeats its first error, which a Peek would otherwise swallow.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}

// IsEvents reports whether the reply is server-sent events. It goes by the content, since some servers label
// a plain error as a stream, and some the reverse.
func (b *Body) IsEvents() bool {
	const longestField = len("retry:")
	start, _ := b.reader.Peek(1)
	for ; len(start) == 1 && (start[0] == '\n' || start[0] == '\r'); start, _ = b.reader.Peek(1) {
		_, _ = b.reader.Discard(1)
	}
	start, _ = b.reader.Peek(longestField)
	switch field, _, found := bytes.Cut(start, []byte(":")); string(field) {
	case "", "data", "event", "id", "retry", "error":
		return found
	}
	return false
}

// ReadAll returns the whole reply.
func (b *Body) ReadAll() ([]byte, error) {
	defer b.recycle()
	whole := bytes.NewBuffer(make([]byte, 0, b.reader.Buffered()+bytes.MinRead))
	_, err := b.reader.WriteTo(whole)
	return whole.Bytes(), err
}

// ReadEvents calls handle with the name and data of each event, until the reply ends or handle fails.
func (b *Body) ReadEvents(handle func(name, data string) error) error {
	defer b.recycle()
	var name string
	var data []byte
	for {
		line, err := b.readLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		switch field, value, _ := bytes.Cut(line, []byte(":")); string(field) {
		case "event":
			name = string(bytes.TrimSpace(value))
		case "error": // older llama.cpp
			name, data = "error", append(append(data[:0], value...), '\n')
		case "data":
			// Some servers put no blank line between their events.
			if len(data) > 0 && data[0] == '{' && json.Valid(data) {
				if err := handle(name, string(data[:len(data)-1])); err != nil {
					return err
				}
				data = data[:0]
			}
			data = append(append(data, bytes.TrimPrefix(value, []byte(" "))...), '\n')
		}
		if len(line) > 0 && err == nil {
			continue
		}
		if len(data) > 0 {
			if err := handle(name, string(data[:len(data)-1])); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		name, data = "", data[:0]
	}
}

// readLine returns a line without its ending. It is valid until the next read.
func (b *Body) readLine() ([]byte, error) {
	line, err := b.reader.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line = bytes.Clone(line)
		var rest []byte
		rest, err = b.reader.ReadBytes('\n')
		line = append(line, rest...)
	}
	return bytes.TrimRight(line, "\r\n"), err
}
