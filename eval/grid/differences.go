package grid

import (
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
	old, own := splitWords(before), splitWords(after)
	if int64(len(old.texts))*int64(len(own.texts)) > maxWordPairs {
		return nil, false
	}
	add := func(text string, mark Mark) {
		if text != "" {
			pieces = append(pieces, Piece{text, mark})
		}
	}
	keptOld, keptOwn := similarity.Common(old.texts, own.texts)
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

// words is a text's words. starts has where each begins, and then the text's length.
type words struct {
	texts  []string
	starts []int
}

// splitWords takes each sign, and each character of a script without spaces, for a word.
func splitWords(text string) words {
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
	w.texts = make([]string, len(w.starts)-1)
	for i, end := range w.starts[1:] {
		w.texts[i] = strings.TrimSpace(text[w.starts[i]:end])
	}
	return w
}
