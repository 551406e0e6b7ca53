package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The expected values in this file come from SciPy 1.17.1, scikit-learn 1.9.1 and krippendorff 0.9.0.

func near(a, b float64) bool { return math.Abs(a-b) < 1e-8 }

func sampleOf(values ...float64) Sample {
	var s Sample
	for _, value := range values {
		s.Add(value)
	}
	return s
}

func TestStudentTMatchesSciPy(t *testing.T) {
	for _, c := range []struct{ alpha, df, want float64 }{
		{0.05, 1, 12.706204736174694},
		{0.05, 3, 3.1824463052837078},
		{0.05, 12, 2.1788128296672284},
		{0.025, 22, 2.405472746261936},
		{0.0125, 52, 2.587562351201754},
		{0.05 / 3, 202, 2.414082339949452},
		{0.05, 100002, 1.9599877070601528},
		{0.0125, 1000002, 2.4977099943417205},
	} {
		if got := StudentT(c.alpha, c.df); !near(got, c.want) {
			t.Errorf("StudentT(%v, %v) = %v, want %v", c.alpha, c.df, got, c.want)
		}
	}
}

func TestIntervalMatchesSciPyOnThePaddedSample(t *testing.T) {
	ones := func(n int) []float64 { return slices.Repeat([]float64{1}, n) }
	for _, c := range []struct {
		values          []float64
		lowest, highest float64
		want            Interval
	}{
		{ones(10), 0, 1, Interval{1, 0.6836688605400715, 1}},
		{append(ones(41), make([]float64, 9)...), 0, 1, Interval{0.82, 0.6909737774495586, 0.9127998074561019}},
		{[]float64{5, 4, 4, 3, 5, 2, 4, 5}, 1, 5, Interval{4, 2.7267096339625363, 4.727835820582918}},
		{[]float64{1, 0, 0, 0, -1, 1, 1, 0, 0, 0}, -1, 1, Interval{0.2, -0.2974333142945039, 0.6051256219868116}},
	} {
		got := sampleOf(c.values...).Interval(c.lowest, c.highest, Alpha)
		if got.Value != c.want.Value || !near(got.Low, c.want.Low) || !near(got.High, c.want.High) {
			t.Errorf("%v: got %v, want %v", c.values, got, c.want)
		}
	}
}

func TestVarianceKeepsItsPrecisionFarFromZero(t *testing.T) {
	if got := sampleOf(1e9, 1e9+1, 1e9+2).Variance(); got != 1 {
		t.Errorf("got %v, want 1", got)
	}
}

func TestKappaAndBalancedAccuracyMatchScikitLearn(t *testing.T) {
	const none = -9
	for _, c := range []struct {
		table           Confusion
		kappa, balanced float64
	}{
		{Confusion{{20, 5}, {10, 15}}, 0.4, 0.7},
		{Confusion{{1, 9}, {0, 90}}, 0.16666666666666674, 0.55},
		{Confusion{{0, 7}, {3, 0}}, -0.7241379310344827, 0},
		{Confusion{{0, 0}, {4, 6}}, 0, none},
		{Confusion{{12, 3, 1}, {4, 20, 6}, {0, 5, 9}}, 0.5, none},
		{Confusion{{0, 0}, {0, 8}}, none, none},
		{NewConfusion(2), none, none},
	} {
		if got, ok := c.table.Kappa(); ok != (c.kappa != none) || ok && !near(got, c.kappa) {
			t.Errorf("%v: kappa %v, %v; want %v", c.table, got, ok, c.kappa)
		}
		if got, ok := c.table.BalancedAccuracy(Overlap{}); ok != (c.balanced != none) || ok && !near(got.Value, c.balanced) {
			t.Errorf("%v: balanced accuracy %v, %v; want %v", c.table, got, ok, c.balanced)
		}
	}
}

func TestAlphaMatchesKrippendorff(t *testing.T) {
	const none = -9
	for _, c := range []struct {
		items [][]float64
		want  float64
	}{
		{[][]float64{{1, 1}, {0, 0}, {1, 0}, {1, 1, 1}, {0}, {0, 0, 1}}, 0.37142857142857144},
		{[][]float64{{1, 2, 1}, {3, 3}, {4, 5, 5, 3}, {2}, {2, 2}, {5, 4}, {1, 3}}, 0.6881720430107525},
		{[][]float64{{0, 1}, {1, 0}, {0, 1}}, -0.6666666666666665},
		{[][]float64{{0.5, 1}, {0, 0, 0.5}, {1, 1}, {0.5, 0.5}}, 0.6363636363636364},
		{[][]float64{{0.1, 0.1}, {0.1, 0.1, 0.1}}, none},
		{[][]float64{{1}, {0}}, none},
	} {
		var r Reliability
		for _, item := range c.items {
			r.Add(item)
		}
		if got, ok := r.Alpha(); ok != (c.want != none) || ok && !near(got, c.want) {
			t.Errorf("%v: got %v, %v; want %v", c.items, got, ok, c.want)
		}
	}
}

func TestQuantileAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		values, distinct := make([]float32, 1+random.IntN(60)), 1+random.IntN(100)
		for i := range values {
			values[i] = float32(random.IntN(distinct))
		}
		sorted := slices.Sorted(slices.Values(values))
		for _, q := range []float64{0.5, 0.95, 0, 1} {
			place := q * float64(len(values)-1)
			below, above := float64(sorted[int(place)]), float64(sorted[int(math.Ceil(place))])
			if got, want := Quantile(values, q), below+(above-below)*(place-math.Floor(place)); !near(got, want) {
				t.Fatalf("quantile %v of %v = %v, want %v", q, sorted, got, want)
			}
		}
	}
}
