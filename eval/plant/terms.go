package plant

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"assay/eval/score/numbers"
)

// terms is the set of a text's meaningful words, by their beginnings, and of its numbers, by their values.
// Chinese has no spaces, so each pair of neighbouring characters counts as a word.
type terms map[string]bool

// term is one of them, with its offset in bytes.
type term struct {
	text  string
	start int
}

var (
	// token matches a number, a run of Chinese characters, or a word.
	token  = regexp.MustCompile(`\p{Nd}+(?:[.,]\p{Nd}+)*|\p{Han}+|(?:[^\P{L}\p{Han}]|\p{M})+`)
	digits = regexp.MustCompile(`\p{Nd}+(?:[.,]\p{Nd}+)*`)

	commonWords = strings.Fields(`a about after all also an and any are as at be been but by can could did do does for from
		had has have he her his how i if in into is it its may me my of on or our s she so t than that the their them then
		there these they this to was we were what when where which who why will with would you your 的 了 是 在 和 为 有`)
	isCommon = func() terms {
		set := terms{}
		for _, word := range commonWords {
			set[word] = true
		}
		return set
	}()
)

// stemLength is how many letters of a word count, so that "refund" and "refunded" are one term.
const stemLength = 5

func termsIn(text string) (found []term) {
	for _, at := range token.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		letters := []rune(strings.ToLower(norm.NFKC.String(word)))
		switch {
		case isCommon[string(letters)]:
		case unicode.IsDigit(letters[0]):
			found = append(found, term{valueOf(word), at[0]})
		case isHan(letters[0]) && len(letters) > 1:
			characters, start := []rune(word), at[0]
			for i := range len(characters) - 1 {
				found = append(found, term{string(characters[i : i+2]), start})
				start += utf8.RuneLen(characters[i])
			}
		default:
			found = append(found, term{string(letters[:min(len(letters), stemLength)]), at[0]})
		}
	}
	return found
}

func termsOf(text string) terms {
	set := terms{}
	for _, t := range termsIn(text) {
		set[t.text] = true
	}
	// Numbers in words are read only from a text that has none in digits.
	for n := range numbers.Read(digits.ReplaceAllString(text, " ")).All() {
		if n.Value != nil {
			set[n.Value.RatString()] = true
		}
	}
	return set
}

// valueOf is the same for 1,200 and 1200.0.
func valueOf(number string) string {
	if n, ok := numbers.Read(number).Only(); ok && n.Value != nil {
		return n.Value.RatString()
	}
	return number
}

func (t terms) without(other terms) terms {
	rest := terms{}
	for word := range t {
		if !other[word] {
			rest[word] = true
		}
	}
	return rest
}

// shareIn returns the share of the terms that other has too, or 0 if there are none.
func (t terms) shareIn(other terms) float64 {
	shared := 0
	for word := range t {
		if other[word] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(t)))
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// isChinese goes by the output, or by the query if the output has no letters. A character says as much as three letters.
func (s *subject) isChinese() bool {
	for _, text := range []string{s.Output, s.Row.Query()} {
		balance := 0
		for _, r := range text {
			if isHan(r) {
				balance += 3
			} else if unicode.IsLetter(r) {
				balance--
			}
		}
		if balance != 0 {
			return balance > 0
		}
	}
	return false
}
