package report

import (
	"math"
	"slices"

	"assay/eval"
	"assay/eval/stats"
)

// mark is what a search knows of one row.
type mark uint8

const (
	unmarked mark = iota // an error, a skip, or work not done
	fine
	gained // fine, and better than the baseline
	bad    // a failure, or a loss to the baseline
)

// share is a number of rows or of clusters, and how many of them are bad. A cluster that is partly bad counts in part.
type share struct{ all, bad float64 }

func (s share) rate() float64 { return s.bad / s.all }

// addCluster counts the rows of one cluster as one unit, or with a weight of -1 takes them out again.
func (s *share) addCluster(rows share, weight float64) {
	if rows.all > 0 {
		s.all, s.bad = s.all+weight, s.bad+weight*rows.rate()
	}
}

// marks holds a mark for each of a task's rows, ready to set slices against the rest.
type marks struct {
	of       []mark
	clusters eval.Clusters
	// rows counts the marked rows, and units their clusters.
	rows, units share
	// byCluster counts each cluster's rows, and inSlice is room for contrast to do so. Both are nil if no rows cluster.
	byCluster, inSlice []share
}

func newMarks(of []mark, clusters eval.Clusters) *marks {
	m := &marks{of: of, clusters: clusters}
	if clusters.Count(len(of)) < len(of) {
		m.byCluster, m.inSlice = make([]share, len(of)), make([]share, len(of))
	}
	var counts [bad + 1]int
	for position, mark := range of {
		counts[mark]++
		if m.byCluster != nil {
			m.byCluster[clusters.Of(position)].addRow(mark)
		}
	}
	m.rows = share{float64(len(of) - counts[unmarked]), float64(counts[bad])}
	if m.byCluster == nil {
		m.units = m.rows
	}
	for _, rows := range m.byCluster {
		m.units.addCluster(rows, 1)
	}
	return m
}

func (s *share) addRow(m mark) {
	s.all, s.bad = s.all+float64(count(m != unmarked)), s.bad+float64(count(m == bad))
}

// without returns the marks of all rows but some.
func (m *marks) without(positions []int32) *marks {
	of := slices.Clone(m.of)
	for _, position := range positions {
		of[position] = unmarked
	}
	return newMarks(of, m.clusters)
}

func (m *marks) badAmong(positions []int32) (list []int32) {
	for _, position := range positions {
		if m.of[position] == bad {
			list = append(list, position)
		}
	}
	return list
}

// contrast sets a slice against the other rows.
type contrast struct {
	// rows and otherRows count rows, and units and otherUnits clusters. A cluster with rows on both sides is on both.
	rows, otherRows, units, otherUnits share
	gained                             int
}

func (m *marks) contrast(positions []int32) (c contrast) {
	var counts [bad + 1]int
	for _, position := range positions {
		counts[m.of[position]]++
	}
	c.rows, c.gained = share{float64(len(positions) - counts[unmarked]), float64(counts[bad])}, counts[gained]
	c.otherRows = share{m.rows.all - c.rows.all, m.rows.bad - c.rows.bad}
	if m.byCluster == nil {
		c.units, c.otherUnits = c.rows, c.otherRows
		return c
	}
	for _, position := range positions {
		m.inSlice[m.clusters.Of(int(position))].addRow(m.of[position])
	}
	c.otherUnits = m.units
	for _, position := range positions {
		cluster := m.clusters.Of(int(position))
		if inside, whole := m.inSlice[cluster], m.byCluster[cluster]; inside.all > 0 {
			c.units.addCluster(inside, 1)
			c.otherUnits.addCluster(whole, -1)
			c.otherUnits.addCluster(share{whole.all - inside.all, whole.bad - inside.bad}, 1)
			m.inSlice[cluster] = share{}
		}
	}
	return c
}

// A slice is bad far more often than the rest if its odds are farOdds times theirs, and its rate farGap above.
const (
	farOdds = 2
	farGap  = 0.05
)

// standsOut reports whether the slice is bad far more often than the rest, and chance would do so less often than alpha.
func (c contrast) standsOut(alpha float64) bool {
	if c.rows.all == 0 || c.otherRows.all == 0 {
		return false
	}
	own, other := c.rows.rate(), c.otherRows.rate()
	return own-other >= farGap && own*(1-other) >= farOdds*other*(1-own) && c.logP() < math.Log(alpha)
}

// logP rounds parts of clusters in favour of chance.
func (c contrast) logP() float64 {
	const slack = 1e-6
	return stats.LogFisher(int(c.units.bad+slack), int(c.units.all), int(math.Ceil(c.otherUnits.bad-slack)), int(c.otherUnits.all))
}

// netLoss reports whether the slice lost clearly more rows than it gained, by the sign test. A slice can lose often
// only because its scores often move both ways.
func (c contrast) netLoss() bool {
	lost, won := c.rows.bad, float64(c.gained)
	return lost-won >= 2*math.Sqrt(lost+won)
}
