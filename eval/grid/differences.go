package grid

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/score/similarity"
)

// Mark says why a piece of text stands out.
type Mark uint8

// The marks.
const (
	Plain Mark = iota
	Removed
	Added
	Evidence
)

// Piece is a run of text with one mark.
type Piece struct {
	Text string
	Mark Mark
}

// Shorten is eval.Shorten for marked text.
func Shorten(pieces []Piece, limit int) []Piece {
	for i, piece := range pieces {
		length := utf8.RuneCountInString(piece.Text)
		if length >= limit {
			return append(pieces[:i:i], Piece{eval.Shorten(piece.Text+"…", limit), piece.Mark})
		}
		limit -= length
	}
	return pieces
}

// maxWordPairs bounds the time and memory that one comparison takes: 45,000 words against as many.
const maxWordPairs = 2_000_000_000

// Differences returns after, with the words that before lacks marked Added, and those that only before has put in
// as Removed. As few words as possible are marked, and space is not compared. ok is false if the texts are too long.
func Differences(before, after string) (pieces []Piece, ok bool) {
	ids := map[string]int32{}
	old, own := splitWords(before, ids), splitWords(after, ids)
	if int64(len(old.ids))*int64(len(own.ids)) > maxWordPairs {
		return nil, false
	}
	add := func(text string, mark Mark) {
		if text != "" {
			pieces = append(pieces, Piece{text, mark})
		}
	}
	keptOld, keptOwn := common(old.ids, own.ids, len(ids))
	add(after[:own.starts[0]], Plain)
	for i, j := 0, 0; i < len(keptOld) || j < len(keptOwn); {
		fromOld, fromOwn := i, j
		for i < len(keptOld) && !keptOld[i] {
			i++
		}
		for j < len(keptOwn) && !keptOwn[j] {
			j++
		}
		add(before[old.starts[fromOld]:old.starts[i]], Removed)
		add(after[own.starts[fromOwn]:own.starts[j]], Added)
		for fromOwn = j; i < len(keptOld) && j < len(keptOwn) && keptOld[i] && keptOwn[j]; {
			i, j = i+1, j+1
		}
		add(after[own.starts[fromOwn]:own.starts[j]], Plain)
	}
	return pieces, true
}

// words is a text's words as numbers. starts has where each begins, and then the text's length.
type words struct {
	ids    []int32
	starts []int
}

// splitWords takes each sign, and each character of a script without spaces, for a word.
func splitWords(text string, ids map[string]int32) words {
	var w words
	inWord := false
	for i, r := range text {
		if unicode.IsMark(r) {
			continue
		}
		letter := (unicode.IsLetter(r) || unicode.IsNumber(r)) && !similarity.Unspaced(r)
		if !unicode.IsSpace(r) && (!letter || !inWord) {
			w.starts = append(w.starts, i)
		}
		inWord = letter
	}
	w.starts = append(w.starts, len(text))
	for i, end := range w.starts[1:] {
		word := strings.TrimSpace(text[w.starts[i]:end])
		if ids[word] == 0 {
			ids[word] = int32(len(ids) + 1)
		}
		w.ids = append(w.ids, ids[word]-1)
	}
	return w
}

// common marks a longest common subsequence. It works on 64 of a's words at a time, one to a bit. The way there
// keeps only the carries between those strips, and the way back works each strip out again from them.
func common(a, b []int32, symbols int) (inA, inB []bool) {
	strips := (len(a) + 63) / 64
	carries, states, masks := make([]uint8, (strips+1)*len(b)), make([]uint64, len(b)), make([]uint64, symbols)
	// After sweep, bit k of states[j] is set if the strip's word k adds nothing to the subsequence within b[:j+1].
	sweep := func(strip, width int) {
		own := a[strip*64 : min(len(a), strip*64+64)]
		for k, id := range own {
			masks[id] |= 1 << k
		}
		in, out, state := carries[strip*len(b):][:width], carries[(strip+1)*len(b):][:width], ^uint64(0)
		for j, id := range b[:width] {
			sum, carry := bits.Add64(state, state&masks[id], uint64(in[j]))
			state = sum | state&^masks[id]
			states[j], out[j] = state, uint8(carry)
		}
		for _, id := range own {
			masks[id] = 0
		}
	}
	for strip := range strips {
		sweep(strip, len(b))
	}
	inA, inB = make([]bool, len(a)), make([]bool, len(b))
	for i, j, swept := len(a)-1, len(b)-1, strips-1; i >= 0 && j >= 0; {
		if i/64 != swept {
			swept = i / 64
			sweep(swept, j+1)
		}
		switch {
		case a[i] == b[j]:
			inA[i], inB[j] = true, true
			i, j = i-1, j-1
		case states[j]>>(i%64)&1 == 1:
			i--
		default:
			j--
		}
	}
	return inA, inB
}
