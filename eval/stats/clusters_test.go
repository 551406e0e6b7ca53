package stats

import (
	"math/rand/v2"
	"testing"
)

// sizings give the number of rows in the ith cluster.
var sizings = map[string]func(random *rand.Rand, i int) int{
	"equal":     func(*rand.Rand, int) int { return 4 },
	"geometric": func(random *rand.Rand, _ int) int { return 1 + int(3*random.ExpFloat64()) },
	// One cluster in ten holds four fifths of the rows.
	"very unequal": func(_ *rand.Rand, i int) int { return []int{36, 1}[min(i%10, 1)] },
}

// clusterDraw makes up rows in clusters. Each row has a number from 0 to 1, which is its cluster's with the chance alike.
type clusterDraw struct {
	random   *rand.Rand
	size     func(*rand.Rand, int) int
	clusters int
	alike    float64
}

func (d clusterDraw) rows(yield func(cluster int, u float64) bool) {
	for cluster := range d.clusters {
		shared := d.random.Float64()
		for range d.size(d.random, cluster) {
			u := shared
			if d.alike < 1 && d.random.Float64() >= d.alike {
				u = d.random.Float64()
			}
			if !yield(cluster, u) {
				return
			}
		}
	}
}

// eachClustering checks the worst coverage for each sizing, from 10 clusters on, of rows that are copies or only alike.
func eachClustering(t *testing.T, worstOf func(clusterDraw) float64) {
	t.Parallel()
	for name, size := range sizings {
		for _, clusters := range []int{10, 30} {
			random := rand.New(rand.NewPCG(9, uint64(clusters)))
			worst := min(worstOf(clusterDraw{random, size, clusters, 1}), worstOf(clusterDraw{random, size, clusters, 0.7}))
			t.Logf("%d clusters, %s: worst coverage %.3f", clusters, name, worst)
			if worst < leastCoverage {
				t.Errorf("%d clusters, %s: too low", clusters, name)
			}
		}
	}
}

func TestClusteredIntervalsCoverMeans(t *testing.T) {
	eachClustering(t, func(draw clusterDraw) float64 {
		worst := 1.0
		for _, d := range []distribution{families["0/1"][0], families["0/1"][1], families["0/1"][2], families["0/0.5/1"][1], families["1-5"][2]} {
			share, _ := coverage(d.mean(), func() Interval {
				var s Sample
				for cluster, u := range draw.rows {
					s.AddTo(cluster, d.at(u))
				}
				return s.Interval(d.values[0], d.highest(), Alpha)
			})
			worst = min(worst, share)
		}
		return worst
	})
}

func TestClusteredIntervalsCoverDifferences(t *testing.T) {
	eachClustering(t, func(draw clusterDraw) float64 {
		worst := 1.0
		for _, d := range family([]float64{-1, 0, 1}, []float64{.05, .9, .05}, []float64{.1, .5, .4}, []float64{.5, 0, .5}) {
			share, _ := coverage(d.mean(), func() Interval {
				var s Sample
				for cluster, u := range draw.rows {
					s.AddTo(cluster, d.at(u))
				}
				return s.Interval(-1, 1, Alpha)
			})
			worst = min(worst, share)
		}
		return worst
	})
}

func TestClusteredCorrectedEstimateCoversPeoplesMean(t *testing.T) {
	eachClustering(t, func(draw clusterDraw) float64 {
		worst := 1.0
		var items []Item
		for _, c := range []struct{ rate, generosity, reviewed float64 }{{0.6, 0.15, 0.3}, {0.5, 0, 0.5}, {0.85, 0.1, 0.3}} {
			share, _ := coverage(c.rate, func() Interval {
				items = items[:0]
				for cluster, u := range draw.rows {
					items = append(items, judged(u, c.rate, c.generosity, cluster, draw.random.Float64() < c.reviewed))
				}
				items[draw.random.IntN(len(items))].Rated = true
				return Corrected(items, 0, 1)
			})
			worst = min(worst, share)
		}
		return worst
	})
}

// The judge is right or wrong on a whole cluster, whatever people say of its rows.
func TestClusteredBalancedAccuracyCoversItsTruth(t *testing.T) {
	eachClustering(t, func(draw clusterDraw) float64 {
		const recall = 0.7
		share, _ := coverage(recall, func() Interval {
			table, row := NewConfusion(2), 0
			var overlap Overlap
			for cluster, u := range draw.rows {
				people := row % 2
				if row++; u < recall {
					table[people][people]++
				} else {
					table[people][1-people]++
				}
				overlap.Add(cluster, people)
			}
			interval, _ := table.BalancedAccuracy(overlap)
			return interval
		})
		return share
	})
}

func TestCopiesChangeNoInterval(t *testing.T) {
	values := []float64{1, 5, 4, 4, 2, 5, 5, 3}
	var copied Sample
	for i := range 20 * len(values) {
		copied.AddTo(i/20, values[i/20])
	}
	got, want := copied.Interval(1, 5, Alpha), sampleOf(values...).Interval(1, 5, Alpha)
	if !near(got.Low, want.Low) || !near(got.High, want.High) || !near(copied.PValue(5), sampleOf(values...).PValue(5)) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A first sample without any real difference gives the estimate, which is then tried on a difference of five points.
func TestNeededValuesDetectTheLead(t *testing.T) {
	t.Parallel()
	const lead, tries = 0.05, 400
	random := rand.New(rand.NewPCG(10, 10))
	jumping := func(noise float64) func(float64) float64 {
		return func(lead float64) float64 {
			return distribution{[]float64{-1, 1, 0}, []float64{noise / 2, noise/2 + lead, 1}}.at(random.Float64())
		}
	}
	for name, c := range map[string]struct {
		draw   func(lead float64) float64
		step   float64
		copies int
		alpha  float64
	}{
		"yes or no, no noise":    {jumping(0), 1, 1, Alpha},
		"yes or no, noisy":       {jumping(0.3), 1, 1, Alpha},
		"yes or no, four tests":  {jumping(0.1), 1, 1, Alpha / 4},
		"yes or no, in clusters": {jumping(0.1), 1, 3, Alpha},
		"any value":              {func(lead float64) float64 { return lead + random.Float64() - 0.5 }, 0, 1, Alpha},
	} {
		sample := func(rows int, lead float64) (s Sample) {
			for cluster := 0; s.N < rows; cluster++ {
				value := c.draw(lead)
				for range c.copies {
					s.AddTo(cluster, value)
				}
			}
			return s
		}
		var found, rows float64
		for range tries {
			needed := sample(100*c.copies, 0).Needed(lead, 1, c.step, c.alpha)
			if rows += needed / tries; sample(int(needed), lead).PValue(1) < c.alpha {
				found += 1.0 / tries
			}
		}
		t.Logf("%s: %.0f rows detect it %.2f of the time", name, rows, found)
		if found < Power-0.08 || found > 0.95 {
			t.Errorf("%s: that is not near %v", name, Power)
		}
	}
}
