package plant

import (
	"regexp"
	"slices"
	"strings"
)

// reach is how many bytes on either side of a number are looked at.
const reach = 40

var (
	// plainNumber has no leading zero, and is no version or list such as 1.2.3.
	plainNumber = regexp.MustCompile(`^(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$`)
	year        = regexp.MustCompile(`^(?:1\d|20)\d\d$`)

	// A number stands by itself between these. That leaves out citations in brackets, names such as B2, and ranges,
	// dates and addresses.
	freeBefore = regexp.MustCompile(`(?:^|[\s\p{Han}\p{Sc}，。：；*])$`)
	freeAfter  = regexp.MustCompile(`^(?:$|[\s\p{Han}%％°，。；！？*]|[.,;!?](?:\s|$))`)

	lineStart  = regexp.MustCompile(`(?:^|[\n:：.。;；])[\s*#>-]*$`)
	markerEnd  = regexp.MustCompile(`^\.\**[ \t]+\S`)
	inBrackets = regexp.MustCompile(`[\[(（【][^\])）】]*$`)
	// After a word such as these, the number points at a source, or is a bound that another number could meet too.
	pointerOrBound = regexp.MustCompile(`(?i)(?:\b(?:passages?|sources?|documents?|docs?|steps?|than|least|most|over|under|above|` +
		`below|before|after|about|around|nearly|roughly|approximately)|第|段落|文档|资料|来源|步骤|超过|至少|最多|不到|[多少高低大小]于|约)[\s\p{Sc}*]*$`)

	wordBefore = regexp.MustCompile(`(\p{Han}|\p{Sc}|[^\P{L}\p{Han}]+)[\s*]*$`)
	wordAfter  = regexp.MustCompile(`^[\s*]*(\p{Han}|[%％°]|[^\P{L}\p{Han}]+)`)
)

// mention is a number at one place in a text.
type mention struct {
	text, value   string
	start         int
	before, after string
}

func mentionsIn(text string) (all []mention) {
	for _, at := range digits.FindAllStringIndex(text, -1) {
		number := text[at[0]:at[1]]
		all = append(all, mention{number, valueOf(number), at[0], text[max(0, at[0]-reach):at[0]], text[at[1]:min(len(text), at[1]+reach)]})
	}
	return all
}

// statesAmount is false for a list's marker, a citation, a part of a name, and a bound.
func (m mention) statesAmount() bool {
	marker := lineStart.MatchString(m.before) && markerEnd.MatchString(m.after)
	return plainNumber.MatchString(m.text) && freeBefore.MatchString(m.before) && freeAfter.MatchString(m.after) &&
		!marker && !inBrackets.MatchString(m.before) && !pointerOrBound.MatchString(m.before)
}

// isSameAs reports whether two mentions have one value and a word beside it in common, as "30 days" has.
func (m mention) isSameAs(other mention) bool {
	same := func(word *regexp.Regexp, a, b string) bool {
		x, y := word.FindStringSubmatch(a), word.FindStringSubmatch(b)
		return x != nil && y != nil && strings.EqualFold(x[1], y[1])
	}
	return m.value == other.value && (same(wordBefore, m.before, other.before) || same(wordAfter, m.after, other.after))
}

// confirms reports whether every truth of the row gives the number. A lone number needs no word beside it to show that.
func (s *subject) confirms(m mention, truths [][]mention) bool {
	return !slices.ContainsFunc(truths, func(truth []mention) bool {
		alone := s.source == fromReference && len(truth) == 1 || strings.Trim(s.Output, " \n.。") == m.text
		return !slices.ContainsFunc(truth, func(t mention) bool { return m.isSameAs(t) || alone && t.value == m.value })
	})
}

// changeNumber replaces a number that the row confirms, wherever the output states it, with one that the row has nowhere.
func changeNumber(s *subject, _ []*subject, attempt int) string {
	mentions := mentionsIn(s.Output)
	if len(mentions) == 0 || !s.isProse() {
		return ""
	}
	var truths [][]mention
	for _, truth := range s.truths {
		truths = append(truths, mentionsIn(truth))
	}
	mentions = slices.DeleteFunc(mentions, func(m mention) bool { return !m.statesAmount() })
	confirmed := slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return !s.confirms(m, truths) })
	if len(confirmed) == 0 {
		return ""
	}
	// A number that only repeats the question is the last choice, since it is the least part of the answer.
	if answering := slices.DeleteFunc(slices.Clone(confirmed), func(m mention) bool { return s.queryTerms[m.value] }); len(answering) > 0 {
		confirmed = answering
	}
	chosen := confirmed[attempt%len(confirmed)]
	wrong := otherNumber(chosen.text, termsOf(s.known), attempt)
	if wrong == "" {
		return ""
	}
	output := s.Output
	for _, m := range slices.Backward(mentions) {
		if m.value == chosen.value {
			output = output[:m.start] + wrong + output[m.start+len(m.text):]
		}
	}
	return output
}

// otherNumber changes the first digit, or a year's decade, which no rounding could explain.
func otherNumber(number string, known terms, attempt int) string {
	place := 0
	if year.MatchString(number) {
		place = 2
	}
	const choices = "47295836"
	for i := range len(choices) {
		digit := choices[(int(number[place])+3*attempt+i)%len(choices)]
		other := number[:place] + string(digit) + number[place+1:]
		if distance := int(digit) - int(number[place]); distance*distance > 1 && !known[valueOf(other)] {
			return other
		}
	}
	return ""
}
