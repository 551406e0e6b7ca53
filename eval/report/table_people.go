package report

import "assay/eval"

func (s *Summary) reviewedTable() Table {
	t := Table{Title: "Scores after review", Header: []string{
		"Metric", "Variant", "Machine", "After review", "Reviewed", "Coverage", "Rated blind", "Corrected", "95% low",
		"95% high",
	}}
	s.eachMetric(func(name string, v *Variant, m Metric) {
		if p := m.People; p != nil {
			t.Add(append([]Cell{
				TextCell(name), TextCell(v.Name), ScoreCell(m.Mean), ScoreCell(&p.ReviewedMean), CountCell(p.Reviewed),
				PercentCell(&p.Coverage), CountCell(p.Blind),
			}, p.Corrected.cells()...)...)
		}
	})
	return t
}

func (e *Estimate) cells() []Cell {
	if e == nil {
		e = &Estimate{}
	}
	return []Cell{ScoreCell(e.Mean), ScoreCell(e.Low), ScoreCell(e.High)}
}

// eachAgreement visits every comparison of a judge with people. alpha is that among the people, or nil.
func (s *Summary) eachAgreement(visit func(subject, variant string, a *Agreement, alpha *float64)) {
	s.eachMetric(func(name string, v *Variant, m Metric) {
		if m.People != nil {
			visit(name, v.Name, &m.People.Agreement, m.People.Alpha)
		}
	})
	for _, v := range s.Variants {
		if r := v.Ratings; r != nil && r.VersusPrimary != nil {
			visit(s.Primary+" as good or bad", v.Name, r.VersusPrimary, r.Alpha)
		}
		if p := v.Pairwise; p != nil && p.People != nil {
			visit(eval.NamePairwise, v.Name, p.People, nil)
		}
	}
}

func (s *Summary) agreementTable() Table {
	t := Table{Title: "Judge against people", Header: []string{
		"Metric", "Variant", "Compared", "Agreement", "Kappa", "Balanced accuracy", "95% low", "95% high", "People's alpha",
	}}
	s.eachAgreement(func(subject, variant string, a *Agreement, alpha *float64) {
		row := []Cell{TextCell(subject), TextCell(variant), CountCell(a.Compared), PercentCell(a.Share), ScoreCell(a.Kappa)}
		t.Add(append(append(row, a.BalancedAccuracy.cells()...), ScoreCell(alpha))...)
	})
	return t
}

func (s *Summary) confusionTables() []Table {
	var tables []Table
	s.eachAgreement(func(subject, variant string, a *Agreement, _ *float64) {
		t := Table{Title: "Confusion table: " + subject + ", " + variant, Header: []string{""}, Detail: true}
		for i, category := range a.Categories {
			t.Header = append(t.Header, "Judge: "+category)
			row := []Cell{TextCell("People: " + category)}
			for _, n := range a.Confusion[i] {
				row = append(row, CountCell(n))
			}
			t.Add(row...)
		}
		tables = append(tables, t)
	})
	return tables
}

func (s *Summary) ratingsTable() Table {
	t := Table{Title: "People's ratings", Header: []string{"Variant", "Good", "Bad", "People's alpha"}}
	for _, v := range s.Variants {
		if r := v.Ratings; r != nil {
			t.Add(TextCell(v.Name), CountCell(r.Good), CountCell(r.Bad), ScoreCell(r.Alpha))
		}
	}
	return t
}

func (s *Summary) preferencesTable() Table {
	t := Table{Title: "People's preferences", Header: []string{"Best variant", "Rows", "Share"}}
	p := s.Preferences
	if p == nil {
		return t
	}
	add := func(name string, rows int) {
		t.Add(TextCell(name), CountCell(rows), PercentCell(new(float64(rows)/float64(p.Rows))))
	}
	for i, v := range s.Variants {
		add(v.Name, p.Best[i])
	}
	add("(tie)", p.Ties)
	return t
}

func (s *Summary) tagsTable() Table {
	t := Table{Title: "Tags", Header: []string{"Tag", "Variant", "Outputs"}}
	for _, v := range s.Variants {
		for _, tag := range v.Tags {
			t.Add(TextCell(tag.Tag), TextCell(v.Name), CountCell(tag.Count))
		}
	}
	return t
}

func (s *Summary) remarksTable() Table {
	t := Table{Title: "Notes and corrected answers", Header: []string{"Variant", "With a note", "Corrected"}}
	for _, v := range s.Variants {
		if v.Noted+v.Corrected > 0 {
			t.Add(TextCell(v.Name), CountCell(v.Noted), CountCell(v.Corrected))
		}
	}
	return t
}
