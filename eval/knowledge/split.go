package knowledge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
)

// passageBytes bounds a passage's text, headings apart. Across scripts, bytes follow tokens better than characters do.
const passageBytes = 1500

// titleLength bounds the characters of a heading as it is repeated above passages.
const titleLength = 200

// Split returns the text of each passage of a text.
func Split(text string) []string { return Texts(Document{Text: text}.Passages()) }

// Passages cuts a document up: one passage for each paragraph, several for a long one, each under its section's
// headings. None runs from one page to the next.
func (d Document) Passages() []Passage {
	var passages []Passage
	for _, s := range sections(d.Text) {
		titles := make([]string, len(s.headings))
		for i, heading := range s.headings {
			titles[i] = eval.Shorten(heading, titleLength)
		}
		title := strings.Join(titles, " > ")
		source := eval.Source{Document: d.Name, Heading: title, Page: s.page}
		if title != "" && len(s.paragraphs) == 0 && !s.continued {
			passages = append(passages, Passage{source, title})
		}
		for _, paragraph := range joinFragments(s.paragraphs) {
			for _, piece := range pieces(paragraph) {
				passages = append(passages, Passage{source, strings.TrimPrefix(title+"\n"+piece, "\n")})
			}
		}
	}
	return passages
}

// joinFragments joins the paragraphs that mean little apart, such as a question and its answer.
func joinFragments(paragraphs []string) []string {
	var joined []string
	for i, paragraph := range paragraphs {
		last := len(joined) - 1
		if i > 0 && len(joined[last])+len(paragraph) < passageBytes && (leadsIn(paragraphs[i-1]) || follows(paragraph)) {
			joined[last] += "\n\n" + paragraph
		} else {
			joined = append(joined, paragraph)
		}
	}
	return joined
}

// leadsIn reports whether a paragraph is a question, an introduction or a title.
func leadsIn(paragraph string) bool {
	last, _ := utf8.DecodeLastRuneInString(paragraph)
	isTitle := len(paragraph) < 60 && !strings.Contains(paragraph, "\n") &&
		!strings.ContainsFunc(paragraph, endsSentence)
	return isTitle || strings.ContainsRune(":：?？؟", last)
}

// follows reports whether a paragraph is a list or code, which the text before it explains.
func follows(paragraph string) bool {
	marker, _, _ := strings.Cut(paragraph, " ")
	numbered := len(marker) > 1 && len(marker) <= 3 && strings.TrimLeft(marker, "0123456789") == "."
	return marker == "-" || marker == "*" || numbered || fenceOf(paragraph) != ""
}

// pieces cuts a long paragraph into parts of similar length.
func pieces(paragraph string) []string {
	var parts []string
	for len(paragraph) > passageBytes {
		count := (len(paragraph) + passageBytes - 1) / passageBytes
		cut := bestCut(paragraph, len(paragraph)/count)
		if part := strings.TrimSpace(paragraph[:cut]); part != "" {
			parts = append(parts, part)
		}
		paragraph = strings.TrimSpace(paragraph[cut:])
	}
	return append(parts, paragraph)
}

// bestCut returns the place to cut text that is best of its kind and, among those, nearest to aim.
func bestCut(text string, aim int) int {
	distance := func(i int) int { return max(i-aim, aim-i) }
	best, bestRank := aim, -1
	for i := range text {
		if i > passageBytes {
			break
		}
		if i < aim/2 {
			continue
		}
		if rank := cutRank(text[:i], text[i:]); rank > bestRank || rank == bestRank && distance(i) < distance(best) {
			best, bestRank = i, rank
		}
	}
	return best
}

// cutRank is highest between sentences, then between lines, words and characters.
func cutRank(before, after string) int {
	next, _ := utf8.DecodeRuneInString(after)
	if unicode.In(next, unicode.M, unicode.Pe, unicode.Pf) || endsSentence(next) {
		return 0
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before[max(len(before)-16, 0):], `"')”’»」』）`))
	switch {
	case endsSentence(last) && (last >= utf8.RuneSelf || unicode.IsSpace(next) && !abbreviated(before, after)):
		return 4
	case next == '\n':
		return 3
	case unicode.IsSpace(next):
		return 2
	}
	return 1
}

func endsSentence(r rune) bool { return unicode.Is(unicode.Sentence_Terminal, r) }

// abbreviated reports whether a full stop seems to end an initial or a short form, as in "Dr. Li" or "e.g. this".
func abbreviated(before, after string) bool {
	word := before[strings.LastIndexAny(before, " \n")+1:]
	next, _ := utf8.DecodeRuneInString(after[1:])
	return strings.HasSuffix(word, ".") && (len(word) <= 3 && word != strings.ToLower(word) || unicode.IsLower(next))
}
