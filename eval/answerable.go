package eval

import (
	"slices"

	"assay/eval/text"
)

var (
	answerableWords   = []string{"", "true", "t", "yes", "y", "1", "1.0", "answerable", "是", "可以", "能", "可回答"}
	unanswerableWords = []string{"false", "f", "no", "n", "0", "0.0", "unanswerable", "否", "不可以", "不能", "不可回答"}
)

// ParseAnswerable reads a cell of the answerable column. A blank one is true, so that only the exceptions need a mark.
func ParseAnswerable(cell string) (bool, error) {
	word := Fold(cell)
	if yes := slices.Contains(answerableWords, word); yes || slices.Contains(unanswerableWords, word) {
		return yes, nil
	}
	return false, text.Errorf("It holds %q. Write false where the documents do not hold the answer, and true or nothing elsewhere.",
		Shorten(cell, 40))
}

// Answerable reports whether the documents hold the row's answer. If they do not, the right answer is to say so.
func (r Row) Answerable() (bool, error) { return ParseAnswerable(r.Cell(r.Header.Roles.Answerable)) }
