package xlsx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"assay/eval"
	"assay/eval/text"
)

// stringsInMemory is how much of the shared strings is held before they go to a temporary file.
const stringsInMemory = 8 << 20

// sharedStrings is the list of texts that a workbook's cells refer to by number.
// It is parsed only as far as cells ask for it.
type sharedStrings struct {
	content  io.ReadCloser
	elements *elements
	// ends has the offset at which each string ends, in the bytes of file followed by those of tail.
	ends    []uint32
	file    *os.File
	spilled uint32
	tail    []byte
	// err is the error that ended parsing. Going on after it would skip a string and shift all that follow.
	err error
}

func (s *sharedStrings) open(ctx context.Context, a archive, part string) error {
	if a.parts[partKey(part)] == nil {
		return nil
	}
	// The checksum comes last, and parsing may never get there.
	whole, _, err := a.open(part)
	if err != nil {
		return err
	}
	defer whole.Close()
	if _, err := io.Copy(io.Discard, contextReader{ctx, whole}); err != nil {
		return a.damaged(err)
	}
	s.content, _, err = a.open(part)
	s.elements = newElements(s.content)
	return err
}

func (s *sharedStrings) get(ctx context.Context, i int) (string, error) {
	if i < 0 || i > eval.MaxSetRows*eval.MaxSetColumns || s.elements == nil {
		return "", errMissingText
	}
	for i >= len(s.ends) {
		if err := s.parseNext(ctx); err != nil {
			return "", err
		}
	}
	from, to := uint32(0), s.ends[i]
	if i > 0 {
		from = s.ends[i-1]
	}
	if from >= s.spilled {
		return string(s.tail[from-s.spilled : to-s.spilled]), nil
	}
	text := make([]byte, to-from)
	_, err := s.file.ReadAt(text, int64(from))
	return string(text), err
}

var errMissingText = text.Errorf("the text of a cell is missing")

func (s *sharedStrings) parseNext(ctx context.Context) error {
	if err := cmp.Or(ctx.Err(), s.err); err != nil {
		return err
	}
	if _, err := s.elements.next("si"); errors.Is(err, io.EOF) {
		return errMissingText
	} else if err != nil {
		return s.fail(err)
	}
	text, err := s.elements.richText()
	if err == nil && len(s.tail)+len(text) > stringsInMemory {
		err = s.spill()
	}
	if err != nil {
		return s.fail(err)
	}
	s.tail = append(s.tail, text...)
	s.ends = append(s.ends, s.spilled+uint32(len(s.tail)))
	return nil
}

func (s *sharedStrings) fail(err error) error {
	s.err = err
	return err
}

func (s *sharedStrings) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "assay-strings-"); err != nil {
			return fmt.Errorf("set the workbook's text aside: %w", err)
		}
		// Where the system lets an open file be removed, not even a crash leaves it behind.
		os.Remove(s.file.Name())
	}
	_, err = s.file.Write(s.tail)
	s.spilled, s.tail = s.spilled+uint32(len(s.tail)), s.tail[:0]
	return err
}

func (s *sharedStrings) close() error {
	if s.content != nil {
		s.content.Close()
	}
	if s.file == nil {
		return nil
	}
	defer os.Remove(s.file.Name())
	return s.file.Close()
}
