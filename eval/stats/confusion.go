package stats

import "math"

// Confusion counts items by two raters' categories: the trusted rater's down, the tested one's across.
type Confusion [][]int

// NewConfusion returns an empty table.
func NewConfusion(categories int) Confusion {
	table := make(Confusion, categories)
	for i := range table {
		table[i] = make([]int, categories)
	}
	return table
}

// Counts returns how many items the raters agree on, and how many there are.
func (c Confusion) Counts() (agreed, total int) {
	for i, row := range c {
		agreed += row[i]
		for _, count := range row {
			total += count
		}
	}
	return agreed, total
}

// Kappa returns Cohen's kappa. There is none if both raters used one and the same category throughout.
func (c Confusion) Kappa() (float64, bool) {
	agreed, total := c.Counts()
	chance := 0
	for i := range c {
		down, across := 0, 0
		for j := range c {
			down, across = down+c[i][j], across+c[j][i]
		}
		chance += down * across
	}
	if chance == total*total {
		return 0, false
	}
	return float64(agreed*total-chance) / float64(total*total-chance), true
}

// BalancedAccuracy returns the mean of the two categories' recalls, with a 95% interval after Agresti and Caffo.
// There is none unless the table has two categories and the trusted rater used both.
func (c Confusion) BalancedAccuracy() (Interval, bool) {
	if len(c) != 2 {
		return Interval{}, false
	}
	var value, centre, variance float64
	for i, row := range c {
		right, n := float64(row[i]), float64(row[0]+row[1])
		if n == 0 {
			return Interval{}, false
		}
		padded := (right + 1) / (n + 2)
		value += right / n / 2
		centre += padded / 2
		variance += padded * (1 - padded) / (n + 2) / 4
	}
	z := math.Sqrt2 * math.Erfinv(1-Alpha)
	return bounded(value, centre, z*math.Sqrt(variance), 0, 1), true
}
