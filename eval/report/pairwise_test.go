package report

import "testing"

func TestEqualNetWinRatesShareARank(t *testing.T) {
	judged := func(name string, rate float64) Variant {
		return Variant{Name: name, Pairwise: &Pairwise{NetWinRate: &rate}}
	}
	s := Summary{
		Variants: []Variant{{Name: "baseline"}, judged("level", 0), judged("ahead", 0.2), judged("behind", -0.1), {Name: "failed"}},
		Ranking:  []string{"ahead", "baseline", "level", "behind"},
	}
	for name, want := range map[string]int{"ahead": 1, "baseline": 2, "level": 2, "behind": 4, "failed": 0} {
		if got := s.Rank(name); got != want {
			t.Errorf("%s has rank %d, want %d", name, got, want)
		}
	}
}
