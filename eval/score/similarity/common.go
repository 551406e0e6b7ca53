package similarity

import (
	"context"
	"math/bits"
)

// longestCommon is the length of the longest common subsequence.
func (p pair) longestCommon(ctx context.Context) int {
	carries := make([]uint8, len(p.reference))
	length := 0
	for _, places := range p.bands(ctx, 0, 1) {
		length += commonBand(p.reference, places, carries, nil)
	}
	return length
}

// Common marks the items of a longest common subsequence of a and b. To save memory, the way there keeps only the
// carries into each band of a, and the way back works each band out again from them.
func Common[T comparable](a, b []T) (inA, inB []bool) {
	p, ctx, last := number(a, b), context.Background(), (len(a)-1)/64
	carries, states := make([]uint8, (last+1)*len(b)), make([]uint64, len(b))
	into := func(band int) []uint8 { return carries[band*len(b):][:len(b)] }
	band := 0
	for _, places := range p.bands(ctx, 0, 1) {
		if band == last {
			break
		}
		band++
		copy(into(band), into(band-1))
		commonBand(p.reference, places, into(band), nil)
	}
	inA, inB = make([]bool, len(a)), make([]bool, len(b))
	i, j := len(a)-1, len(b)-1
	for _, places := range p.bands(ctx, last, -1) {
		commonBand(p.reference[:j+1], places, into(band), states)
		for i >= 64*band && j >= 0 {
			switch {
			case p.output[i] == p.reference[j]:
				inA[i], inB[j] = true, true
				i, j = i-1, j-1
			case states[j]>>(i%64)&1 == 1:
				i--
			default:
				j--
			}
		}
		band--
	}
	return inA, inB
}

// commonBand crosses one band by the bit-parallel method of Crochemore and others, and returns how many items the
// band adds to the subsequence. It replaces the carries into the band with those out of it. Afterwards, bit k of
// states[j] is set if the band's item k adds nothing to the subsequence within reference[:j+1]. states may be nil.
func commonBand(reference []int32, places []uint64, carries []uint8, states []uint64) int {
	free := ^uint64(0)
	carries = carries[:len(reference)]
	for j, item := range reference {
		sum, carry := bits.Add64(free, free&places[item], uint64(carries[j]))
		free = sum | free&^places[item]
		carries[j] = uint8(carry)
		if j < len(states) {
			states[j] = free
		}
	}
	return bits.OnesCount64(^free)
}
