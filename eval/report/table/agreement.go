package table

import (
	"cmp"
	"context"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/text"
)

// Agreement is one comparison of the machine with people.
type Agreement struct {
	*report.Agreement
	Subject string
	Variant int
	// People is how far people agree among themselves.
	People report.Consistency
	// Rows names the comparison in a filter.
	Rows grid.Filter
}

// Agreements lists the comparisons on each metric, then those on ratings and on the pairwise verdict.
func Agreements(ctx context.Context, s *report.Summary) (list []Agreement) {
	for _, m := range byMetric(s) {
		if p := m.People; p != nil {
			m.rows.Agreement = grid.OnScore
			list = append(list, Agreement{&p.Agreement, m.metric.Name, m.variant, p.Consistency, m.rows})
		}
	}
	for i, v := range s.Variants {
		if r := v.Ratings; r != nil && r.VersusPrimary != nil {
			list = append(list, Agreement{r.VersusPrimary, text.T(ctx, "%s as good or bad", eval.MetricLabel(s.Primary)), i, r.Consistency,
				grid.Filter{Variant: v.Name, Agreement: grid.OnRating}})
		}
		if p := v.Pairwise; p != nil && p.People != nil {
			list = append(list, Agreement{p.People, eval.NamePairwise, i, report.Consistency{},
				grid.Filter{Variant: v.Name, Agreement: grid.OnPairwise}})
		}
	}
	return list
}

func agreementTable(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Judge against people")}
	for _, a := range Agreements(ctx, s) {
		line := Line{Variant: a.Variant, Cells: []Cell{
			name(text.T(ctx, "Metric"), eval.MetricLabel(a.Subject).In(ctx)), name(text.T(ctx, "Variant"), eval.VariantLabel(a.Rows.Variant).In(ctx)),
			Count(text.T(ctx, "Compared"), a.Compared),
			Figure(text.T(ctx, "Agreement"), KindPercent, a.Share), Figure(text.T(ctx, "Kappa"), KindScore, a.Kappa),
		}}
		t.add(line, append(estimate(ctx, text.T(ctx, "Balanced accuracy"), KindScore, *cmp.Or(a.BalancedAccuracy, &report.Estimate{}), 0, 1),
			Figure(text.T(ctx, "People's alpha"), KindScore, a.People.Alpha))...)
	}
	return t
}

// ConfusionTable has a line for each of people's verdicts, with a count for each of the machine's.
func (a Agreement) ConfusionTable(ctx context.Context) Table {
	t := Table{Title: text.T(ctx, "Confusion table: %s, %s", eval.MetricLabel(a.Subject), eval.VariantLabel(a.Rows.Variant)), Detail: true}
	for people, category := range a.Categories {
		cells := []Cell{name("", text.T(ctx, "People: %s", category))}
		for judge, n := range a.Confusion[people] {
			a.Rows.People, a.Rows.Judge = &people, &judge
			cells = append(cells, linked(text.T(ctx, "Judge: %s", a.Categories[judge]), n, a.Rows))
		}
		t.add(Line{Subject: Subject{Name: category.In(ctx)}, Variant: a.Variant}, cells...)
	}
	return t
}
