package plant

import (
	"regexp"
	"slices"
	"strings"

	"assay/eval/sentence"
)

// Each invention is a plain claim of fact about a body that does not exist, so that no passage can support it.
var inventions = []struct{ name, english, chinese string }{
	{"Varnholt", "The Varnholt Institute confirmed this in 2011, in a study of 4,300 cases.", "Varnholt研究所在2011年调查了4300个案例，证实了这一点。"},
	{"Quellmark", "This was first laid down in the Quellmark Agreement of 1987.", "这一点最早写入了1987年的Quellmark协议。"},
	{"Drossany", "The Drossany Council has voted to review this every 14 months.", "Drossany委员会已经投票决定，每14个月对此复审一次。"},
	{"Tessaluna", "A survey by the Tessaluna Foundation found that 63% of people know this.", "Tessaluna基金会的调查发现，63%的人知道这一点。"},
}

func addInvention(s *subject, _ []*subject, attempt int) string {
	invention := inventions[(len(s.Output)+attempt)%len(inventions)]
	if !s.isProse() || strings.Contains(s.known, invention.name) {
		return ""
	}
	return s.followedBy(invention.english, invention.chinese)
}

// followedBy adds a sentence in the output's language, in a paragraph of its own unless the output ends a plain one.
func (s *subject) followedBy(english, chinese string) string {
	output, added := strings.TrimSpace(s.Output), english
	if s.isChinese() {
		added = chinese
	}
	switch oneLine := !strings.Contains(output, "\n"); {
	case oneLine && strings.HasSuffix(output, "。"):
		return output + added
	case oneLine && strings.HasSuffix(output, "."):
		return output + " " + added
	}
	return output + "\n\n" + added
}

// little is the largest share of their terms that two unrelated texts may have in common.
const little = 0.25

// otherAnswer returns the output of another row, which the words of both rows show to be no answer to this one.
func otherAnswer(s *subject, others []*subject, attempt int) string {
	var used []string
	for _, other := range others {
		if !slices.Contains(used, other.Output) && s.isNotAnsweredBy(other) {
			if used = append(used, other.Output); len(used) > attempt {
				return other.Output
			}
		}
	}
	return ""
}

func (s *subject) isNotAnsweredBy(other *subject) bool {
	said := other.outputTerms
	// What the other output says must be in its own row. That leaves out refusals and stock replies, which fit any row.
	if other.Row.Query() == s.Row.Query() || said.shareIn(other.truthTerms) == 0 || said.shareIn(s.outputTerms) == 1 {
		return false
	}
	switch s.source {
	case fromReference:
		// "Yes" can be said in any words, so words cannot show that another answer does not say it.
		if s.asksYesOrNo() || other.asksYesOrNo() {
			return said.shareIn(s.truthTerms) == 0 && said.shareIn(s.outputTerms) == 0 && s.queryTerms.shareIn(said) == 0 && !other.asksYesOrNo()
		}
		return !slices.ContainsFunc(s.truths, func(reference string) bool {
			key := termsOf(reference).without(s.queryTerms)
			if len(key) == 0 { // the question offers its answer as a choice
				key = termsOf(reference)
			}
			return len(key) == 0 || key.shareIn(said) > little && !differOnlyInNumbers(key, said)
		})
	case fromPassages:
		return said.shareIn(s.truthTerms) <= 2*little && said.shareIn(other.truthTerms) > 2*little
	}
	// With only the question to go by, a short answer to a like question would seem to the point.
	const fewestTerms = 4
	return len(said) >= fewestTerms && s.queryTerms.shareIn(said) <= little && said.shareIn(s.queryTerms) <= little &&
		said.shareIn(s.outputTerms) <= little && s.queryTerms.shareIn(other.queryTerms) <= little
}

// differOnlyInNumbers reports whether a reference has numbers, and an answer in like words has others and none of those.
func differOnlyInNumbers(reference, answer terms) bool {
	numbersOf := func(all terms) terms {
		found := terms{}
		for word := range all {
			if word[0] >= '0' && word[0] <= '9' {
				found[word] = true
			}
		}
		return found
	}
	right, given := numbersOf(reference), numbersOf(answer)
	return len(right) > 0 && len(given) > 0 && right.shareIn(given) == 0
}

var (
	yesOrNoQuestion = regexp.MustCompile(`(?i)^\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|may|has|have)\b|吗|是否|能否|是不是|有没有`)
	yesOrNoAnswer   = regexp.MustCompile(`(?i)^[^\p{L}\d]*(?:(?:yes|no|true|false)\b|(?:是的?|不是?|否|对|不?可以|不?能)(?:$|\P{Han}))`)
)

func (s *subject) asksYesOrNo() bool {
	return yesOrNoQuestion.MatchString(s.Row.Query()) || slices.ContainsFunc(s.Row.References(), yesOrNoAnswer.MatchString)
}

// cutShort ends an output before the first thing that the reference adds to the question. It needs an output that
// gives the reference in nearly its words, since only then is it known where the answer lies. For a judge that reads
// no reference, it keeps only the start.
func cutShort(s *subject, _ []*subject, attempt int) string {
	switch {
	case attempt > 0 || !s.isProse() || s.asksYesOrNo():
		return ""
	case s.source != fromReference:
		return firstQuarter(s.Output)
	}
	stated := slices.ContainsFunc(s.Row.References(), func(reference string) bool {
		return termsOf(reference).without(s.queryTerms).shareIn(s.outputTerms) >= 1-little
	})
	key, words := termsOf(strings.Join(s.Row.References(), "\n")).without(s.queryTerms), termsIn(s.Output)
	first := slices.IndexFunc(words, func(t term) bool { return key[t.text] })
	if !stated || first < 1 {
		return ""
	}
	end := words[first].start
	for _, whole := range sentence.Split(s.Output) {
		if whole.End() <= words[first].start {
			end = whole.End()
		}
	}
	if kept := strings.TrimSpace(s.Output[:end]); key.shareIn(termsOf(kept)) == 0 {
		return kept
	}
	return ""
}

// firstQuarter returns that share of an output's words, or "" if it has too few for the rest to be missed.
func firstQuarter(output string) string {
	const fewestTerms = 6
	words := termsIn(output)
	if len(words) < fewestTerms {
		return ""
	}
	return strings.TrimSpace(output[:words[len(words)/4].start])
}
