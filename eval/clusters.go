package eval

import (
	"iter"
	"slices"
)

// Clusters says which of a task's rows are not independent of each other. Intervals count each cluster once.
// In the zero value, every row is a cluster of its own.
type Clusters struct {
	// first holds, by position, the position of the first row of that row's cluster.
	first []int32
	// next holds, by position, the position of the next row of that row's cluster, or 0 after the last.
	next []int32
	// joined counts the rows that are not the first of their cluster.
	joined int
}

// NewClusters joins the rows that have equal keys. The keys are by position.
func NewClusters[K comparable](keys []K) Clusters {
	c := Clusters{first: make([]int32, len(keys)), next: make([]int32, len(keys))}
	last := make(map[K]int32, len(keys))
	for position, key := range keys {
		c.first[position] = int32(position)
		if before, seen := last[key]; seen {
			c.first[position], c.next[before] = c.first[before], int32(position)
			c.joined++
		}
		last[key] = int32(position)
	}
	if c.joined == 0 {
		return Clusters{}
	}
	return c
}

// Count returns how many clusters the task's rows form.
func (c Clusters) Count(rows int) int { return rows - c.joined }

// Of names a row's cluster by the position of its first row.
func (c Clusters) Of(position int) int {
	if c.first == nil {
		return position
	}
	return int(c.first[position])
}

// Among returns the clusters of a table that holds only the rows at some positions, in that order.
func (c Clusters) Among(positions []int) Clusters {
	if c.first == nil {
		return c
	}
	keys := make([]int32, len(positions))
	for i, position := range positions {
		keys[i] = c.first[position]
	}
	return NewClusters(keys)
}

// Rows yields the position and the cluster of each of the task's rows, with the rows of one cluster together.
func (c Clusters) Rows(rows int) iter.Seq2[int, int] {
	return func(yield func(position, cluster int) bool) {
		for cluster := range rows {
			if c.Of(cluster) != cluster {
				continue
			}
			for position := cluster; ; position = int(c.next[position]) {
				if !yield(position, cluster) {
					return
				}
				if c.next == nil || c.next[position] == 0 {
					break
				}
			}
		}
	}
}

// RowsAt is Rows for the rows at some positions.
func (c Clusters) RowsAt(positions []int) iter.Seq2[int, int] {
	if c.first != nil {
		positions = slices.SortedFunc(slices.Values(positions), func(a, b int) int { return c.Of(a) - c.Of(b) })
	}
	return func(yield func(position, cluster int) bool) {
		for _, position := range positions {
			if !yield(position, c.Of(position)) {
				return
			}
		}
	}
}
