package sheet

import (
	"bytes"
	"errors"
	"strings"

	"assay/eval/sheet/xlsx"
)

var (
	errOpenQuote  = errors.New("a quote is never closed")
	errStrayQuote = errors.New("text follows a closing quote")
	errManyCells  = errors.New("too many cells in a row")
)

// rowSplitter cuts CSV into rows and cells. encoding/csv cannot stand in: it does not end a line at a lone CR, and
// either refuses the quote in `a 5" disk` or lets an unclosed quote swallow the rest of the file without an error.
type rowSplitter struct {
	separator byte
	padded    bool
	spans     []span // the cells of the last row
	inQuote   bool   // the last row is unfinished, inside quotes
}

// span is where a cell's text lies in its row, without the quotes around it.
type span struct {
	from, to int
	quoted   bool
}

// split is a bufio.SplitFunc whose tokens are rows.
func (s *rowSplitter) split(data []byte, atEOF bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	s.spans = s.spans[:0]
	for at := 0; len(s.spans) < xlsx.MaxColumns; {
		cell, end, err := s.cellAt(data, at)
		if s.inQuote = errors.Is(err, errOpenQuote); !atEOF && (end == len(data) || s.inQuote) {
			return 0, nil, nil
		}
		if err != nil {
			return 0, nil, err
		}
		s.spans = append(s.spans, cell)
		if end < len(data) && data[end] == s.separator {
			at = end + 1
			continue
		}
		if length, known := lineEnd(data[end:], atEOF); known {
			return end + length, data[:end], nil
		}
		return 0, nil, nil
	}
	return 0, nil, errManyCells
}

// cellAt returns the cell that starts at an offset, and the offset of what ends it.
func (s *rowSplitter) cellAt(data []byte, at int) (span, int, error) {
	if open := skipSpaces(data, at); open < len(data) && data[open] == '"' {
		closing := closingQuote(data, open+1)
		if closing < 0 {
			return span{}, 0, errOpenQuote
		}
		end := skipSpaces(data, closing+1)
		if end == len(data) || s.ends(data[end]) {
			return span{open + 1, closing, true}, end, nil
		}
		// The quotes of `"Hamlet" is by whom?` are text, provided that they hide no end of a cell.
		end = s.endOfCell(data, at)
		if end <= closing || bytes.Count(data[at:end], []byte{'"'})%2 == 1 || data[closing-1] == '\\' {
			return span{}, end, errStrayQuote
		}
	}
	end := s.endOfCell(data, at)
	return span{at, end, false}, end, nil
}

func (s *rowSplitter) ends(b byte) bool { return b == s.separator || b == '\n' || b == '\r' }

func (s *rowSplitter) endOfCell(data []byte, at int) int {
	for at < len(data) && !s.ends(data[at]) {
		at++
	}
	return at
}

func skipSpaces(data []byte, at int) int {
	for at < len(data) && data[at] == ' ' {
		at++
	}
	return at
}

// closingQuote finds the first quote that is not doubled, or returns -1.
func closingQuote(data []byte, at int) int {
	for {
		i := bytes.IndexByte(data[at:], '"')
		if i < 0 {
			return -1
		}
		if at += i; at+1 == len(data) || data[at+1] != '"' {
			return at
		}
		at += 2
	}
}

// cells returns the cells of the last row, given its text.
func (s *rowSplitter) cells(row string) []string {
	cells := make([]string, len(s.spans))
	for i, cell := range s.spans {
		if cells[i] = row[cell.from:cell.to]; cell.quoted {
			cells[i] = strings.ReplaceAll(cells[i], `""`, `"`)
		} else if s.padded && i > 0 {
			cells[i] = strings.TrimLeft(cells[i], " ")
		}
	}
	return cells
}

// looksSplit reports whether a separator in the last row reads like punctuation, as in "Paris, France" or "1,000".
func (s *rowSplitter) looksSplit(row string) bool {
	digit := func(b byte) bool { return '0' <= b && b <= '9' }
	for _, cell := range s.spans[1:] {
		if cell.quoted || cell.from == cell.to || cell.from < 2 {
			continue
		}
		if row[cell.from] == ' ' || digit(row[cell.from]) && digit(row[cell.from-2]) {
			return true
		}
	}
	return false
}
