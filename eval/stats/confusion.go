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

// Overlap records how the items of a Confusion with two categories share clusters. In its zero value, none do.
type Overlap struct {
	// within counts, for each of the trusted rater's categories, the ordered pairs of its items that share a cluster.
	// across counts the pairs in a cluster that have an item of each.
	within [2]float64
	across float64
	// cluster is the one that the last item went to, and sizes counts its items by category.
	cluster int
	sizes   [2]float64
}

// Add takes in an item's cluster and the trusted rater's category. The items of one cluster must follow each other.
func (o *Overlap) Add(cluster, category int) {
	if cluster != o.cluster {
		o.cluster, o.sizes = cluster, [2]float64{}
	}
	o.within[category] += 2 * o.sizes[category]
	o.across += o.sizes[1-category]
	o.sizes[category]++
}

// BalancedAccuracy returns the mean of the two categories' recalls, with a 95% interval after Agresti and Caffo.
// The interval supposes the worst of a cluster: that its items are all judged rightly, or all wrongly.
// There is none unless the table has two categories and the trusted rater used both.
func (c Confusion) BalancedAccuracy(overlap Overlap) (Interval, bool) {
	if len(c) != 2 {
		return Interval{}, false
	}
	var value, centre, variance float64
	covariance, fewest := overlap.across, math.Inf(1)
	for i, row := range c {
		right, n := float64(row[i]), float64(row[0]+row[1])
		if n == 0 {
			return Interval{}, false
		}
		squares := n + overlap.within[i]
		units := n * n / squares
		padded := (right/n*units + 1) / (units + 2)
		own := padded * (1 - padded) / (units + 2) / 4
		value += right / n / 2
		centre += padded / 2
		variance, fewest = variance+own, min(fewest, units)
		covariance *= math.Sqrt(own / squares)
	}
	critical := normal(Alpha)
	if overlap.within != [2]float64{} || overlap.across > 0 {
		critical = StudentT(Alpha, fewest+2)
	}
	return bounded(value, centre, critical*math.Sqrt(variance+2*covariance), 0, 1), true
}
