package table

import (
	"cmp"
	"context"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/text"
)

// Reviewed sets the machine's means beside those that take people's scores into account.
func Reviewed(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Scores after review")}
	for _, m := range byMetric(s) {
		line, machine, p := m.line(ctx, scaleText(ctx, m.metric)),
			Figure(text.T(ctx, "Machine"), KindScore, m.Mean).key(), m.People
		if p == nil {
			line.Minor, line.Only = true, Page
			t.add(line, machine, gap(text.T(ctx, "Not reviewed")))
			continue
		}
		m.rows.Review = grid.PeopleScored
		line.Cells = append(line.Cells, machine, Figure(text.T(ctx, "After review"), KindScore, &p.ReviewedMean).key(),
			linked(text.T(ctx, "Reviewed"), p.Reviewed, m.rows),
			Figure(text.T(ctx, "Coverage"), KindPercent, &p.Coverage), Count(text.T(ctx, "Rated blind"), p.Blind))
		t.add(line, estimate(ctx, text.T(ctx, "Corrected"), KindScore, *cmp.Or(p.Corrected, &report.Estimate{}), m.metric.Min, m.metric.Max)...)
	}
	return t
}

// Ratings counts the outputs that people found good and bad.
func Ratings(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "People's ratings")}
	for i, v := range s.Variants {
		if r := v.Ratings; r != nil {
			t.add(Line{Variant: i}, name(text.T(ctx, "Variant"), eval.VariantLabel(v.Name).In(ctx)),
				linked(text.T(ctx, "Good"), r.Good, grid.Filter{Variant: v.Name, Rating: eval.Good}),
				linked(text.T(ctx, "Bad"), r.Bad, grid.Filter{Variant: v.Name, Rating: eval.Bad}),
				Figure(text.T(ctx, "People's alpha"), KindScore, r.Alpha).only(Files))
		}
	}
	return t
}

// Preferences counts the rows on which people found each variant the best.
func Preferences(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "People's preferences")}
	p := s.Preferences
	if p == nil {
		return t
	}
	add := func(onPage, inFiles string, best, n int) {
		size := linked(text.T(ctx, "Rows"), n, grid.Filter{Best: &best})
		t.add(Line{Subject: Subject{Name: onPage, Size: &size}}, name(text.T(ctx, "Best variant"), inFiles), size,
			share(text.T(ctx, "Share"), n, p.Rows).only(Files))
	}
	for i, v := range s.Variants {
		label := eval.VariantLabel(v.Name).In(ctx)
		add(label, label, i, p.Best[i])
	}
	add(text.T(ctx, "A tie"), text.T(ctx, "(tie)"), eval.BestTie, p.Ties)
	return t
}

// tagsOnPage is how many of each variant's commonest tags the page shows.
const tagsOnPage = 15

// Tags counts the outputs with each tag.
func Tags(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Tags")}
	for i, v := range s.Variants {
		for rank, tag := range v.Tags {
			t.add(Line{Subject: Subject{Name: tag.Tag}, Variant: i, Minor: rank >= tagsOnPage},
				name(text.T(ctx, "Tag"), tag.Tag),
				name(text.T(ctx, "Variant"), eval.VariantLabel(v.Name).In(ctx)),
				linked(text.T(ctx, "Outputs"), tag.Count, grid.Filter{Variant: v.Name, Tag: tag.Tag}))
		}
	}
	return t
}

// Remarks counts the outputs that people gave a note or a corrected answer.
func Remarks(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Notes and corrected answers")}
	for i, v := range s.Variants {
		if v.Noted+v.Corrected > 0 {
			t.add(Line{Variant: i}, name(text.T(ctx, "Variant"), eval.VariantLabel(v.Name).In(ctx)),
				linked(text.T(ctx, "With a note"), v.Noted, grid.Filter{Variant: v.Name, Has: report.Note}),
				linked(text.T(ctx, "Corrected@@answers"), v.Corrected, grid.Filter{Variant: v.Name, Has: report.Correction}))
		}
	}
	return t
}
