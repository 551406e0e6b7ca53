package numbers

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// mark matches what announces a result, with the punctuation that leads up to it.
	mark = regexp.MustCompile(`\\boxed ?|(?:####|` +
		`(?i:answer[*_"']*(?: (?:is|was|(?:would|should|must|will) be)\b| ?[:=>]|\n))|答案(?:应该?|就)?[是为為:】])` +
		`[\s:*_"'\x60\p{Sc}≈]*(?:(?:about|approximately|roughly|exactly|约) ?\p{Sc}?)?`)
	// A line that starts with #### and goes on after its number is a heading.
	lineEnd    = regexp.MustCompile(`^[^\pL\n]*(?:\n|$)`)
	secondItem = regexp.MustCompile(`\n *2[.)] `)
	negation   = regexp.MustCompile(`^(?:[-–]|minus |negative |负)?\p{Sc}?`)
	equalsSign = regexp.MustCompile(`^[ *]*[=≈][ *]*\p{Sc}?`)
	// A second number after "or" makes a hedge. After a comma or "and" it makes a list, unless it starts a clause.
	hedge     = regexp.MustCompile(`^[ *$]*(?:,? or |to |或者?|到|至)[ *]*\p{Sc}?`)
	listed    = regexp.MustCompile(`^[ *$]*(?:,? ?and |, |、|和)[ *]*\p{Sc}?`)
	clauseEnd = regexp.MustCompile(`^[ *$]*(?:$|[\n.,。、和]|and |or )`)
)

// Marked returns the last result that the text announces: "the answer is 4", "\boxed{4}" or "#### 4".
// A result that is given in several forms, as 1/4 = 0.25 is, comes back in each. It returns nil if there is none.
func (t Text) Marked() []Number {
	const lastFew = 20
	marks := mark.FindAllStringIndex(t.plain, -1)
	for _, span := range slices.Backward(marks[max(0, len(marks)-lastFew):]) {
		written, after := t.plain[span[0]:span[1]], t.plain[span[1]:min(len(t.plain), span[1]+maxBraced)]
		if strings.HasPrefix(written, `\`) {
			if box := braced(after); len(box) > 2 {
				return whole(box[1 : len(box)-1])
			}
			continue
		}
		if strings.Contains(written, "\n") && listItem.MatchString("\n"+after) && secondItem.MatchString(after) {
			continue
		}
		length := resultLength(after)
		if length == 0 {
			after = wordsToDigits(after)
			length = resultLength(after)
		}
		if length > 0 && (written[0] != '#' || lineEnd.MatchString(after[length:])) {
			return whole(after[:length])
		}
	}
	return nil
}

// resultLength measures the result that text starts with: a term, and those that are equated or listed with it.
func resultLength(text string) int {
	last := leadingTerm(text)
	length, numeric := last.length, last.numeric
	for length > 0 {
		rest := text[length:]
		equals, or, and := equalsSign.FindString(rest), hedge.FindString(rest), listed.FindString(rest)
		gap := max(len(equals), len(or), len(and))
		next := leadingTerm(rest[gap:])
		restated := or != "" && next.Value != nil && next.equals(last.Number)
		if gap == 0 || next.length == 0 || restated ||
			equals+or == "" && !clauseEnd.MatchString(rest[gap+next.length:]) {
			break
		}
		last, length, numeric = next, length+gap+next.length, numeric || next.numeric
	}
	if !numeric {
		return 0
	}
	return length
}

func leadingTerm(text string) term {
	if strings.HasPrefix(text, "[") {
		t := bracket(text, 0)
		t.Number = t.at(text, 0)
		return t
	}
	sign := negation.FindString(text)
	if t := expression(text[len(sign):], 0); t.length > 0 {
		t.Number, t.length = t.at(text, len(sign)), t.length+len(sign)
		return t
	}
	return term{}
}
