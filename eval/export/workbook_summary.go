package export

import (
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"

	"assay/eval/report"
	"assay/eval/report/table"
)

// The first sheet's layout: two wide columns for names, then narrow ones for figures.
const (
	pageColumns = 10
	nameWidth   = 25
	figureWidth = 13
	pageWidth   = 2*nameWidth + (pageColumns-2)*figureWidth
	// lastFigureColumn leaves room for the widest table, a confusion table of 11 scores.
	lastFigureColumn = 12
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

func (b *book) writeSummary(s *report.Summary) error {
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
	p.keep(stream.SetColWidth(1, 2, nameWidth), stream.SetColWidth(3, lastFigureColumn, figureWidth))
	p.opening(s)
	chartRow := p.row + 2
	p.row += chartRows + 1
	for _, t := range table.All(s) {
		p.table(t.Title, t.Rows())
	}
	p.configuration(s.Configuration)
	p.chart(chartOf(s), chartRow)
	return errors.Join(p.err, stream.Flush())
}

func (p *page) keep(errs ...error) { p.err = errors.Join(p.err, errors.Join(errs...)) }

// styled is a value with its look.
type styled struct {
	value any
	style style
}

func (p *page) write(height int, cells ...styled) {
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
	p.write(lineHeight*linesFor(text, pageWidth, maxPageLines), styled{text, styleText})
	p.spread(1)
}

func (p *page) opening(s *report.Summary) {
	p.write(30, styled{s.Name, styleTitle})
	facts := []string{"Status: " + strings.TrimSuffix(subtitle(s), ".") + "."}
	if !s.CreatedAt.IsZero() {
		facts = append(facts, s.CreatedAt.Format("Created 2006-01-02 15:04 MST."))
	}
	if !s.FinishedAt.IsZero() {
		facts = append(facts, s.FinishedAt.Format("Finished 2006-01-02 15:04 MST."))
	}
	p.paragraph(strings.Join(facts, " "))
	p.row++
	lines := linesFor(s.Verdict.String(), pageWidth*5/6, maxPageLines/2)
	p.write(12+17*lines, styled{s.Verdict.String(), styleVerdict})
	p.spread(1)
	for _, note := range s.Notes {
		p.paragraph(note)
	}
}

func (p *page) section(title string) {
	p.row++
	p.write(20, styled{title, styleSection})
}

func (p *page) table(title string, rows [][]table.Cell) {
	p.section(title)
	p.tableRow(headerOver(rows[0]), headerStyle)
	for _, row := range rows {
		p.tableRow(row, bodyStyle)
	}
}

func (p *page) tableRow(row []table.Cell, styleOf func(table.Kind) style) {
	cells, lines := make([]styled, len(row)), 1
	for i, c := range row {
		width := figureWidth
		if i < 2 {
			width = nameWidth
		}
		cells[i], lines = styled{c.Value, styleOf(c.Kind)}, max(lines, linesFor(c.Text, width+1, maxRowLines))
	}
	p.write(lines*lineHeight, cells...)
}

func (p *page) configuration(sections []report.Section) {
	p.section("Configuration")
	for _, section := range sections {
		p.write(lineHeight, styled{section.Title, styleHeader})
		p.spread(1)
		for _, setting := range section.Settings {
			lines := max(linesFor(setting.Name, nameWidth, maxRowLines),
				linesFor(setting.Value, pageWidth-nameWidth, maxPageLines))
			p.write(lines*lineHeight, styled{setting.Name, styleText}, styled{setting.Value, styleText})
			p.spread(2)
		}
	}
}
