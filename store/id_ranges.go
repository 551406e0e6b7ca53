package store

import "slices"

// idRanges lists ids as pairs of a first id and the id after the last. SQLite scans one range much faster than it
// looks up each of its ids.
type idRanges [][2]int64

func (r *idRanges) add(from, to int64) {
	if last := len(*r) - 1; last >= 0 && (*r)[last][1] == from {
		(*r)[last][1] = to
	} else {
		*r = append(*r, [2]int64{from, to})
	}
}

// rowList is a list of row ids that is held as ranges.
type rowList struct {
	ranges idRanges
	// ends has, for each range, how many ids the list holds up to its end.
	ends []int
	// renumbered has the runs whose rows are not numbered as they are stored, by id.
	renumbered []rowRun
}

func newRowList(ranges idRanges) rowList {
	list, count := rowList{ranges: ranges, ends: make([]int, len(ranges))}, 0
	for i, ids := range ranges {
		count += int(ids[1] - ids[0])
		list.ends[i] = count
	}
	return list
}

// id returns the id at an index, or -1 past the end.
func (l rowList) id(index int) int64 {
	id, _ := l.run(index)
	return id
}

// run returns the id at an index, and how many ids follow each other from there.
func (l rowList) run(index int) (id int64, count int) {
	i, _ := slices.BinarySearch(l.ends, index+1)
	if i == len(l.ends) {
		return -1, 0
	}
	count = l.ends[i] - index
	return l.ranges[i][1] - int64(count), count
}
