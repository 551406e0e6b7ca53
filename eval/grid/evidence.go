package grid

import (
	"strings"
	"unicode"

	"assay/eval"
)

// MarkEvidence returns a passage with what the statements that hold quote from it marked as Evidence.
// Judges quote loosely, so case, space and punctuation do not count, and a quote may skip text with an ellipsis.
func MarkEvidence(passage string, statements []eval.Statement) []Piece {
	letters, starts, ends := lettersOf(passage)
	marked := make([]bool, len(passage)+1)
	for _, statement := range statements {
		for quote := range strings.SplitSeq(strings.ReplaceAll(statement.Evidence, "...", "…"), "…") {
			wanted, _, _ := lettersOf(quote)
			if at := strings.Index(letters, wanted); statement.Holds() && len(wanted) >= shortestQuote && at >= 0 {
				for i := starts[at]; i < ends[at+len(wanted)-1]; i++ {
					marked[i] = true
				}
			}
		}
	}
	var pieces []Piece
	for from, i := 0, 1; i <= len(passage); i++ {
		if i == len(passage) || marked[i] != marked[from] {
			pieces = append(pieces, Piece{passage[from:i], Evidence * Mark(oneIf(marked[from]))})
			from = i
		}
	}
	return pieces
}

// shortestQuote is in bytes. Anything shorter would be found inside unrelated words.
const shortestQuote = 4

// lettersOf returns a text's letters and digits, folded, and for each byte of those its character's span in text.
func lettersOf(text string) (letters string, starts, ends []int) {
	var kept []byte
	for i, r := range text {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) {
			character := string(r)
			for kept = eval.AppendFolded(kept, []byte(character)); len(starts) < len(kept); {
				starts, ends = append(starts, i), append(ends, i+len(character))
			}
		}
	}
	return string(kept), starts, ends
}
