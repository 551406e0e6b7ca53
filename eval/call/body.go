package call

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/text/encoding/htmlindex"

	"assay/eval"
	"assay/eval/text"
)

// Body is a successful reply: one document, or server-sent events. It can be read once.
type Body struct {
	// MediaType is the Content-Type without its parameters. Servers often get it wrong.
	MediaType string
	reader    *bufio.Reader
	// hold is told the size of a document or an event as it grows, and may wait for memory.
	hold func(size int) error
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 16<<10) }}

var byteOrderMark = []byte("\uFEFF")

// decoded returns a response's body in UTF-8, going by the charset that it declares. With the error for a charset
// that does not exist, it returns the body as it is.
func decoded(response *http.Response) (io.Reader, error) {
	_, params, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	charset := params["charset"]
	if charset == "" || strings.EqualFold(charset, "utf-8") {
		return response.Body, nil
	}
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return response.Body, Unusable(NewCause("%s sent a reply in an unknown charset"), charset, text.New("Have it send UTF-8."))
	}
	return encoding.NewDecoder().Reader(response.Body), nil
}

func newBody(source io.Reader, contentType string, hold func(size int) error) *Body {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	reader := readers.Get().(*bufio.Reader)
	reader.Reset(&stickyReader{Reader: source})
	if start, _ := reader.Peek(len(byteOrderMark)); bytes.Equal(start, byteOrderMark) {
		_, _ = reader.Discard(len(byteOrderMark))
	}
	return &Body{mediaType, reader, hold}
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

// ReadAll returns the whole reply, which may have up to eval.MaxReplyBytes.
func (b *Body) ReadAll() ([]byte, error) {
	defer b.recycle()
	whole := bytes.NewBuffer(make([]byte, 0, b.reader.Buffered()+bytes.MinRead))
	_, err := whole.ReadFrom(io.LimitReader(b.reader, smallReply+1))
	if err == nil && whole.Len() > smallReply {
		if err = b.hold(whole.Len()); err == nil {
			_, err = whole.ReadFrom(io.LimitReader(b.reader, eval.MaxReplyBytes-smallReply))
		}
	}
	if whole.Len() > eval.MaxReplyBytes {
		err = ErrTooLarge
	}
	return whole.Bytes(), err
}

// ReadLines calls handle with each line and its ending, until the reply ends or handle fails. Only a line's size is
// limited, so handle must tell Attempt.Keep what it keeps.
func (b *Body) ReadLines(handle func(line string) error) error {
	defer b.recycle()
	for {
		line, err := b.readLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(line) == 0 {
			return nil
		}
		if err := handle(string(line)); err != nil {
			return err
		}
	}
}

// ReadEvents calls handle with the name and data of each event, until the reply ends or handle fails.
// Only an event's size is limited, so handle must tell Attempt.Keep what it keeps.
func (b *Body) ReadEvents(handle func(name, data string) error) error {
	defer b.recycle()
	var name string
	var data []byte
	for {
		line, err := b.readLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(data) > eval.MaxReplyBytes {
			return ErrTooLarge
		}
		if err := b.hold(len(data)); err != nil {
			return err
		}
		line = bytes.TrimRight(line, "\r\n")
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
		// LangServe ends a stream with an event that has a name and no data.
		if len(data) > 0 || name != "" {
			if err := handle(name, string(bytes.TrimSuffix(data, []byte("\n")))); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		name, data = "", data[:0]
	}
}

// readLine returns a line with its ending. It is valid until the next read.
func (b *Body) readLine() ([]byte, error) {
	var start []byte
	for len(start) <= eval.MaxReplyBytes {
		part, err := b.reader.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			start = append(start, part...)
			if err := b.hold(len(start)); err != nil {
				return nil, err
			}
		case start == nil:
			return part, err
		default:
			return append(start, part...), err
		}
	}
	return nil, ErrTooLarge
}
