package report

import (
	"cmp"
	"slices"

	"assay/eval"
)

// Pairwise is how a variant fared against the baseline before the pairwise judge, by each Measure's Outcome.
type Pairwise struct {
	Wins   int `json:"wins"`
	Ties   int `json:"ties"`
	Losses int `json:"losses"`
	Errors int `json:"errors"`
	// Flipped and Identical count the ties with those flags. FlipRate is Flipped over the pairs put to the judge.
	Flipped   int      `json:"flipped"`
	Identical int      `json:"identical"`
	FlipRate  *float64 `json:"flip_rate"`
	// NetWinRate is wins less losses, over wins, ties and losses: from -1 to 1.
	NetWinRate *float64 `json:"net_win_rate"`
	Low        *float64 `json:"low"`
	High       *float64 `json:"high"`
	Conclusion
	// People sets the judge's outcomes against people's, in the categories of Outcomes.
	People *Agreement `json:"people,omitempty"`
}

// Outcomes lists the decided outcomes from worst to best.
var Outcomes = []eval.Outcome{eval.Loss, eval.Tie, eval.Win}

func pairwise(f *eval.Frozen, baseline, variant []eval.Measure, clusters eval.Clusters) *Pairwise {
	var p Pairwise
	var c contest
	for i, cluster := range clusters.Rows(len(variant)) {
		m := &variant[i]
		p.Errors += count(m.Outcome == eval.Undecided)
		p.Flipped += count(m.Is(eval.Flipped))
		p.Identical += count(m.Is(eval.Identical))
		switch place := slices.Index(Outcomes, m.Outcome); {
		case place >= 0 && m.LostPercent+baseline[i].LostPercent > 0:
			lead, own, other := float64(place-1), lost(m), lost(&baseline[i])
			c.addLosing(cluster, lead, lead*(1-max(own, other))+other-own, &baseline[i], m)
		case place >= 0:
			c.add(cluster, float64(place-1))
		case m.Is(eval.AppFailed) && baseline[i].Is(eval.Answered):
			c.variantFailed(cluster, -1, 1)
		case m.Is(eval.Answered) && baseline[i].Is(eval.AppFailed):
			c.baselineFailed(cluster, -1, 1)
		case m.Outcome == eval.Undecided:
			c.unpaired.add(1, -1, 1)
		}
	}
	net, judged := c.difference(newTestTerms(f, 1, 1)), c.paired.N-p.Identical
	p.Wins, p.Ties, p.Losses = net.Better, net.Same, net.Worse
	p.NetWinRate, p.Low, p.High, p.Conclusion = net.Difference, net.Low, net.High, net.Conclusion
	p.FlipRate = defined(float64(p.Flipped)/float64(judged), judged > 0)
	return &p
}

// Rank returns a variant's place in the Ranking, from 1, or 0 if it has none. Equal net win rates share a place.
func (s *Summary) Rank(name string) int {
	if !slices.Contains(s.Ranking, name) {
		return 0
	}
	rates := netWinRates(s.Variants)
	return 1 + slices.IndexFunc(s.Ranking, func(other string) bool { return rates[other] == rates[name] })
}

// netWinRates has the baseline at 0, and lacks the variants that were never compared.
func netWinRates(variants []Variant) map[string]float64 {
	rates := map[string]float64{variants[0].Name: 0}
	for _, v := range variants[1:] {
		if v.Pairwise != nil && v.Pairwise.NetWinRate != nil {
			rates[v.Name] = *v.Pairwise.NetWinRate
		}
	}
	return rates
}

// ranking leaves out the variants that were never compared, and is nil if none was.
func ranking(variants []Variant) []string {
	var names []string
	rates := netWinRates(variants)
	for _, v := range variants {
		if _, compared := rates[v.Name]; compared {
			names = append(names, v.Name)
		}
	}
	if len(names) == 1 {
		return nil
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rates[b], rates[a]) })
	return names
}
