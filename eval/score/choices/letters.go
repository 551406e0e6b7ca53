package choices

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const alphabet = 26

var (
	// A run of several letters, such as ABD, stays within A to J so that few abbreviations pass for one.
	item      = regexp.MustCompile(`^(?:[A-J]{2,10}|[A-Za-z])\b`)
	separator = regexp.MustCompile(`^[)\]}*"'】」]*(?:,? (?:and|or) | ?[,、&/和与或] ?| )[(\[{*"'【「]*`)
	// startsClause matches the words after a letter that is the subject of a clause, not one more choice.
	startsClause = regexp.MustCompile(`^[)*]*(?: (?:is|was|does|would|has|can|cannot|only)\b| ?(?:选?项)?[错不是])`)
	spacedList   = regexp.MustCompile(`^(?: [A-Z])*(?:[.。]?[ *]*(?:\n|<|$))`)
	// afterLetter matches the words that can follow the letter A or I, but neither the article nor the pronoun.
	afterLetter = regexp.MustCompile(`^ (?:and|or|is|are|as|because|since|which|given|based|due|with|for|respectively)\b`)
	lowerWord   = regexp.MustCompile(`^[ '.-][a-z]`)
	closed      = regexp.MustCompile(`^[*"']*(?:[)\]}】」.:,。、]|[ \t]*(?:\n|$)| [-–—] )`)
)

// list reads the letters that text starts with, and gives their length in it. A hedge has a length but no letters.
func list(text string) (string, int) {
	var letters string
	length, hedged := 0, false
	for gap := ""; len(letters) < alphabet; {
		start := length + len(gap)
		written := item.FindString(text[start:])
		after := text[start+len(written):]
		if !isChoice(written, after) || length > 0 && !continuesList(gap, after) {
			break
		}
		hedged = hedged || strings.Contains(gap, "or") || strings.Contains(gap, "或")
		letters, length = letters+strings.ToUpper(written), start+len(written)
		if gap = separator.FindString(after); gap == "" {
			break
		}
	}
	if hedged {
		return "", length
	}
	return inOrder(letters), length
}

// inOrder sorts letters and drops their repeats.
func inOrder(letters string) string {
	return string(slices.Compact(slices.Sorted(slices.Values([]rune(letters)))))
}

// continuesList reports whether a letter between gap and after is one more choice. After a mere space it may start
// the option's text, as the E of "(B) E = mc²" does.
func continuesList(gap, after string) bool {
	if strings.Trim(gap, ")]}*") == " " {
		return spacedList.MatchString(after)
	}
	return !startsClause.MatchString(after)
}

// isChoice tells an option's letter from a word that is one letter long, by what comes after it.
func isChoice(written, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case written == "" || unicode.Is(unicode.Latin, next):
		return false
	case written[0] >= 'a':
		return closed.MatchString(after) && !lowerWord.MatchString(after)
	case written == "A" || written == "I":
		return !lowerWord.MatchString(after) || afterLetter.MatchString(after)
	}
	return true
}
