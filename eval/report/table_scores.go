package report

import "assay/eval"

func (s *Summary) meansTable() Table {
	t := Table{Title: "Means", Header: []string{"Metric", "Variant", "Mean", "95% low", "95% high", "Scored", "Errors"}}
	s.eachMetric(func(name string, v *Variant, m Metric) {
		t.Add(append([]Cell{TextCell(name), TextCell(v.Name)}, m.cells()...)...)
	})
	return t
}

func (s Scores) cells() []Cell {
	return []Cell{ScoreCell(s.Mean), ScoreCell(s.Low), ScoreCell(s.High), CountCell(s.Scored), CountCell(s.Errors)}
}

func (s *Summary) passTable() Table {
	t := Table{Title: "Pass rates",
		Header: []string{"Metric", "Variant", "Pass rate", "95% low", "95% high", "Passed", "Failed"}}
	s.eachMetric(func(name string, v *Variant, m Metric) {
		if p := m.Pass; p != nil {
			t.Add(TextCell(name), TextCell(v.Name), PercentCell(p.Mean), PercentCell(p.Low), PercentCell(p.High),
				CountCell(p.Passed), CountCell(p.Failed))
		}
	})
	return t
}

func (s *Summary) differencesTable() Table {
	t := Table{
		Title:  "Against the baseline, on rows that both have scored",
		Header: []string{"Metric", "Variant", "Difference", "95% low", "95% high", "Better", "Same", "Worse"},
	}
	s.eachMetric(func(name string, v *Variant, _ Metric) {
		if d, ok := v.VersusBaseline[name]; ok {
			t.Add(TextCell(name), TextCell(v.Name), differenceCell(d.Difference), differenceCell(d.Low),
				differenceCell(d.High), CountCell(d.Better), CountCell(d.Same), CountCell(d.Worse))
		}
	})
	return t
}

func (s *Summary) pairwiseTable() Table {
	t := Table{Title: "Pairwise judge, against the baseline", Header: []string{
		"Variant", "Rank", "Net win rate", "95% low", "95% high", "Wins", "Ties", "Losses", "Errors", "Order flips",
	}}
	for _, v := range s.Variants {
		p := v.Pairwise
		if p == nil {
			continue
		}
		rank := TextCell(Missing)
		if place := s.Rank(v.Name); place > 0 {
			rank = TextCell(eval.FormatCount(place) + " of " + eval.FormatCount(len(s.Ranking)))
		}
		t.Add(TextCell(v.Name), rank, differenceCell(p.NetWinRate), differenceCell(p.Low), differenceCell(p.High),
			CountCell(p.Wins), CountCell(p.Ties), CountCell(p.Losses), CountCell(p.Errors), CountCell(p.Flipped))
	}
	return t
}

func (s *Summary) breakdownTable() Table {
	if s.Breakdown == nil {
		return Table{}
	}
	t := Table{
		Title:  "By " + s.Breakdown.Column,
		Header: []string{s.Breakdown.Column, "Metric", "Variant", "Mean", "95% low", "95% high", "Scored", "Errors"},
	}
	for _, metric := range s.Metrics {
		for _, g := range s.Breakdown.Groups {
			for i, v := range s.Variants {
				names := []Cell{TextCell(g.Label()), TextCell(metric.Name), TextCell(v.Name)}
				t.Add(append(names, g.Variants[i][metric.Name].cells()...)...)
			}
		}
	}
	return t
}

func (s *Summary) distributionTable() Table {
	t := Table{Title: "Distributions", Header: []string{"Metric", "Score"}, Detail: true}
	for _, v := range s.Variants {
		t.Header = append(t.Header, v.Name)
	}
	for _, metric := range s.Metrics {
		for i, bin := range s.Variants[0].Metrics[metric.Name].Distribution {
			row := []Cell{TextCell(metric.Name), TextCell(bin.Label)}
			for _, v := range s.Variants {
				row = append(row, CountCell(v.Metrics[metric.Name].Distribution[i].Count))
			}
			t.Add(row...)
		}
	}
	return t
}
