package export

import (
	"context"
	"errors"

	"github.com/xuri/excelize/v2"

	"assay/eval/report"
	"assay/eval/report/table"
	"assay/eval/text"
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
	// ctx carries the reader's language.
	ctx    context.Context
	stream *excelize.StreamWriter
	row    int
	err    error
}

func (b *book) writeSummary(ctx context.Context, s *report.Summary) error {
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
	p := &page{book: b, ctx: ctx, stream: stream}
	p.keep(stream.SetColWidth(1, 2, nameWidth), stream.SetColWidth(3, lastFigureColumn, figureWidth))
	p.opening(s)
	p.findings(s.Opening())
	chartRow := p.row + 2
	p.row += chartRows + 1
	for _, t := range table.All(ctx, s) {
		p.table(t.Title, t.Rows())
	}
	p.configuration(s.Configuration)
	p.chart(chartOf(ctx, s), chartRow)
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
		if words, ok := c.value.(string); ok {
			c.value = fit(p.ctx, words)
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

func (p *page) paragraph(message text.Message) {
	words := message.In(p.ctx)
	p.write(lineHeight*linesFor(words, pageWidth, maxPageLines), styled{words, styleText})
	p.spread(1)
}

const timeLayout = "2006-01-02 15:04 MST"

// facts says where a task stands and when it ran. cause may be zero.
func facts(s *report.Summary, cause text.Message) text.Message {
	sentences := []text.Message{text.New("Status: %s.", subtitle(s)), cause}
	if !s.CreatedAt.IsZero() {
		sentences = append(sentences, text.New("Created %s.", s.CreatedAt.Format(timeLayout)))
	}
	if !s.FinishedAt.IsZero() {
		sentences = append(sentences, text.New("Finished %s.", s.FinishedAt.Format(timeLayout)))
	}
	return text.Sentences(sentences...)
}

func (p *page) opening(s *report.Summary) {
	p.write(30, styled{s.Name, styleTitle})
	p.paragraph(facts(s, s.Cause.Message))
	p.row++
	if s.Against != nil {
		p.verdict(s.Against.Verdict)
		for _, change := range s.Against.WhatChanged() {
			p.paragraph(change)
		}
		p.row++
	}
	p.verdict(s.Verdict)
	for _, note := range append(s.CheckLines(), s.Notes...) {
		p.paragraph(note.Message)
	}
}

func (p *page) verdict(v report.Verdict) {
	words := v.Words().In(p.ctx)
	lines := linesFor(words, pageWidth*5/6, maxPageLines/2)
	p.write(12+17*lines, styled{words, styleVerdict})
	p.spread(1)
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
	p.section(text.T(p.ctx, "Configuration"))
	for _, section := range sections {
		p.write(lineHeight, styled{section.Title.In(p.ctx), styleHeader})
		p.spread(1)
		for _, setting := range section.Settings {
			name, value := setting.Name.In(p.ctx), setting.Value.In(p.ctx)
			lines := max(linesFor(name, nameWidth, maxRowLines), linesFor(value, pageWidth-nameWidth, maxPageLines))
			p.write(lines*lineHeight, styled{name, styleText}, styled{value, styleText})
			p.spread(2)
		}
	}
}
