package report

import (
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The first sheet's layout: two wide columns for names, then narrow ones for figures.
const (
	pageColumns = 10
	nameWidth   = 25
	figureWidth = 13
	pageWidth   = 2*nameWidth + (pageColumns-2)*figureWidth
	// maxPageLines keeps a row under Excel's greatest height.
	maxPageLines = 27
)

// page writes the first sheet from top to bottom. It keeps its errors until the end.
type page struct {
	*book
	stream *excelize.StreamWriter
	row    int
	err    error
}

func (b *book) writeSummary(s *Summary) error {
	err := errors.Join(
		b.file.SetSheetView(sheetSummary, 0, &excelize.ViewOptions{ShowGridLines: new(false)}),
		b.file.SetSheetProps(sheetSummary, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.file.SetPageLayout(sheetSummary, &excelize.PageLayoutOptions{FitToWidth: new(1), FitToHeight: new(0)}))
	if err != nil {
		return err
	}
	stream, err := b.newStream(sheetSummary, "")
	if err != nil {
		return err
	}
	p := &page{book: b, stream: stream}
	p.keep(stream.SetColWidth(1, 2, nameWidth), stream.SetColWidth(3, 1+maxLevels, figureWidth))
	p.opening(s)
	chartRow := p.row + 2
	p.row += chartRows + 1
	for _, t := range s.tables() {
		p.table(t)
	}
	p.configuration(s.Configuration)
	p.chart(s.chart(), chartRow)
	return errors.Join(p.err, stream.Flush())
}

func (p *page) keep(errs ...error) { p.err = errors.Join(p.err, errors.Join(errs...)) }

func (p *page) write(height int, cells ...cell) {
	values := make([]any, len(cells))
	for i, c := range cells {
		if text, ok := c.value.(string); ok {
			c.value = fit(text)
		}
		values[i] = excelize.Cell{StyleID: p.styles[c.style], Value: c.value}
	}
	p.row++
	p.keep(p.stream.SetRow(address(1, p.row), values, excelize.RowOpts{Height: float64(height)}))
}

// spread joins the last row's cells from a column to the edge of the page.
func (p *page) spread(from int) {
	p.keep(p.stream.MergeCell(address(from, p.row), address(pageColumns, p.row)))
}

func (p *page) paragraph(text string) {
	p.write(lineHeight*linesFor(text, pageWidth, maxPageLines), textCell(text))
	p.spread(1)
}

func (p *page) opening(s *Summary) {
	p.write(30, cell{value: s.Name, style: styleTitle})
	facts := []string{"Status: " + strings.TrimSuffix(s.standfirst(), ".") + "."}
	if !s.CreatedAt.IsZero() {
		facts = append(facts, s.CreatedAt.Format("Created 2006-01-02 15:04 MST."))
	}
	if !s.FinishedAt.IsZero() {
		facts = append(facts, s.FinishedAt.Format("Finished 2006-01-02 15:04 MST."))
	}
	p.paragraph(strings.Join(facts, " "))
	p.row++
	lines := linesFor(s.Verdict.String(), pageWidth*5/6, maxPageLines/2)
	p.write(12+17*lines, cell{value: s.Verdict.String(), style: styleVerdict})
	p.spread(1)
	for _, note := range s.Notes {
		p.paragraph(note)
	}
}

func (p *page) section(title string) {
	p.row++
	p.write(20, cell{value: title, style: styleSection})
}

func (p *page) table(t table) {
	p.section(t.title)
	header := make([]cell, len(t.header))
	for i, name := range t.header {
		if header[i] = (cell{name, name, styleHeaderRight}); t.rows[0][i].style == styleText {
			header[i].style = styleHeader
		}
	}
	for _, row := range append([][]cell{header}, t.rows...) {
		lines := 1
		for i, c := range row {
			width := figureWidth
			if i < 2 {
				width = nameWidth
			}
			lines = max(lines, linesFor(c.text, width+1, maxRowLines))
		}
		p.write(lines*lineHeight, row...)
	}
}

func (p *page) configuration(sections []Section) {
	p.section("Configuration")
	for _, section := range sections {
		p.write(lineHeight, cell{value: section.Title, style: styleHeader})
		p.spread(1)
		for _, setting := range section.Settings {
			lines := max(linesFor(setting.Name, nameWidth, maxRowLines),
				linesFor(setting.Value, pageWidth-nameWidth, maxPageLines))
			p.write(lines*lineHeight, textCell(setting.Name), textCell(setting.Value))
			p.spread(2)
		}
	}
}
