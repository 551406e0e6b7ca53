package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/report/table"
	"assay/eval/text"
)

// chartRows is how many rows of the first sheet the chart covers.
const chartRows = 18

// seriesColours tells the variants apart, for colour-blind readers too.
var seriesColours = []string{"5B6B84", "0072B2", "E69F00", "009E73", "CC79A7"}

// chart is columns of figures: a group for each row, a series for each column after the first.
type chart struct {
	title           string
	rows            [][]table.Cell
	format          string
	lowest, highest *float64
}

func (c *chart) add(row ...table.Cell) { c.rows = append(c.rows, row) }

// chartOf picks what best sums up a task. A single mean would be one bar, so its distribution is drawn instead.
func chartOf(ctx context.Context, s *report.Summary) chart {
	c := chart{format: "#,##0", lowest: new(0.0)}
	switch {
	case len(s.Metrics) == 1 && len(s.Variants) == 1:
		c.title = text.T(ctx, "Rows by score on %s", eval.MetricLabel(s.Metrics[0].Name))
		for _, bin := range s.Variants[0].Metrics[s.Metrics[0].Name].Distribution {
			c.add(table.Text(text.T(ctx, "Score"), bin.Label.In(ctx)), table.Count(text.T(ctx, "Rows"), bin.Count))
		}
	case len(s.Metrics) > 0:
		return meansChart(ctx, s)
	case len(s.Ranking) > 0:
		c.title = text.T(ctx, "Rows against the baseline")
		for _, v := range s.Variants[1:] {
			c.add(table.Text(text.T(ctx, "Variant"), eval.VariantLabel(v.Name).In(ctx)), table.Count(text.T(ctx, "Wins"), v.Pairwise.Wins),
				table.Count(text.T(ctx, "Ties"), v.Pairwise.Ties), table.Count(text.T(ctx, "Losses"), v.Pairwise.Losses))
		}
	default:
		c.title = text.T(ctx, "Outputs")
		for _, v := range s.Variants {
			c.add(table.Text(text.T(ctx, "Variant"), eval.VariantLabel(v.Name).In(ctx)), table.Count(text.T(ctx, "Answered"), v.Answered),
				table.Count(text.T(ctx, "Errors"), v.AppErrors))
		}
	}
	return c
}

// meansChart shows metrics with different scales as shares of their own, so that one axis serves them all.
func meansChart(ctx context.Context, s *report.Summary) chart {
	first := s.Metrics[0]
	c := chart{title: text.T(ctx, "Mean scores"), format: "0.00", lowest: &first.Min, highest: &first.Max}
	mixed := slices.ContainsFunc(s.Metrics, func(m eval.Metric) bool { return m.Min != first.Min || m.Max != first.Max })
	if mixed {
		c.title = text.T(ctx, "Mean scores, from the bottom to the top of each scale")
		c.format, c.lowest, c.highest = "0%", new(0.0), new(1.0)
	}
	for _, metric := range s.Metrics {
		row := []table.Cell{table.Text(text.T(ctx, "Metric"), eval.MetricLabel(metric.Name).In(ctx))}
		for _, v := range s.Variants {
			switch mean := v.Metrics[metric.Name].Mean; {
			case mean == nil:
				// A chart draws text as 0, but leaves a gap for an empty cell.
				row = append(row, table.Cell{Heading: eval.VariantLabel(v.Name).In(ctx), Kind: table.KindScore})
			case mixed:
				row = append(row, table.Figure(eval.VariantLabel(v.Name).In(ctx), table.KindPercent, new((*mean-metric.Min)/(metric.Max-metric.Min))))
			default:
				row = append(row, table.Figure(eval.VariantLabel(v.Name).In(ctx), table.KindScore, mean))
			}
		}
		c.add(row...)
	}
	return c
}

// chart writes a chart's figures at the end of the page, and draws it at a row further up.
func (p *page) chart(c chart, row int) {
	p.table(text.T(p.ctx, "Chart data"), c.rows)
	headerRow := p.row - len(c.rows)
	cells := func(column, from, to int) string {
		return fmt.Sprintf("'%s'!%s:%s", sheetSummary, address(column, from, true), address(column, to, true))
	}
	var series []excelize.ChartSeries
	for i := range len(c.rows[0]) - 1 {
		series = append(series, excelize.ChartSeries{
			Name: cells(i+2, headerRow, headerRow), Categories: cells(1, headerRow+1, p.row),
			Values: cells(i+2, headerRow+1, p.row),
			Fill:   excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{seriesColours[i%len(seriesColours)]}},
		})
	}
	format, ink := excelize.ChartNumFmt{CustomNumFmt: c.format}, excelize.Font{Color: "1B2533"}
	p.keep(p.file.AddChart(sheetSummary, address(1, row), &excelize.Chart{
		Type: excelize.Col, Series: series, VaryColors: new(false), ShowBlanksAs: "gap",
		Title:     excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: c.title, Font: &ink}}},
		Dimension: excelize.ChartDimension{Width: 8 * pageWidth, Height: 18 * chartRows},
		Legend:    excelize.ChartLegend{Position: "bottom"},
		PlotArea:  excelize.ChartPlotArea{ShowVal: true, NumFmt: format},
		XAxis:     excelize.ChartAxis{Font: ink},
		YAxis: excelize.ChartAxis{Minimum: c.lowest, Maximum: c.highest, MajorGridLines: true, NumFmt: format,
			Font: ink},
	}))
}
