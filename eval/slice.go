package eval

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Trait is a way in which rows can be alike. Its values are part of addresses and of the summary's JSON.
type Trait string

// The traits of rows, and what a slice's Value is for each.
const (
	TraitColumn  Trait = "column"  // left empty: it is the cell of any of the slice's rows
	TraitSet     Trait = "set"     // the set's File
	TraitScript  Trait = "script"  // the query's Script
	TraitLonger  Trait = "longer"  // a number of characters that the query has more than
	TraitShorter Trait = "shorter" // a number of characters that the query has at most
	TraitTurn    Trait = "turn"    // the turn's number
	TraitSource  Trait = "source"  // a document that holds the answer
)

// The traits of one variant's outputs.
const (
	TraitRetrieved Trait = "retrieved" // the document of the first passage
	TraitOutput    Trait = "output"    // the output's Digest, in hexadecimal
	TraitDiagnosis Trait = "diagnosis" // the diagnosis's key
	TraitUnmet     Trait = "unmet"     // an entry of Verdict.Unmet
	TraitTheme     Trait = "theme"     // a theme's name
)

// Slice is the rows of a task that have one thing in common.
type Slice struct {
	Trait Trait
	// Column is set for TraitColumn.
	Column string
	Value  string
	// Positions is in rising order.
	Positions []int32
}

const (
	// SmallestSlice is the fewest rows that can show a pattern.
	SmallestSlice = 3
	// maxSlices is how many values of one column or trait get a slice. The commonest do.
	maxSlices = 500
)

// Groups collects positions under keys.
type Groups[K comparable] map[K][]int32

// Add takes positions in rising order. One that is given twice in a row counts once.
func (g Groups[K]) Add(key K, position int) {
	if list := g[key]; len(list) == 0 || list[len(list)-1] != int32(position) {
		g[key] = append(list, int32(position))
	}
}

// Slices returns a slice for each group that is large enough, the largest first. value spells a key.
func (g Groups[K]) Slices(trait Trait, value func(K) string) (list []Slice) {
	for key, positions := range g {
		if len(positions) >= SmallestSlice {
			list = append(list, Slice{Trait: trait, Value: value(key), Positions: positions})
		}
	}
	slices.SortFunc(list, func(a, b Slice) int {
		return cmp.Or(len(b.Positions)-len(a.Positions), cmp.Compare(a.Positions[0], b.Positions[0]), cmp.Compare(a.Value, b.Value))
	})
	return slices.Clone(list[:min(len(list), maxSlices)])
}

// SharedKeys groups positions by their keys. It leaves out the key 0, and makes no group that is too small for a slice.
func SharedKeys(keys []uint64) Groups[uint64] {
	// Most keys occur once. Counting by their low bits rules those out, several times faster than a map would.
	counts := make([]uint8, 1<<bits.Len(uint(2*len(keys))))
	mask := uint64(len(counts) - 1)
	for _, key := range keys {
		counts[key&mask] = min(counts[key&mask]+1, SmallestSlice)
	}
	groups := Groups[uint64]{}
	for position, key := range keys {
		if key != 0 && counts[key&mask] == SmallestSlice {
			groups.Add(key, position)
		}
	}
	maps.DeleteFunc(groups, func(_ uint64, positions []int32) bool { return len(positions) < SmallestSlice })
	return groups
}

// queryLengths are where rows are split by the number of characters in their query.
var queryLengths = []int{10, 20, 50, 100, 200, 500, 1000, 2000, 5000}

// Slicer works out the slices of a task's rows in one pass. It keeps digests of the cells, never their text.
type Slicer struct {
	header *Header
	// digests is by column, then by position. It is nil for a column that is not sliced.
	digests                [][]uint64
	query, source          int
	lengths                []int
	sets, scripts, sources Groups[string]
}

// SlicedColumns returns the columns whose values each make a slice. It leaves out recorded outputs, and people's labels,
// which say whether a row is bad but not why. The query and the source have traits of their own.
func SlicedColumns(f *Frozen) (columns []string) {
	header := f.Header()
	skipped := []int{header.Index(f.Roles.Query), header.Index(f.Roles.Source), header.Index(f.Roles.Output)}
	for _, variant := range f.Variants {
		skipped = append(skipped, header.Index(variant.App.Column))
	}
	for _, column := range f.Labels {
		skipped = append(skipped, header.Index(column))
	}
	for column, name := range f.Columns {
		if !slices.Contains(skipped, column) {
			columns = append(columns, name)
		}
	}
	return columns
}

// NewSlicer returns a Slicer that has no rows yet.
func NewSlicer(f *Frozen) *Slicer {
	s := &Slicer{header: f.Header(), digests: make([][]uint64, len(f.Columns))}
	s.sets, s.scripts, s.sources = Groups[string]{}, Groups[string]{}, Groups[string]{}
	s.query, s.source = s.header.Index(f.Roles.Query), s.header.Index(f.Roles.Source)
	for _, name := range SlicedColumns(f) {
		s.digests[slices.Index(f.Columns, name)] = make([]uint64, f.Rows)
	}
	return s
}

// Add takes the next row: its set's File, and a cell for each column.
func (s *Slicer) Add(set string, cells []string) {
	position, query := len(s.lengths), ""
	for column, digests := range s.digests {
		if digests != nil {
			digests[position] = xxhash.Sum64String(strings.TrimSpace(cells[column]))
		}
	}
	if s.query >= 0 {
		query = cells[s.query]
	}
	s.lengths = append(s.lengths, utf8.RuneCountInString(query))
	s.sets.Add(set, position)
	if script := Script(query); script != "" {
		s.scripts.Add(script, position)
	}
	if s.source < 0 {
		return
	}
	for _, source := range ParseSourceCell(cells[s.source]) {
		s.sources.Add(CellKey(source.Document), position)
	}
}

// Slices returns the slices that hold some of the rows, but not all.
func (s *Slicer) Slices() (list []Slice) {
	for column, digests := range s.digests {
		for _, slice := range SharedKeys(digests).Slices(TraitColumn, func(uint64) string { return "" }) {
			slice.Column = s.header.Columns[column]
			list = append(list, slice)
		}
	}
	list = slices.Concat(list, s.sets.Slices(TraitSet, CellKey), s.sources.Slices(TraitSource, CellKey),
		s.scripts.Slices(TraitScript, CellKey), s.lengthSlices())
	return slices.DeleteFunc(list, func(slice Slice) bool {
		return len(slice.Positions) < SmallestSlice || len(slice.Positions) == len(s.lengths)
	})
}

func (s *Slicer) lengthSlices() (list []Slice) {
	lastShorter := 0
	for _, limit := range queryLengths {
		shorter, longer := Slice{Trait: TraitShorter, Value: strconv.Itoa(limit)}, Slice{Trait: TraitLonger, Value: strconv.Itoa(limit)}
		for position, length := range s.lengths {
			if length > limit {
				longer.Positions = append(longer.Positions, int32(position))
			} else {
				shorter.Positions = append(shorter.Positions, int32(position))
			}
		}
		if len(shorter.Positions) > lastShorter {
			list, lastShorter = append(list, longer, shorter), len(shorter.Positions)
		}
		if longer.Positions == nil {
			break
		}
	}
	return list
}
