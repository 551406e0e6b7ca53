package report

import "assay/eval"

func (s *Summary) reviewedTable() table {
	t := table{title: "Scores after review", header: []string{
		"Metric", "Variant", "Machine", "After review", "Reviewed", "Coverage", "Rated blind", "Corrected", "95% low",
		"95% high",
	}}
	s.eachMetric(func(name string, v *Variant, m Metric) {
		if p := m.People; p != nil {
			t.add(append([]cell{
				textCell(name), textCell(v.Name), scoreCell(m.Mean), scoreCell(&p.ReviewedMean), countCell(p.Reviewed),
				percentCell(&p.Coverage), countCell(p.Blind),
			}, p.Corrected.cells()...)...)
		}
	})
	return t
}

func (e *Estimate) cells() []cell {
	if e == nil {
		e = &Estimate{}
	}
	return []cell{scoreCell(e.Mean), scoreCell(e.Low), scoreCell(e.High)}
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

func (s *Summary) agreementTable() table {
	t := table{title: "Judge against people", header: []string{
		"Metric", "Variant", "Compared", "Agreement", "Kappa", "Balanced accuracy", "95% low", "95% high", "People's alpha",
	}}
	s.eachAgreement(func(subject, variant string, a *Agreement, alpha *float64) {
		row := []cell{textCell(subject), textCell(variant), countCell(a.Compared), percentCell(a.Share), scoreCell(a.Kappa)}
		t.add(append(append(row, a.BalancedAccuracy.cells()...), scoreCell(alpha))...)
	})
	return t
}

func (s *Summary) confusionTables() []table {
	var tables []table
	s.eachAgreement(func(subject, variant string, a *Agreement, _ *float64) {
		t := table{title: "Confusion table: " + subject + ", " + variant, header: []string{""}, detail: true}
		for i, category := range a.Categories {
			t.header = append(t.header, "Judge: "+category)
			row := []cell{textCell("People: " + category)}
			for _, n := range a.Confusion[i] {
				row = append(row, countCell(n))
			}
			t.add(row...)
		}
		tables = append(tables, t)
	})
	return tables
}

func (s *Summary) ratingsTable() table {
	t := table{title: "People's ratings", header: []string{"Variant", "Good", "Bad", "People's alpha"}}
	for _, v := range s.Variants {
		if r := v.Ratings; r != nil {
			t.add(textCell(v.Name), countCell(r.Good), countCell(r.Bad), scoreCell(r.Alpha))
		}
	}
	return t
}

func (s *Summary) preferencesTable() table {
	t := table{title: "People's preferences", header: []string{"Best variant", "Rows", "Share"}}
	p := s.Preferences
	if p == nil {
		return t
	}
	add := func(name string, rows int) {
		t.add(textCell(name), countCell(rows), percentCell(new(float64(rows)/float64(p.Rows))))
	}
	for i, v := range s.Variants {
		add(v.Name, p.Best[i])
	}
	add("(tie)", p.Ties)
	return t
}

func (s *Summary) tagsTable() table {
	t := table{title: "Tags", header: []string{"Tag", "Variant", "Outputs"}}
	for _, v := range s.Variants {
		for _, tag := range v.Tags {
			t.add(textCell(tag.Tag), textCell(v.Name), countCell(tag.Count))
		}
	}
	return t
}

func (s *Summary) remarksTable() table {
	t := table{title: "Notes and corrected answers", header: []string{"Variant", "With a note", "Corrected"}}
	for _, v := range s.Variants {
		if v.Noted+v.Corrected > 0 {
			t.add(textCell(v.Name), countCell(v.Noted), countCell(v.Corrected))
		}
	}
	return t
}
