package llm

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A reasoning tag either marks off a block, or is a word in a text about such tags. What surrounds it tells which.

// sentenceEnds are the characters after which a tag is no word of a sentence. The brace ends a JSON reply.
const sentenceEnds = ".!?。！？}"

// opensBlock reports whether the opening tag between two texts starts a block. It does at the start of a line. When an
// agent's steps are strung together it is joined to the end of a sentence, or the block has lines of its own.
func opensBlock(before, after string, w wrapper) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	trimmed := strings.TrimRight(before, " \t")
	switch {
	case quoted(before, after):
		return false
	case trimmed == "" || strings.HasSuffix(trimmed, "\n") || strings.HasSuffix(trimmed, "}"):
		return true
	}
	// After a space, a tag may be the first word of a sentence. A block is joined to its text, and is closed.
	lastVisible, _ := utf8.DecodeLastRuneInString(trimmed)
	if strings.ContainsRune(sentenceEnds, lastVisible) && !strings.HasPrefix(after, " ") && strings.Contains(after, w.closing) {
		return true
	}
	return strings.ContainsRune(sentenceEnds, last) || strings.HasPrefix(after, "\n") && strings.Contains(after, "\n"+w.closing)
}

// closesBlock reports whether a closing tag that no tag opened ends reasoning, rather than being a word of a sentence.
func closesBlock(before, after string) bool {
	trimmed := strings.TrimRight(before, " \t")
	last, _ := utf8.DecodeLastRuneInString(trimmed)
	switch {
	case quoted(before, after):
		return false
	case trimmed == "" || last == '\n' || strings.ContainsRune(sentenceEnds, last) || strings.HasPrefix(after, "\n\n"):
		return true
	}
	// A word follows a space or an opening bracket, except in scripts that are written without spaces.
	return trimmed == before && !unicode.In(last, unicode.Ps, unicode.Pi, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// quoted reports whether what stands between two texts is inside a span of code, or alone in quotes or in bold.
func quoted(before, after string) bool {
	line := strings.ReplaceAll(before[strings.LastIndexByte(before, '\n')+1:], "```", "")
	open := func(mark string) bool { return strings.Count(line, mark)%2 == 1 }
	around := func(mark string) bool { return strings.HasSuffix(before, mark) && strings.HasPrefix(after, mark) }
	if open("`") {
		if restOfLine, _, _ := strings.Cut(after, "\n"); strings.Contains(restOfLine, "`") {
			return true
		}
	}
	// Apostrophes make a count of single quotes meaningless.
	return around(`"`) && open(`"`) || around("**") && open("**") || around("'")
}

// cutUnquoted cuts at the first tag that is not quoted. Without one, all the text is before it.
func cutUnquoted(text, tag string) (before, after string) {
	for start := 0; ; {
		i := strings.Index(text[start:], tag)
		if i < 0 {
			return text, ""
		}
		before, after = text[:start+i], text[start+i+len(tag):]
		if !quoted(before, after) {
			return before, after
		}
		start += i + len(tag)
	}
}
