package export

import (
	"context"
	"regexp"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"assay/eval/text"
)

// fit cuts text that is too long for a cell, and says so at its end. excelize would cut it without a word.
func fit(ctx context.Context, cell string) string {
	if len(cell) <= excelize.TotalCellChars {
		return cell
	}
	note := text.T(ctx, "cut: the text has %d characters; the CSV and JSONL files hold them all",
		text.Count(utf8.RuneCountInString(cell)))
	mark := "… [" + note + "]"
	units, end := 0, 0
	for i, r := range cell {
		if units <= excelize.TotalCellChars-len(mark) {
			end = i
		}
		if units += utf16.RuneLen(r); units > excelize.TotalCellChars {
			return cell[:end] + mark
		}
	}
	return cell
}

// nearlyFull is fewer UTF-16 units than fit leaves in any cell that it cuts.
const nearlyFull = excelize.TotalCellChars - 1000

var endsInMark = regexp.MustCompile(`… \[[^][]+]$`)

// WasCut reports whether a cell of an exported workbook holds only the start of its text. It goes by the shape that
// fit leaves, a full cell that ends in "… [a note]", so the note may be in any language.
func WasCut(cell string) bool {
	return len(cell) >= nearlyFull && len(utf16.Encode([]rune(cell))) >= nearlyFull && endsInMark.MatchString(cell)
}
