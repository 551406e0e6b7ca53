package table

import (
	"cmp"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
)

// Reviewed sets the machine's means beside those that take people's scores into account.
func Reviewed(s *report.Summary) Table {
	t := Table{Title: "Scores after review"}
	for _, m := range byMetric(s) {
		line, machine, p := m.line(scaleText(m.metric)), Figure("Machine", KindScore, m.Mean).key(), m.People
		if p == nil {
			line.Minor, line.Only = true, Page
			t.add(line, machine, gap("Not reviewed"))
			continue
		}
		m.rows.Review = grid.PeopleScored
		line.Cells = append(line.Cells, machine, Figure("After review", KindScore, &p.ReviewedMean).key(),
			linked("Reviewed", p.Reviewed, m.rows), Figure("Coverage", KindPercent, &p.Coverage), Count("Rated blind", p.Blind))
		t.add(line, estimate("Corrected", KindScore, *cmp.Or(p.Corrected, &report.Estimate{}), m.metric.Min, m.metric.Max)...)
	}
	return t
}

// Ratings counts the outputs that people found good and bad.
func Ratings(s *report.Summary) Table {
	t := Table{Title: "People's ratings"}
	for i, v := range s.Variants {
		if r := v.Ratings; r != nil {
			t.add(Line{Variant: i}, name("Variant", v.Name),
				linked("Good", r.Good, grid.Filter{Variant: v.Name, Rating: eval.Good}),
				linked("Bad", r.Bad, grid.Filter{Variant: v.Name, Rating: eval.Bad}),
				Figure("People's alpha", KindScore, r.Alpha).only(Files))
		}
	}
	return t
}

// Preferences counts the rows on which people found each variant the best.
func Preferences(s *report.Summary) Table {
	t := Table{Title: "People's preferences"}
	p := s.Preferences
	if p == nil {
		return t
	}
	add := func(onPage, inFiles string, best, n int) {
		size := linked("Rows", n, grid.Filter{Best: &best})
		t.add(Line{Subject: Subject{Name: onPage, Size: &size}}, name("Best variant", inFiles), size,
			share("Share", n, p.Rows).only(Files))
	}
	for i, v := range s.Variants {
		add(v.Name, v.Name, i, p.Best[i])
	}
	add("A tie", "(tie)", eval.BestTie, p.Ties)
	return t
}

// tagsOnPage is how many of each variant's commonest tags the page shows.
const tagsOnPage = 15

// Tags counts the outputs with each tag.
func Tags(s *report.Summary) Table {
	t := Table{Title: "Tags"}
	for i, v := range s.Variants {
		for rank, tag := range v.Tags {
			t.add(Line{Subject: Subject{Name: tag.Tag}, Variant: i, Minor: rank >= tagsOnPage}, name("Tag", tag.Tag),
				name("Variant", v.Name), linked("Outputs", tag.Count, grid.Filter{Variant: v.Name, Tag: tag.Tag}))
		}
	}
	return t
}

// Remarks counts the outputs that people gave a note or a corrected answer.
func Remarks(s *report.Summary) Table {
	t := Table{Title: "Notes and corrected answers"}
	for i, v := range s.Variants {
		if v.Noted+v.Corrected > 0 {
			t.add(Line{Variant: i}, name("Variant", v.Name),
				linked("With a note", v.Noted, grid.Filter{Variant: v.Name, Has: report.Note}),
				linked("Corrected", v.Corrected, grid.Filter{Variant: v.Name, Has: report.Correction}))
		}
	}
	return t
}
