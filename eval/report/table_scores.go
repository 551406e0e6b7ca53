package report

import (
	"assay/eval"
)

func (s *Summary) meansTable() table {
	t := table{title: "Means", header: []string{"Metric", "Variant", "Mean", "95% low", "95% high", "Scored", "Errors"}}
	s.eachMetric(func(name string, v *Variant, m Metric) {
		t.add(append([]cell{textCell(name), textCell(v.Name)}, m.cells()...)...)
	})
	return t
}

func (s Scores) cells() []cell {
	return []cell{scoreCell(s.Mean), scoreCell(s.Low), scoreCell(s.High), countCell(s.Scored), countCell(s.Errors)}
}

func (s *Summary) passTable() table {
	t := table{title: "Pass rates",
		header: []string{"Metric", "Variant", "Pass rate", "95% low", "95% high", "Passed", "Failed"}}
	s.eachMetric(func(name string, v *Variant, m Metric) {
		if p := m.Pass; p != nil {
			t.add(textCell(name), textCell(v.Name), percentCell(p.Mean), percentCell(p.Low), percentCell(p.High),
				countCell(p.Passed), countCell(p.Failed))
		}
	})
	return t
}

func (s *Summary) differencesTable() table {
	t := table{
		title:  "Against the baseline, on rows that both have scored",
		header: []string{"Metric", "Variant", "Difference", "95% low", "95% high", "Better", "Same", "Worse"},
	}
	s.eachMetric(func(name string, v *Variant, _ Metric) {
		if d, ok := v.VersusBaseline[name]; ok {
			t.add(textCell(name), textCell(v.Name), differenceCell(d.Difference), differenceCell(d.Low),
				differenceCell(d.High), countCell(d.Better), countCell(d.Same), countCell(d.Worse))
		}
	})
	return t
}

func (s *Summary) pairwiseTable() table {
	t := table{title: "Pairwise judge, against the baseline", header: []string{
		"Variant", "Rank", "Net win rate", "95% low", "95% high", "Wins", "Ties", "Losses", "Errors", "Order flips",
	}}
	for _, v := range s.Variants {
		p := v.Pairwise
		if p == nil {
			continue
		}
		rank := textCell(Missing)
		if place := s.Rank(v.Name); place > 0 {
			rank = textCell(eval.FormatCount(place) + " of " + eval.FormatCount(len(s.Ranking)))
		}
		t.add(textCell(v.Name), rank, differenceCell(p.NetWinRate), differenceCell(p.Low), differenceCell(p.High),
			countCell(p.Wins), countCell(p.Ties), countCell(p.Losses), countCell(p.Errors), countCell(p.Flipped))
	}
	return t
}

func (s *Summary) diagnosisTable() table {
	t := table{title: "Where the RAG pipeline fails", header: []string{"Diagnosis", "Variant", "Stage", "Rows", "Share"}}
	for i, diagnosis := range eval.Diagnoses {
		for _, v := range s.Variants {
			if d := v.Diagnoses; d != nil {
				n := d.Counts[i].Count
				t.add(textCell(diagnosis.Label()), textCell(v.Name), textCell(string(StageOf(diagnosis))), countCell(n),
					percentCell(new(float64(n)/float64(d.Diagnosed))))
			}
		}
	}
	return t
}

func (s *Summary) breakdownTable() table {
	if s.Breakdown == nil {
		return table{}
	}
	t := table{
		title:  "By " + s.Breakdown.Column,
		header: []string{s.Breakdown.Column, "Metric", "Variant", "Mean", "95% low", "95% high", "Scored", "Errors"},
	}
	for _, metric := range s.Metrics {
		for _, g := range s.Breakdown.Groups {
			for i, v := range s.Variants {
				names := []cell{textCell(g.Label()), textCell(metric.Name), textCell(v.Name)}
				t.add(append(names, g.Variants[i][metric.Name].cells()...)...)
			}
		}
	}
	return t
}

func (s *Summary) distributionTable() table {
	t := table{title: "Distributions", header: []string{"Metric", "Score"}, detail: true}
	for _, v := range s.Variants {
		t.header = append(t.header, v.Name)
	}
	for _, metric := range s.Metrics {
		for i, bin := range s.Variants[0].Metrics[metric.Name].Distribution {
			row := []cell{textCell(metric.Name), textCell(bin.Label)}
			for _, v := range s.Variants {
				row = append(row, countCell(v.Metrics[metric.Name].Distribution[i].Count))
			}
			t.add(row...)
		}
	}
	return t
}
