package llm

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// SplitReasoning parts a model's answer from the reasoning that it wrote between tags such as <think>. A block may
// lack its closing tag, or its opening tag, which some servers put in the prompt. A tag that the text only talks
// about stays in the answer: in JSON, in code, in quotes or in mid-sentence. Text with no reasoning is unchanged.
func SplitReasoning(text string) (answer, reasoning string) {
	for _, w := range wordWrappers {
		if rest, starts := strings.CutPrefix(text, w.opening); starts {
			if reasoning, answer, found := strings.Cut(rest, w.closing); found {
				return strings.TrimSpace(answer), strings.TrimSpace(reasoning)
			}
		}
	}
	if !strings.ContainsAny(text, tagStarts) || isJSON(text) {
		return text, ""
	}
	s := splitter{rest: text}
	for s.rest != "" {
		s.next()
	}
	if len(s.blocks) == 0 {
		return text, ""
	}
	return strings.TrimSpace(answerTokens.Replace(s.answer.String())), joinReasoning(s.blocks...)
}

// joinReasoning makes one text of several stretches of reasoning.
func joinReasoning(blocks ...string) string {
	var kept []string
	for _, block := range blocks {
		if block = strings.TrimSpace(block); block != "" {
			kept = append(kept, block)
		}
	}
	return strings.Join(kept, "\n\n")
}

// splitter moves a text, piece by piece, to the answer or to the blocks of reasoning.
type splitter struct {
	rest   string
	answer strings.Builder
	blocks []string
	// inCode is true inside a fenced block of code, and tagSeen once any tag has been passed.
	inCode, tagSeen bool
}

// next reads up to the next character that may start a tag, and then the tag or block that starts there.
func (s *splitter) next() {
	i := strings.IndexAny(s.rest, tagStarts)
	if i < 0 {
		i = len(s.rest)
	}
	s.inCode = s.inCode != (strings.Count(s.rest[:i], "```")%2 == 1)
	s.keep(i)
	if w, found := openingAt(s.rest); found {
		s.tagSeen = true
		if !s.inCode && opensBlock(s.answer.String()) {
			var block string
			block, s.rest = cutUnquoted(s.rest[len(w.opening):], w.closing)
			s.endBlock(block)
			return
		}
	} else if w, found := closingAt(s.rest); found && !s.tagSeen {
		before, after := s.answer.String(), s.rest[len(w.closing):]
		if !s.inCode && closesBlock(before, after) {
			s.rest, s.tagSeen = after, true
			s.answer.Reset()
			s.endBlock(before)
			return
		}
	}
	_, size := utf8.DecodeRuneInString(s.rest)
	s.keep(size)
}

func (s *splitter) endBlock(block string) {
	// A judge's JSON may quote any tag. The check is made only once, so that many blocks cost no more than one.
	if s.blocks = append(s.blocks, block); len(s.blocks) == 1 && isJSON(s.rest) {
		s.keep(len(s.rest))
	}
}

func (s *splitter) keep(size int) {
	s.answer.WriteString(s.rest[:size])
	s.rest = s.rest[size:]
}

// sentenceEnds are the characters after which a tag is no word of a sentence. The brace ends a JSON reply.
const sentenceEnds = ".!?。！？}"

// opensBlock reports whether an opening tag after this text starts a block: it starts a line, or is joined to the
// end of a sentence, as when an agent's steps are strung together.
func opensBlock(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "}") ||
		strings.ContainsRune(sentenceEnds, last)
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

// quoted reports whether what stands between two texts is in quotes or backticks.
func quoted(before, after string) bool {
	return before != "" && after != "" && before[len(before)-1] == after[0] && strings.ContainsRune("`'\"", rune(after[0]))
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

// isJSON reports whether text is one JSON object or list, fenced or not.
func isJSON(text string) bool {
	text = strings.TrimFunc(text, func(r rune) bool { return r == '`' || unicode.IsSpace(r) })
	text = strings.TrimSpace(strings.TrimPrefix(text, "json"))
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && gjson.Valid(text)
}
