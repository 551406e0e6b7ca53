package similarity

import (
	"context"
	"iter"
	"math/bits"
)

// pair is two sequences whose items are numbered from 0 to symbols-1, so that slices can stand in for maps.
type pair struct {
	output, reference []int32
	symbols           int
}

func number[T comparable](output, reference []T) pair {
	numbers := map[T]int32{}
	renumber := func(items []T) []int32 {
		numbered := make([]int32, len(items))
		for i, item := range items {
			n, ok := numbers[item]
			if !ok {
				n = int32(len(numbers))
				numbers[item] = n
			}
			numbered[i] = n
		}
		return numbered
	}
	p := pair{output: renumber(output), reference: renumber(reference)}
	p.symbols = len(numbers)
	return p
}

// grams yields the pair's runs of one item, then two, up to longest.
func (p pair) grams(longest int) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		for n, grams := 1, p; yield(grams) && n < longest; n++ {
			grams = number(lengthen(grams.output, p.output, n), lengthen(grams.reference, p.reference, n))
		}
	}
}

// lengthen joins each run of n items with the item after it.
func lengthen(grams, items []int32, n int) []uint64 {
	longer := make([]uint64, max(0, len(items)-n))
	for i := range longer {
		longer[i] = uint64(grams[i])<<32 | uint64(items[i+n])
	}
	return longer
}

// shared counts the items that both sides have, each as often as the side with fewer of it.
func (p pair) shared() int {
	left := make([]int32, p.symbols)
	for _, item := range p.reference {
		left[item]++
	}
	shared := 0
	for _, item := range p.output {
		if left[item] > 0 {
			left[item]--
			shared++
		}
	}
	return shared
}

// bands cuts the output into bands of 64 items, and goes through them from the first given, in steps of 1 or -1.
// It yields each band's length and, by symbol, a bit for each place in it. It ends early with the context.
func (p pair) bands(ctx context.Context, first, step int) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		places := make([]uint64, p.symbols)
		for start := 64 * first; start >= 0 && start < len(p.output) && ctx.Err() == nil; start += 64 * step {
			band := p.output[start:min(start+64, len(p.output))]
			for i, item := range band {
				places[item] |= 1 << i
			}
			if !yield(len(band), places) {
				return
			}
			for _, item := range band {
				places[item] = 0
			}
		}
	}
}

// editDistance is Myers's bit-parallel Levenshtein distance: 64 cells of the table in each step.
func (p pair) editDistance(ctx context.Context) int {
	// edge holds how the table changes along the lower edge of the bands so far: bit 0 for +1, bit 1 for -1.
	edge := make([]uint8, len(p.reference))
	for i := range edge {
		edge[i] = 1
	}
	distance := len(p.reference)
	for length, places := range p.bands(ctx, 0, 1) {
		up, down := editBand(p.reference, places, edge)
		inBand := ^uint64(0) >> (64 - length)
		distance += bits.OnesCount64(up&inBand) - bits.OnesCount64(down&inBand)
	}
	return distance
}

// editBand crosses one band, and returns where the table's last column goes up and down within it.
func editBand(reference []int32, places []uint64, edge []uint8) (up, down uint64) {
	up = ^uint64(0)
	edge = edge[:len(reference)]
	for i, item := range reference {
		roseAbove, fellAbove := uint64(edge[i]&1), uint64(edge[i]>>1)
		equal := places[item]
		vertical := equal | down
		equal |= fellAbove
		horizontal := ((equal&up + up) ^ up) | equal
		rose, fell := down|^(horizontal|up), up&horizontal
		edge[i] = uint8(rose>>63 | fell>>63<<1)
		rose, fell = rose<<1|roseAbove, fell<<1|fellAbove
		up, down = fell|^(vertical|rose), rose&vertical
	}
	return up, down
}
