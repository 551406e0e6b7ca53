package export

import (
	"strings"

	"github.com/xuri/excelize/v2"

	"assay/eval/report/table"
)

// style is how a cell looks.
type style int

const (
	styleText style = iota
	styleCount
	styleScore
	styleDifference
	stylePercent
	styleMS
	styleCost
	styleListed
	styleTime
	styleFraction
	styleCut
	styleHeader
	styleHeaderRight
	styleTitle
	styleSection
	styleVerdict
	styleKinds
)

func headerStyle(kind table.Kind) style {
	if kind == table.KindText {
		return styleHeader
	}
	return styleHeaderRight
}

func bodyStyle(kind table.Kind) style {
	return [...]style{
		table.KindText: styleText, table.KindCount: styleCount, table.KindScore: styleScore,
		table.KindDifference: styleDifference, table.KindPercent: stylePercent, table.KindMS: styleMS,
		table.KindCost: styleCost,
	}[kind]
}

func (b *book) addStyles() (err error) {
	wrapped := &excelize.Alignment{Vertical: "top", WrapText: true, Horizontal: "left"}
	right := &excelize.Alignment{Vertical: "top", WrapText: true, Horizontal: "right"}
	// A line under each row of a list keeps the rows apart on paper, where there are no gridlines.
	ruled := []excelize.Border{{Type: "bottom", Style: 1, Color: "D0D5DD"}}
	number := func(format string) excelize.Style { return excelize.Style{Alignment: right, CustomNumFmt: &format} }
	font := func(size float64, colour string) *excelize.Font {
		return &excelize.Font{Family: "Calibri", Bold: true, Size: size, Color: colour}
	}
	fill := func(colour string) excelize.Fill {
		return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
	}
	for s, definition := range [styleKinds]excelize.Style{
		styleText:        {Alignment: wrapped},
		styleCount:       number("#,##0"),
		styleScore:       number("0.000"),
		styleDifference:  number("+0.000;-0.000;0.000"),
		stylePercent:     number("0.0%"),
		styleMS:          number("#,##0.0"),
		styleCost:        number("#,##0.00####"),
		styleListed:      {Alignment: wrapped, Border: ruled},
		styleTime:        {Alignment: wrapped, Border: ruled, CustomNumFmt: new("yyyy-mm-dd hh:mm")},
		styleFraction:    {Alignment: wrapped, Border: ruled, CustomNumFmt: new("0.0###")},
		styleCut:         {Alignment: wrapped, Border: ruled, Fill: fill("FFF2CC")},
		styleHeader:      {Alignment: wrapped, Font: font(11, "FFFFFF"), Fill: fill("2F3E55")},
		styleHeaderRight: {Alignment: right, Font: font(11, "FFFFFF"), Fill: fill("2F3E55")},
		styleTitle:       {Font: font(18, "1B2533")},
		styleSection:     {Font: font(13, "1B2533")},
		styleVerdict: {
			Alignment: &excelize.Alignment{Vertical: "center", WrapText: true}, Font: font(12, "1B2533"),
			Fill: fill("E8EEF7"),
		},
	} {
		if b.styles[s], err = b.file.NewStyle(&definition); err != nil {
			return err
		}
	}
	return nil
}

// lineHeight is that of one line of text, in points.
const lineHeight = 15

// linesFor estimates how many lines text takes in a column, up to limit. Counting bytes errs on the roomy side for
// Chinese, whose characters take three bytes and two columns.
func linesFor(text string, width, limit int) int {
	lines := 0
	for line := range strings.Lines(text) {
		if lines += 1 + (len(line)-1)/width; lines >= limit {
			return limit
		}
	}
	return max(1, lines)
}
