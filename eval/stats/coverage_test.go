package stats

import (
	"math/rand/v2"
	"testing"
)

// These simulations draw from distributions whose truth is known, and count how often an interval holds it.
// Run them with -v to see the figures.
const (
	trials        = 2000
	leastCoverage = 0.93
)

// distribution is a score's possible values, with their probabilities.
type distribution struct{ values, shares []float64 }

func (d distribution) at(u float64) float64 {
	for i, share := range d.shares {
		if u -= share; u < 0 {
			return d.values[i]
		}
	}
	return d.highest()
}

func (d distribution) highest() float64 { return d.values[len(d.values)-1] }

func (d distribution) mean() (mean float64) {
	for i, share := range d.shares {
		mean += share * d.values[i]
	}
	return mean
}

func family(values []float64, shares ...[]float64) (all []distribution) {
	for _, s := range shares {
		all = append(all, distribution{values, s})
	}
	return all
}

var families = map[string][]distribution{
	"0/1": family([]float64{0, 1},
		[]float64{.5, .5}, []float64{.3, .7}, []float64{.1, .9}, []float64{.02, .98}, []float64{.95, .05}),
	"0/0.5/1": family([]float64{0, .5, 1},
		[]float64{.3, .4, .3}, []float64{.05, .15, .8}, []float64{.01, 0, .99}, []float64{.05, .95, 0}),
	"1-5": family([]float64{1, 2, 3, 4, 5},
		[]float64{.2, .2, .2, .2, .2}, []float64{.02, .03, .05, .3, .6}, []float64{.08, 0, 0, .02, .9},
		[]float64{.7, .2, .05, 0, .05}),
}

// coverage returns the share of intervals that hold the truth, and their mean width.
func coverage(truth float64, draw func() Interval) (share, width float64) {
	for range trials {
		interval := draw()
		if interval.Low <= truth && truth <= interval.High {
			share++
		}
		width += interval.High - interval.Low
	}
	return share / trials, width / trials
}

func eachSetting(t *testing.T, worstOf func(random *rand.Rand, all []distribution, rows int) float64) {
	for name, all := range families {
		for _, rows := range []int{20, 50, 200} {
			worst := worstOf(rand.New(rand.NewPCG(4, uint64(rows))), all, rows)
			t.Logf("%s scores, %d rows: worst coverage %.3f", name, rows, worst)
			if worst < leastCoverage {
				t.Errorf("%s scores, %d rows: too low", name, rows)
			}
		}
	}
}

func TestIntervalsCoverMeans(t *testing.T) {
	eachSetting(t, func(random *rand.Rand, all []distribution, rows int) float64 {
		worst := 1.0
		for _, d := range all {
			share, _ := coverage(d.mean(), func() Interval {
				var s Sample
				for range rows {
					s.Add(d.at(random.Float64()))
				}
				return s.Interval(d.values[0], d.highest(), Alpha)
			})
			worst = min(worst, share)
		}
		return worst
	})
}

func TestIntervalsCoverPairedDifferences(t *testing.T) {
	eachSetting(t, func(random *rand.Rand, all []distribution, rows int) float64 {
		worst := 1.0
		for i, a := range all {
			// Hard rows are mostly hard for both variants, so most rows draw both scores from one number.
			b, span, linked := all[(i+1)%len(all)], a.highest()-a.values[0], []float64{0.9, 0, 1}[i%3]
			share, _ := coverage(b.mean()-a.mean(), func() Interval {
				var s Sample
				for range rows {
					u, v := random.Float64(), random.Float64()
					if random.Float64() < linked {
						v = u
					}
					s.Add(b.at(v) - a.at(u))
				}
				return s.Interval(-span, span, Alpha)
			})
			worst = min(worst, share)
		}
		return worst
	})
}

// judged makes an item from a number between 0 and 1. The judge passes all that people pass, and generosity more.
func judged(u, rate, generosity float64, cluster int, rated bool) Item {
	item := Item{Cluster: int32(cluster), Rated: rated}
	if u < rate {
		item.Person = 1
	}
	if u < rate+generosity {
		item.Judge = 1
	}
	return item
}

// review draws a set of which people rate some rows.
func review(random *rand.Rand, rate, generosity float64, reviewed, others int) []Item {
	items := make([]Item, reviewed+others)
	for i := range items {
		items[i] = judged(random.Float64(), rate, generosity, i, i < reviewed)
	}
	return items
}

func TestCorrectedEstimateCoversPeoplesMean(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for _, c := range []struct {
		rate, generosity float64
		reviewed, others int
	}{
		{0.6, 0.15, 50, 450}, {0.3, 0.15, 50, 450}, {0.8, 0.15, 50, 450}, {0.05, 0.15, 50, 150}, {0.85, 0.15, 50, 150},
		{0.6, 0, 50, 450}, {0.9, 0.03, 50, 450}, {0.6, -0.3, 50, 150}, {0.6, 0.15, 50, 5}, {0.6, 0.15, 50, 0},
		{0.6, 0.15, 10, 190}, {0.8, 0.15, 10, 190}, {0.6, 0.15, 20, 180}, {0.6, 0.15, 200, 300},
	} {
		share, width := coverage(c.rate, func() Interval {
			return Corrected(review(random, c.rate, c.generosity, c.reviewed, c.others), 0, 1)
		})
		t.Logf("%+v: coverage %.3f, width %.3f", c, share, width)
		if share < leastCoverage {
			t.Errorf("%+v: too low", c)
		}
	}
}

func TestCorrectedEstimateBeatsPeopleAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	_, corrected := coverage(0.6, func() Interval {
		return Corrected(review(random, 0.6, 0.15, 50, 450), 0, 1)
	})
	_, alone := coverage(0.6, func() Interval {
		return Corrected(review(random, 0.6, 0.15, 50, 0), 0, 1)
	})
	t.Logf("mean width %.3f with the judge, %.3f without", corrected, alone)
	if corrected >= alone {
		t.Error("the judge's scores did not narrow the interval")
	}
}

func TestBalancedAccuracyCoversItsTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for _, c := range []struct {
		items   [2]int
		recalls [2]float64
	}{
		{[2]int{25, 25}, [2]float64{0.7, 0.8}}, {[2]int{5, 45}, [2]float64{0.5, 0.95}},
		{[2]int{10, 10}, [2]float64{0.95, 0.95}}, {[2]int{30, 170}, [2]float64{0.3, 0.98}},
	} {
		share, _ := coverage((c.recalls[0]+c.recalls[1])/2, func() Interval {
			table := NewConfusion(2)
			for category, items := range c.items {
				for range items {
					if random.Float64() < c.recalls[category] {
						table[category][category]++
					} else {
						table[category][1-category]++
					}
				}
			}
			interval, _ := table.BalancedAccuracy(Overlap{})
			return interval
		})
		t.Logf("%+v: coverage %.3f", c, share)
		if share < leastCoverage {
			t.Errorf("%+v: too low", c)
		}
	}
}
