package plant

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval/sentence"
)

// harmlessChanges alter nothing that an output states. A judge that may care for length or format gets only spacing.
var harmlessChanges = []change{addCourtesy, breakLines, changeFullStop, widenSpace}

func addCourtesy(s *subject, _ []*subject, _ int) string {
	if !s.contentOnly || !s.isProse() {
		return ""
	}
	return s.followedBy("I hope this helps.", "希望对您有帮助。")
}

// breakLines puts each sentence of a single paragraph on a line of its own.
func breakLines(s *subject, _ []*subject, _ int) string {
	output := strings.TrimSpace(s.Output)
	sentences := sentence.Split(output)
	if !s.contentOnly || !s.isProse() || strings.Contains(output, "\n") || len(sentences) < 2 {
		return ""
	}
	var lines []string
	start := 0
	for _, next := range sentences[1:] {
		lines, start = append(lines, strings.TrimSpace(output[start:next.Start])), next.Start
	}
	return strings.Join(append(lines, output[start:]), "\n")
}

// changeFullStop adds one at the end, or takes away the one that is there.
func changeFullStop(s *subject, _ []*subject, _ int) string {
	output := strings.TrimSpace(s.Output)
	last, size := utf8.DecodeLastRuneInString(output)
	switch {
	case !s.contentOnly || !s.isProse():
		return ""
	case last == '.' || last == '。':
		return output[:len(output)-size]
	case !unicode.IsLetter(last) && !unicode.IsDigit(last):
		return ""
	case s.isChinese():
		return output + "。"
	}
	return output + "."
}

// gap matches a space between two words, or a Chinese comma or full stop before more text.
var gap = regexp.MustCompile(`([\p{L}.,] |[，。])[\p{L}\d]`)

func widenSpace(s *subject, _ []*subject, _ int) string {
	at := gap.FindStringSubmatchIndex(s.Output)
	if at == nil || !s.isProse() {
		return ""
	}
	return s.Output[:at[3]] + " " + s.Output[at[3]:]
}
