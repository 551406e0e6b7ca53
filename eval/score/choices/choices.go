// Package choices finds the letters that an answer to a multiple-choice question chooses.
package choices

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	// decoration is what may stand between a mark and its letters: punctuation, Markdown and LaTeX.
	decoration = `(?:[\s:*_$"'\x60“(\[{【「>#•\p{So}\x{FE0F}-]|\\(?:text\w*|math\w+|boxed|[(\[])|(?i:options?|choices?|letter)\b|选项)*`
	best       = `(?:correct|right|best|final|closest|most \w+)`
)

var (
	// markBefore matches what announces a choice, and markAfter what calls the letter before it the answer.
	markBefore = regexp.MustCompile(`(?:\\boxed|(?i:(?:answers?(?: here| to (?:the|this|your) question)?|` + best + ` (?:options?|choices?|statements?))[*_"']*` +
		`(?: (?:is|are|was|(?:would|should|must|will) be)\b| ?[:=>]| [-–—] |\n)(?:,? (?:therefore|thus|(?:most )?\w+ly),?)?|` +
		`\b(?:I|we)(?:'d|'ll| would| will)? (?:choose|pick|select|go with)\b)|` +
		`(?:答案|正确的?选项|正确的)(?:应该?|就)?[是为為:】]|(?:故|应该?|我|答案|题|(?:所以|因此|综上),?)选择?)` + decoration)
	markAfter = regexp.MustCompile(`\b([A-Z])[)*]* (?:is|must be|would be) the (?:answer|` + best + ` (?:answer|option|choice|fit|match))\b`)
	// notChosen matches the words that turn a mark into a heading for the rest, as the "in" of "incorrect options:" does.
	notChosen = regexp.MustCompile(`(?i:\bin|\b(?:other|remaining|wrong|incorrect|possible) |错误的?|其[他余])$`)
	// supposed matches a sentence, up to the end of its mark, that tells the answer to another question.
	supposed = regexp.MustCompile(`(?i)\b(?:if|had)\b[^.\n]*\bwould be[^.\n]*$`)
	plural   = regexp.MustCompile(`(?i)^[^:]*(?:answer|option|choice|statement)s\b`)
	// nextBox matches the gap between two boxes that give one answer together.
	nextBox = regexp.MustCompile(`\}+[ $]*(,|and|or|、|和|或)[ $]*\\boxed\{(?:\\text\w*\{)?`)
	opening = regexp.MustCompile(`^` + decoration)
	// closing matches a letter that ends a text as its conclusion, and rejected one that is named only to be ruled out.
	closing      = regexp.MustCompile(`(?:[\n:是为选]|(?i:\b(?:is|it's|so|therefore|thus|hence|answer),? ))[ *(]*([A-Z])[)*.。]*$`)
	rejected     = regexp.MustCompile(`^[)*]* ?(?:is (?:not|wrong|incorrect|false)|错|不)`)
	secondOption = regexp.MustCompile(`\s[*(]*B[.):] `)
	// named matches a letter that prose treats as an option's.
	named = regexp.MustCompile(`(?:\b[Oo]ption|\b[Cc]hoice|选项) ?\(?([A-Z])\b|(?:^|\s)\(([A-Z])\)|\*\*\(?([A-Z])(?:[.)]|\*\*)|` +
		`(?m:^ *([A-Z])[.)] )`)
)

// Chosen returns the letters that a text finally chooses, as capitals in alphabetical order. It returns "" if the
// text chooses none, or hedges with "A or B".
//
// The choice is the last that the text announces, as "the answer is (B)" does. Failing that, it is the letters
// that the text opens or closes with, those that it calls right, or the only option that it names.
func Chosen(text string) string {
	text = nextBox.ReplaceAllString(strings.TrimSpace(width.Fold.String(text)), " $1 ")
	if letters, ok := announced(text); ok {
		return letters
	}
	if letter := lastCalledAnswer(text); letter != "" {
		return letter
	}
	return unannounced(text)
}

// announced returns the last choice that follows a mark. A hedge is such a choice, but has no letters.
func announced(text string) (string, bool) {
	// These limits keep reading linear in time.
	const lastFew, longestSentence, longestList = 20, 300, 5000
	marks := markBefore.FindAllStringIndex(text, -1)
	marks = marks[max(0, len(marks)-lastFew):]
	for i, span := range slices.Backward(marks) {
		before, mark := text[max(0, span[0]-longestSentence):span[0]], text[span[0]:span[1]]
		letters, length := list(text[span[1]:])
		if length == 0 || notChosen.MatchString(before) || i > 0 && supposed.MatchString(before+mark) {
			continue
		}
		rest := text[span[1]+length:]
		// Under the mark, a line for each option either lists the answers or goes through all the options.
		if below := optionsBelow(rest[:min(len(rest), longestList)]); below != "" && strings.Contains(mark, "\n") {
			if right := judgedRight(text[span[0]:min(len(text), span[1]+longestList)]); right != "" {
				return right, true
			}
			if plural.MatchString(mark) {
				return inOrder(letters + below), true
			}
			if strings.HasPrefix(letters+below, "AB") {
				continue
			}
		}
		return cmp.Or(lastCalledAnswer(rest), letters), true
	}
	return "", false
}

func lastCalledAnswer(text string) (letter string) {
	for _, m := range markAfter.FindAllStringSubmatch(text, -1) {
		letter = m[1]
	}
	return letter
}

// unannounced reads the choice of a text in which nothing is called the answer.
func unannounced(text string) string {
	start := len(opening.FindString(text))
	letters, length := list(text[start:])
	rest := text[start+length:]
	if length > 0 && !strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return letters
	}
	// A text that opens with its letters and goes on to discuss the other options has still chosen.
	labelled := length > 0 && closed.MatchString(rest) && unicode.IsUpper(rune(text[start]))
	const lastWords = 40
	if m := closing.FindStringSubmatch(text[max(0, len(text)-lastWords):]); m != nil && (!labelled || letters == "A") {
		return m[1]
	}
	if labelled {
		// Unless it is going through them all, from A to B and on.
		if letters == "A" && secondOption.MatchString(rest) {
			return judgedRight(text)
		}
		return letters
	}
	if right := judgedRight(text); right != "" {
		return right
	}
	return onlyNamed(text)
}

func onlyNamed(text string) (only string) {
	for _, m := range named.FindAllStringSubmatchIndex(text, -1) {
		letter := string(named.ExpandString(nil, "$1$2$3$4", text, m))
		switch {
		case rejected.MatchString(text[m[1]:]):
		case only != "" && letter != only:
			return ""
		default:
			only = letter
		}
	}
	return only
}
