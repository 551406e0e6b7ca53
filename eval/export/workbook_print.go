package export

import (
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"
)

// printedWidth is how many characters a landscape page holds across at the smallest size that can still be read.
const printedWidth = 300

// setUpListPages makes a list print in landscape, on as few pages across as leave it readable. Each page repeats the
// header, and the first two columns, which name the set and the row. It must come before the sheet's stream.
func (b *book) setUpListPages(sheet string, headings []heading) error {
	across, room, keys := 1, printedWidth, headings[0].width+headings[1].width
	for _, h := range headings {
		if h.width > room {
			across, room = across+1, printedWidth-keys
		}
		room -= h.width
	}
	side, end := new(0.3), new(0.55)
	return errors.Join(
		b.file.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.file.SetPageLayout(sheet, &excelize.PageLayoutOptions{
			Orientation: new("landscape"), FitToWidth: &across, FitToHeight: new(0), PageOrder: new("overThenDown"),
		}),
		b.file.SetPageMargins(sheet, &excelize.PageLayoutMarginsOptions{
			Left: side, Right: side, Top: side, Bottom: end, Header: side, Footer: side,
		}),
		b.file.SetHeaderFooter(sheet, &excelize.HeaderFooterOptions{OddFooter: "&L&A&R&P / &N"}),
		b.file.SetDefinedName(&excelize.DefinedName{
			Name: "_xlnm.Print_Titles", Scope: sheet, RefersTo: fmt.Sprintf("'%[1]s'!$A:$B,'%[1]s'!$1:$1", sheet),
		}))
}
