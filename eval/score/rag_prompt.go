package score

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/sentence"
)

const (
	// sentencesPerCall keeps a reply to about 1,000 tokens, and a small judge from losing count.
	sentencesPerCall = 20
	// answerBytesPerCall is how much of an output one call searches for the reference's facts.
	answerBytesPerCall = 24_000
)

// ragRow is a row cut into sentences, from which the user's message of each call is written.
type ragRow struct {
	// question is already fenced. defuse keeps other text inside its fence.
	question string
	defuse   func(string) string
	passages []string
	// evidence has the sentences of all the passages. The judge knows each by its index plus 1.
	evidence []eval.PassageSpan
	output   string
	answer   []sentence.Sentence
	// facts are the reference's, and factsNote says what a reference that is a list means.
	facts     []string
	factsNote string
	// unanswerable rows have no facts.
	unanswerable bool
}

// newRow fails on a row that lacks a reference which the scorer needs.
func (r *rag) newRow(c eval.Case) (*ragRow, error) {
	row := &ragRow{defuse: r.question.defuse, passages: c.Passages, output: c.Output, answer: sentence.Split(c.Output)}
	for i, passage := range c.Passages {
		for _, s := range sentence.Split(passage) {
			row.evidence = append(row.evidence, eval.PassageSpan{Passage: i + 1, Span: spanOf(s)})
		}
	}
	answerable, err := isAnswerable(c.Row)
	if err != nil {
		return nil, err
	}
	if row.unanswerable = !answerable; answerable && r.reference != nil {
		if err := checkReference(r.reference.Template, c); err != nil {
			return nil, err
		}
		row.facts, row.factsNote = factsOf(c.Row), r.reference.listNote(c.Row)
	}
	row.question, err = r.question.render(c)
	return row, err
}

// factsOf returns the sentences of a reference. A list of acceptable answers is one fact, and any other list has one in each item.
func factsOf(row eval.Row) []string {
	items, _ := listItems(row.Reference())
	if items == nil || row.Header.ReferenceList == "" {
		return textsOf(sentence.Split(row.Reference()))
	}
	if row.Header.ReferenceList == eval.ReferenceAny {
		return []string{row.Reference()}
	}
	facts := make([]string, len(items))
	for i, spellings := range items {
		if facts[i] = spellings[0]; len(spellings) > 1 {
			facts[i] = `["` + strings.Join(spellings, `", "`) + `"]`
		}
	}
	return facts
}

// ragPart is the sentences or facts that one call asks about, by their numbers. Both ends are included.
type ragPart struct{ first, last int }

func partsOf(count int) (parts []ragPart) {
	for first := 1; first <= count; first += sentencesPerCall {
		parts = append(parts, ragPart{first, min(count, first+sentencesPerCall-1)})
	}
	return parts
}

// String lists the part's numbers.
func (p ragPart) String() string {
	var numbers []string
	for n := p.first; n <= p.last; n++ {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return strings.Join(numbers, ", ")
}

// stretches returns the whole output in pieces that end with a sentence. Most outputs are one piece.
func (row *ragRow) stretches() []string {
	var pieces []string
	start := 0
	for _, s := range row.answer {
		if s.End()-start > answerBytesPerCall {
			pieces, start = append(pieces, row.output[start:s.Start]), s.Start
		}
	}
	return append(pieces, row.output[start:])
}

func (row *ragRow) groundingMessage(part ragPart) string {
	answer := textsOf(row.answer[part.first-1 : part.last])
	message := row.question + row.fence("passages", row.numberedPassages())
	if part.first > 1 {
		// These tell the judge what "it" or "they" refers to at the start of the part.
		before := row.answer[max(0, part.first-4) : part.first-1]
		message += row.fence("earlier_in_answer", strings.Join(textsOf(before), "\n"))
	}
	return message + row.fence("answer", numberedLines(answer, part.first)) +
		"\nJudge these sentences of the answer, and no other: " + part.String() + "."
}

func (row *ragRow) retrievalMessage(part ragPart, answer string) string {
	return row.question + row.fence("passages", row.numberedPassages()) + row.fence("answer", answer) +
		row.fence("reference", numberedLines(row.facts[part.first-1:part.last], part.first)) +
		fmt.Sprintf("\nReport on these facts of the reference, and no other: %s. So your list has the length %d.", part, part.last-part.first+1) +
		row.factsNote
}

func (row *ragRow) relevanceMessage() string {
	return row.question + row.fence("passages", eval.NumberPassages(row.passages))
}

func (row *ragRow) fence(name, data string) string {
	return "\n<data_" + name + ">\n" + row.defuse(data) + "\n</data_" + name + ">"
}

// numberedPassages numbers the sentences straight through, under a heading for each passage.
func (row *ragRow) numberedPassages() string {
	var lines []string
	for i, span := range row.evidence {
		if i == 0 || row.evidence[i-1].Passage != span.Passage {
			lines = append(lines, fmt.Sprintf("Passage %d:", span.Passage))
		}
		lines = append(lines, numberedLines([]string{row.textAt(span)}, i+1))
	}
	return strings.Join(lines, "\n")
}

func (row *ragRow) textAt(span eval.PassageSpan) string {
	return row.passages[span.Passage-1][span.Start:span.End]
}

// numberedLines puts each text on one line, so that a number inside a text never starts a line.
func numberedLines(texts []string, first int) string {
	lines := slices.Clone(texts)
	for i, line := range lines {
		lines[i] = fmt.Sprintf("(%d) %s", first+i, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}

func textsOf(sentences []sentence.Sentence) []string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
	}
	return texts
}

func spanOf(s sentence.Sentence) eval.Span { return eval.Span{Start: s.Start, End: s.End()} }
