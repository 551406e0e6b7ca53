package report

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/report/table"
	"assay/eval/text"
	"assay/views/kit"
)

// bars starts a chart with a column for each variant.
func (f figures) bars(ctx context.Context, title, category string) kit.BarChart {
	return kit.BarChart{Title: title, Category: category, Columns: f.countHeadings(ctx)}
}

// countHeadings heads a count for each variant.
func (f figures) countHeadings(ctx context.Context) (headings []string) {
	if !f.compared() {
		return []string{text.T(ctx, "Rows")}
	}
	for _, v := range f.Variants {
		headings = append(headings, eval.VariantLabel(v.Name).In(ctx))
	}
	return headings
}

// countsAt returns each variant's count in one column of a group. A variant without a line has none.
func (f figures) countsAt(g table.Group, column int) []kit.RowCount {
	counts := make([]kit.RowCount, len(f.Variants))
	for _, line := range g.Lines {
		counts[line.Variant] = f.link(line.Cells[column])
	}
	return counts
}

// barsBySubject charts a table whose lines have one count each.
func (f figures) barsBySubject(ctx context.Context, title, category string, groups []table.Group) kit.BarChart {
	chart := f.bars(ctx, title, category)
	for _, g := range groups {
		chart.Lines = append(chart.Lines, kit.BarLine{Label: g.Name, Part: g.Part, Tone: kit.Tone(g.Tone), Counts: f.countsAt(g, 0)})
	}
	return chart
}

// barsByColumn charts a group whose lines have several counts. It takes a tone for each, which may be "".
func (f figures) barsByColumn(ctx context.Context, title, category string, g table.Group, tones ...kit.Tone) kit.BarChart {
	chart := f.bars(ctx, title, category)
	for i, c := range columnsOf(g) {
		chart.Lines = append(chart.Lines, kit.BarLine{Label: c.Heading, Tone: tones[i], Counts: f.countsAt(g, i)})
	}
	return chart
}

// distribution charts how many rows got each score.
func (f figures) distribution(ctx context.Context, g table.Group) kit.BarChart {
	chart := f.bars(ctx, text.T(ctx, "Distribution of %s", eval.MetricLabel(g.Name)), text.T(ctx, "Score"))
	// The highest score is on top. Named categories stay in the order written.
	lines := slices.Backward(g.Lines)
	if slices.ContainsFunc(f.Metrics, func(m eval.Metric) bool { return m.Name == g.Name && m.Categories != nil }) {
		lines = slices.All(g.Lines)
	}
	for _, line := range lines {
		bar := kit.BarLine{Label: line.Cells[0].Text}
		for _, c := range line.Cells[1:] {
			bar.Counts = append(bar.Counts, f.link(c))
		}
		chart.Lines = append(chart.Lines, bar)
	}
	return chart
}

// preferenceChart has one column, since its categories are the variants.
func (f figures) preferenceChart(ctx context.Context, groups []table.Group) kit.BarChart {
	chart := kit.BarChart{
		Title: text.T(ctx, "Preferences"), Category: text.T(ctx, "Best variant"), Columns: []string{text.T(ctx, "Rows")},
	}
	for _, g := range groups {
		chart.Lines = append(chart.Lines, kit.BarLine{Label: g.Name, Counts: []kit.RowCount{f.link(*g.Size)}})
	}
	return chart
}

func tallestBar(bars []table.Cell) float64 {
	tallest := 1
	for _, bar := range bars {
		tallest = max(tallest, bar.Value.(int))
	}
	return float64(tallest)
}

// barsText is a small chart's counts in words.
func barsText(ctx context.Context, bars []table.Cell) string {
	counts := make([]text.Message, len(bars))
	for i, bar := range bars {
		counts[i] = text.New("%s: %s", bar.Heading, text.Plural(bar.Value.(int), "%d row", "%d rows"))
	}
	return text.Commas(counts).In(ctx)
}
