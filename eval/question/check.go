package question

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/text"
)

// check returns what is wrong with a question, or the zero Message.
func check(r eval.WritingRequest, q eval.WrittenQuestion, earlier []eval.WrittenQuestion) text.Message {
	const longest = 2000
	asked := wordsOf(q.Query)
	switch {
	case len(asked) == 0 || eval.Blank(q.Reference):
		return text.New("The question or its answer is empty.")
	case utf8.RuneCountInString(q.Query) > longest || utf8.RuneCountInString(q.Reference) > longest:
		return text.New("The question or its answer is too long.")
	case pointsAtPassage.MatchString(q.Query):
		return text.New("It speaks of a passage that the person asking has not seen.")
	case r.Language == "" && otherScript(q) != "" && !strings.ContainsFunc(q.Query, isOtherLetter):
		return text.New("It is not in the language of its passage.")
	case q.Kind != eval.QuestionUnanswerable && wordsOf(q.Reference).within(asked):
		return text.New("It gives away its answer.")
	case slices.ContainsFunc(r.Examples, func(example string) bool { return asked.likeness(wordsOf(example)) >= nearlySame }),
		slices.ContainsFunc(earlier, func(other eval.WrittenQuestion) bool { return repeats(q, asked, other) }):
		return text.New("It nearly repeats another question.")
	}
	return text.Message{}
}

// pointsAtPassage finds the usual ways, in English and Chinese, to speak of a text that lies before the reader.
var pointsAtPassage = regexp.MustCompile(`(?i)` +
	`\b(according to|based on|(mentioned|described|stated|discussed|listed) in) (the|this|these) ` +
	`(\w+ )?(passage|text|document|context|article|excerpt|paragraph|section|information)s?\b` +
	`|\b(the|this|these|both|first|second) (passage|excerpt)s?\s*($|[^\w\s]|\s(?:[^o]|o[^f]))` +
	`|\b(this|above|given|provided) (text|document|context|article|paragraph)\b` +
	`|\b(does|do) the (text|document|article|paragraph)s? (say|mention|state|describe)\b` +
	`|\b(mentioned|described|stated|listed) (above|here)\b` +
	`|(根据|依据|按照|根據)(这|该|本|上述|以上|所给|提供的)?[篇段个]?(文章|文本|文档|段落|材料|短文|内容|信息)` +
	`|(^|[在据，,])文中|文中(提到|所)|本文(中|的|提)|上文|上述|这段(话|文)|[该本此]段落|段落中`)

// Two questions are near-duplicates if this share of their words is common, or the lower share and their answer is.
const nearlySame, alikeWithSameAnswer = 0.8, 0.4

func repeats(q eval.WrittenQuestion, asked words, other eval.WrittenQuestion) bool {
	if other.State == eval.QuestionRejected {
		return false
	}
	likeness := asked.likeness(wordsOf(other.Query))
	return likeness >= nearlySame || likeness >= alikeWithSameAnswer && q.Kind != eval.QuestionUnanswerable &&
		q.Passages[0].Text == other.Passages[0].Text && wordsOf(q.Reference).likeness(wordsOf(other.Reference)) >= nearlySame
}

// words is the distinct words of a text that carry meaning.
type words map[string]bool

var fillers = strings.Fields("a an the is are was were be it its of in on at to by for and do does did yes 是 的 了 在 为")

func wordsOf(s string) words {
	found := words{}
	for _, term := range knowledge.Terms(s) {
		// Pairs of Chinese characters change with the order of words, so only the single characters count.
		first, size := utf8.DecodeRuneInString(term)
		if pair := unicode.Is(unicode.Han, first) && size < len(term); !pair && !slices.Contains(fillers, term) {
			found[term] = true
		}
	}
	return found
}

func (w words) shared(other words) (count int) {
	for word := range w {
		if other[word] {
			count++
		}
	}
	return count
}

func (w words) within(other words) bool { return w.shared(other) == len(w) }

// likeness is the share of the two texts' words that both have.
func (w words) likeness(other words) float64 {
	shared := w.shared(other)
	return float64(shared) / float64(max(len(w)+len(other)-shared, 1))
}

func isOtherLetter(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
