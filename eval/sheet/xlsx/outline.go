package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/text"
)

const maxMerges = 2_000_000

// outline is what must be known of a sheet before its first row, though the file says it after the last.
// It takes one pass over the sheet's bytes, a fraction of the cost of parsing them.
type outline struct {
	// merges lists the cells that are merged downwards, by their first row.
	merges []merge
	// valuesEnd is the offset past which there are no values: often a million rows that are only formatted.
	valuesEnd int64
}

// merge is the first column of a merged range.
type merge struct{ column, top, bottom int32 }

var mergeTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(?:[\w.-]+:)?mergeCell\s[^<>]*?ref\s*=\s*["'](\w+):(\w+)`)
})

var sheetEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`</(?:[\w.-]+:)?worksheet\s*>|<(?:[\w.-]+:)?worksheet[^<>]*/>`)
})

// valueEnds end the tags of a value, an inline string and a formula. A false match only means parsing further.
var valueEnds = []string{"v>", "is>", "f>", "v >", "is >"}

// readOutline also proves that the sheet is whole, so that no row of a damaged one is ever given out.
func (s *Sheet) readOutline(ctx context.Context) (*outline, error) {
	content, _, err := s.book.open(s.part)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	scanner := bufio.NewScanner(contextReader{ctx, content})
	scanner.Buffer(make([]byte, 64<<10), 64<<10)
	scanner.Split(splitAtTag)
	found, offset, closed := &outline{}, int64(0), false
	for scanner.Scan() {
		chunk := scanner.Bytes()
		offset += int64(len(chunk))
		if slices.ContainsFunc(valueEnds, func(end string) bool { return bytes.Contains(chunk, []byte(end)) }) {
			found.valuesEnd = offset
		}
		if bytes.Contains(chunk, []byte("mergeCell")) {
			if found.addMerges(chunk); len(found.merges) > maxMerges {
				return nil, eval.Invalid("", "The sheet %q has more than two million merged cells.", s.Name)
			}
		}
		closed = closed || bytes.Contains(chunk, []byte("worksheet")) && sheetEnd().Match(chunk)
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	if !closed {
		return nil, text.Errorf("the end of a sheet is missing")
	}
	slices.SortFunc(found.merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	return found, nil
}

// splitAtTag is a bufio.SplitFunc that never cuts a short tag in two.
func splitAtTag(data []byte, atEOF bool) (int, []byte, error) {
	if last := bytes.LastIndexByte(data, '<'); last > 0 && !atEOF {
		return last, data[:last], nil
	}
	if len(data) > 4096 || atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (s *outline) addMerges(chunk []byte) {
	for _, match := range mergeTag().FindAllSubmatch(chunk, -1) {
		column, top, firstErr := excelize.CellNameToCoordinates(string(match[1]))
		_, bottom, lastErr := excelize.CellNameToCoordinates(string(match[2]))
		if firstErr == nil && lastErr == nil && bottom > top {
			s.merges = append(s.merges, merge{int32(column - 1), int32(top), int32(bottom)})
		}
	}
}

// mergeFiller copies a merged cell's text into the rows that it covers. Rows must come in order.
type mergeFiller struct {
	waiting []merge
	open    []openMerge
}

type openMerge struct {
	merge
	text            string
	unsaved, failed bool
}

func (f *mergeFiller) fill(row *Row) {
	f.open = slices.DeleteFunc(f.open, func(m openMerge) bool { return int(m.bottom) < row.Number })
	for _, m := range f.open {
		column := int(m.column)
		row.set(column, m.text)
		row.Merged = append(row.Merged, column)
		if m.unsaved {
			row.Unsaved = append(row.Unsaved, column)
		}
		if m.failed {
			row.Failed = append(row.Failed, column)
		}
	}
	for ; len(f.waiting) > 0 && int(f.waiting[0].top) <= row.Number; f.waiting = f.waiting[1:] {
		m, column := f.waiting[0], int(f.waiting[0].column)
		if int(m.top) == row.Number && !slices.Contains(row.Merged, column) && len(f.open) < MaxColumns {
			text := ""
			if column < len(row.Cells) {
				text = row.Cells[column]
			}
			f.open = append(f.open, openMerge{
				m, text, slices.Contains(row.Unsaved, column), slices.Contains(row.Failed, column),
			})
		}
	}
}
