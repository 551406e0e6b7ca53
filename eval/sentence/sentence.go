// Package sentence cuts plain text and Markdown into sentences, so that a judge can point at them by number.
// Where it is unsure it leaves two sentences together, since half a sentence cannot be judged.
package sentence

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// Sentence is a piece of a text, exactly as it is written there.
type Sentence struct {
	Text string
	// Start is its offset in bytes.
	Start int
}

// End returns the offset after the sentence's last byte.
func (s Sentence) End() int { return s.Start + len(s.Text) }

// Lengths in characters.
const (
	// Text that runs on without a full stop is cut at the first space after longSentence, or else at maxSentence.
	longSentence = 800
	maxSentence  = 1000
	// Thai has no full stop. It puts a space between sentences, but also between clauses and the items of a list.
	minThaiSentence = 50
)

// Split returns the sentences of a text, in order. Only blank text has none.
// Every letter and digit is in exactly one, apart from the name of a code block's language.
func Split(text string) []Sentence {
	var all []Sentence
	for _, b := range blocksOf(text) {
		ends := []int{b.end - b.start}
		if b.prose {
			ends = sentenceEnds(text[b.start:b.end])
		}
		start := b.start
		for _, end := range ends {
			all = appendInPieces(all, text, start, b.start+end)
			start = b.start + end
		}
	}
	if all == nil {
		return appendInPieces(nil, text, 0, len(text))
	}
	return all
}

// citation matches a mark such as "[1]" or "[2, 3]", which belongs to the sentence before it.
const citation = ` *\[\^?\d[\d, -]*\]`

var (
	// afterStop matches the citations and the end of emphasis that follow a full stop, as in "**Yes.**[1] It is".
	afterStop  = regexp.MustCompile(`[.!?。！？](?:[*_]+\s|[*_]*(?:` + citation + `)+)`)
	lineBreaks = strings.NewReplacer("\n", " ", "\r", " ")
)

// sentenceEnds returns the offset after each sentence of a paragraph. The last is the paragraph's length.
func sentenceEnds(paragraph string) []int {
	// Unicode's rules end a sentence at every line break, and keep closing brackets with the full stop before them.
	// So they are given a copy of the same length, with spaces and brackets in the right places.
	plain := afterStop.ReplaceAllStringFunc(lineBreaks.Replace(paragraph), func(found string) string {
		_, stop := utf8.DecodeRuneInString(found)
		marks := strings.TrimRight(found[stop:], " \t")
		return found[:stop] + strings.Repeat(")", len(marks)) + found[stop+len(marks):]
	})
	var ends []int
	start, before := 0, ""
	for pieces := sentences.FromString(plain); pieces.Next(); before = pieces.Value() {
		if endsSentence(plain[start:pieces.Start()], pieces.Value()) {
			// Chinese has no space after a full stop, so the rules take the next sentence's opening quote for a closing one.
			opening := len(before) - len(strings.TrimRightFunc(before, isOpening))
			start = pieces.Start() - opening
			ends = append(ends, start)
		}
	}
	return append(ends, len(paragraph))
}

// abbreviations are those that a capital or a number usually follows.
var abbreviations = strings.Fields(`Mr Mrs Ms Dr Prof Sr Jr St Mt Gen Gov Sen Rep Rev Capt Col Lt Sgt Inc Ltd Co Corp
	Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Fig Vol Art Sec Ch Nr vs cf ca approx al pp bzw`)

// initials matches "J", "U.S" and "e.g".
var initials = regexp.MustCompile(`^(?:[\p{Lu}\p{Ll}]\.)*[\p{Lu}\p{Ll}]$`)

// endsSentence reports whether a break that Unicode's rules put after a sentence so far is its end.
func endsSentence(before, after string) bool {
	if before == "" || !hasWord(after) {
		return false
	}
	if last := before[len(before)-1]; (last == '?' || last == '!') && after[0] < utf8.RuneSelf {
		return false // inside an address or code
	}
	words, stopped := strings.CutSuffix(strings.TrimSpace(before), ".")
	if !stopped {
		return true
	}
	word := words[strings.LastIndexAny(words, " \t(*_\"")+1:]
	numbered := word == "No" && unicode.IsDigit(rune(after[0]))
	ordinal := len(words) <= len("**99") && strings.Trim(words, "*_0123456789") == ""
	return !numbered && !ordinal && !initials.MatchString(word) && !slices.Contains(abbreviations, word)
}

// appendInPieces appends text[start:end] without the space at its ends, in several pieces if it is Thai or very long.
func appendInPieces(all []Sentence, text string, start, end int) []Sentence {
	for start < end {
		rest := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
		start = end - len(rest)
		length := firstPiece(rest)
		if piece := strings.TrimRightFunc(rest[:length], unicode.IsSpace); piece != "" {
			all = append(all, Sentence{piece, start})
		}
		start += length
	}
	return all
}

// firstPiece returns the length in bytes of the first piece of a sentence, which is usually all of it.
func firstPiece(text string) int {
	count, previous := 0, rune(0)
	for i, r := range text {
		if count >= maxSentence || count >= longSentence && unicode.IsSpace(r) {
			return i
		}
		if unicode.IsSpace(r) && count >= minThaiSentence && unicode.Is(unicode.Thai, previous) {
			if next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):]); unicode.Is(unicode.Thai, next) && unicode.Is(unicode.Lo, next) {
				return i
			}
		}
		count, previous = count+1, r
	}
	return len(text)
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

func isOpening(r rune) bool { return unicode.In(r, unicode.Ps, unicode.Pi) }
