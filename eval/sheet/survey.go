package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/xuri/excelize/v2"

	"assay/eval"
)

const maxMerges = 2_000_000

// survey is what must be known of a sheet before its first row, though the file says it after the last.
// It takes one pass over the sheet's bytes, a fraction of the cost of parsing them.
type survey struct {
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

// makeSurvey also proves that the sheet is whole, so that no row of a damaged one is ever given out.
func (s *worksheet) makeSurvey(ctx context.Context) (*survey, error) {
	content, size, err := s.open(s.part)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	scanner := bufio.NewScanner(new(meter).watch(ctx, content, size))
	scanner.Buffer(make([]byte, 64<<10), 64<<10)
	scanner.Split(splitAtTag)
	found, offset, closed := &survey{}, int64(0), false
	for scanner.Scan() {
		chunk := scanner.Bytes()
		offset += int64(len(chunk))
		if slices.ContainsFunc(valueEnds, func(end string) bool { return bytes.Contains(chunk, []byte(end)) }) {
			found.valuesEnd = offset
		}
		if bytes.Contains(chunk, []byte("mergeCell")) {
			if found.addMerges(chunk); len(found.merges) > maxMerges {
				return nil, eval.Invalid("", "The sheet %q has more than two million merged cells.", s.name)
			}
		}
		closed = closed || bytes.Contains(chunk, []byte("worksheet")) && sheetEnd().Match(chunk)
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	if !closed {
		return nil, errors.New("the end of a sheet is missing")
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

func (s *survey) addMerges(chunk []byte) {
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

func (f *mergeFiller) fill(row *record) {
	f.open = slices.DeleteFunc(f.open, func(m openMerge) bool { return int(m.bottom) < row.number })
	for _, m := range f.open {
		column := int(m.column)
		row.set(column, m.text)
		row.merged = append(row.merged, column)
		if m.unsaved {
			row.unsaved = append(row.unsaved, column)
		}
		if m.failed {
			row.failed = append(row.failed, column)
		}
	}
	for ; len(f.waiting) > 0 && int(f.waiting[0].top) <= row.number; f.waiting = f.waiting[1:] {
		m, column := f.waiting[0], int(f.waiting[0].column)
		if int(m.top) == row.number && !slices.Contains(row.merged, column) && len(f.open) < maxFileColumns {
			f.open = append(f.open, openMerge{
				m, row.cell(column), slices.Contains(row.unsaved, column), slices.Contains(row.failed, column),
			})
		}
	}
}
