package stats

import (
	"math"
	"slices"
)

// A table can show that a rater is near chance once it has FewestForChance items, of which the trusted rater put
// fewestUnusual outside their commonest category.
const (
	FewestForChance = 20
	fewestUnusual   = 5
)

// Plus returns the sum of two tables with the same categories, and changes neither. c may be nil.
func (c Confusion) Plus(other Confusion) Confusion {
	sum := NewConfusion(len(other))
	for _, table := range []Confusion{c, other} {
		for i, row := range table {
			for j, items := range row {
				sum[i][j] += items
			}
		}
	}
	return sum
}

// NearChance reports whether the second rater follows the trusted one only weakly, or no more than luck could explain.
// Either of two measures clears them: kappa, which suits named categories, or the correlation, which suits a scale,
// where a 4 for a 5 is less wrong than a 1.
func (c Confusion) NearChance() bool {
	down, across := make([]float64, len(c)), make([]float64, len(c))
	var n, x, y, xx, yy, xy float64
	for trusted, row := range c {
		for other, items := range row {
			w, i, j := float64(items), float64(trusted), float64(other)
			down[trusted], across[other] = down[trusted]+w, across[other]+w
			n, x, y, xx, yy, xy = n+w, x+w*i, y+w*j, xx+w*i*i, yy+w*j*j, xy+w*i*j
		}
	}
	if n < FewestForChance || n-slices.Max(down) < fewestUnusual {
		return false
	}
	if slices.Max(across) == n {
		return true // they always say the same
	}
	// Both standard errors are those of a rater who guesses.
	expected, skew := 0.0, 0.0
	for i := range c {
		p, q := down[i]/n, across[i]/n
		expected, skew = expected+p*q, skew+p*q*(p+q)
	}
	kappa, _ := c.Kappa()
	kappaError := math.Sqrt((expected+expected*expected-skew)/n) / (1 - expected)
	correlation := (n*xy - x*y) / math.Sqrt((n*xx-x*x)*(n*yy-y*y))
	const weak, oneSided95 = 0.2, 1.645
	shown := func(value, standardError float64) bool { return value >= weak && value >= oneSided95*standardError }
	return !shown(kappa, kappaError) && !shown(correlation, 1/math.Sqrt(n))
}
