package numbers

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// mark matches what announces a result, with the punctuation that leads up to it.
	mark = regexp.MustCompile(`\\boxed ?|(?:####|` +
		`(?i:answer[*_"']*(?: (?:is|was|(?:would|should|must|will) be)\b| ?[:=>]|\n))|答案(?:应该?|就)?\**[是为為:】\n])` +
		`[\s:*_"'\x60\p{Sc}≈]*(?:(?:about|approximately|roughly|exactly|约) ?\p{Sc}?)?`)
	// notResult matches the words before a mark that announces something else: "to check the answer:".
	notResult = regexp.MustCompile(`(?i:\b(?:check|verify|confirm)(?:ing)? (?:the|our|my|this|your) |验证|检验)$`)
	// supposed matches a sentence, up to the end of its mark, that tells the result of another question.
	supposed = regexp.MustCompile(`(?i)\b(?:if|had)\b[^.\n]*\bwould be[^.\n]*$`)
	// nextBox matches the gap between two boxes that give one result together.
	nextBox = regexp.MustCompile(`\}[ $]*(,|and|or|、|和|或)[ $]*(?:[a-z] ?= ?)?\\boxed\{`)
	// A line that starts with #### and goes on after its number is a heading.
	lineEnd    = regexp.MustCompile(`^[^\pL\n]*(?:\n|$)`)
	secondItem = regexp.MustCompile(`\n *2[.)] `)
	negation   = regexp.MustCompile(`^(?:[-–]|minus |negative |负|零下)?\p{Sc}?`)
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
	text := t.plain
	if strings.Count(text, `\boxed`) > 1 {
		text = nextBox.ReplaceAllString(text, " $1 ")
	}
	marks := mark.FindAllStringIndex(text, -1)
	for _, span := range slices.Backward(marks[max(0, len(marks)-lastFew):]) {
		before, written := text[max(0, span[0]-maxBraced):span[0]], text[span[0]:span[1]]
		after := text[span[1]:min(len(text), span[1]+maxBraced)]
		if notResult.MatchString(before) || span[0] > marks[0][0] && supposed.MatchString(before+written) {
			continue
		}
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
	first := leadingTerm(text)
	length, numeric := first.length, first.numeric
	for length > 0 {
		rest := text[length:]
		equals, or, and := equalsSign.FindString(rest), hedge.FindString(rest), listed.FindString(rest)
		gap := max(len(equals), len(or), len(and))
		next := leadingTerm(rest[gap:])
		if gap == 0 || next.length == 0 || equals+or == "" && !clauseEnd.MatchString(rest[gap+next.length:]) {
			break
		}
		length, numeric = length+gap+next.length, numeric || next.numeric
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
