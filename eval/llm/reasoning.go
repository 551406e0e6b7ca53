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
	// inCode is true inside a fenced block of code, and tagSeen once an opening tag has been passed.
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
		if after := s.rest[len(w.opening):]; !s.inCode && opensBlock(s.answer.String(), after, w) {
			var block string
			block, s.rest = cutUnquoted(after, w.closing)
			s.endBlock(block)
			return
		}
	} else if w, found := closingAt(s.rest); found && len(s.blocks) == 0 {
		before, after := s.answer.String(), s.rest[len(w.closing):]
		// Reasoning may itself mention the opening tag. Then only a closing tag on a line of its own ends it.
		ownLine := strings.HasSuffix(before, "\n") && strings.HasPrefix(after, "\n")
		if !s.inCode && (ownLine || !s.tagSeen && closesBlock(before, after)) {
			s.rest = after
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

// isJSON reports whether text is one JSON object or list, fenced or not.
func isJSON(text string) bool {
	text = strings.TrimFunc(text, func(r rune) bool { return r == '`' || unicode.IsSpace(r) })
	text = strings.TrimSpace(strings.TrimPrefix(text, "json"))
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && gjson.Valid(text)
}
