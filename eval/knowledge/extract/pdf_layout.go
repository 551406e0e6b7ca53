package extract

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval/knowledge"
)

// headingLength is the most characters that a heading in a PDF is taken to have.
const headingLength = 120

var (
	bullet     = regexp.MustCompile(`^([•◦▪▫■□●○‣·∙➢✓] ?|[-–*] )`)
	listMarker = regexp.MustCompile(bullet.String() + `|^(\(?(\d\d?|[a-z])[.)] |\d\d?、|（\d\d?）)`)
	// dottedEntry matches a line of a price list or a table of contents, in which dots lead to a number.
	dottedEntry = regexp.MustCompile(`(\. ?){8,}\D{0,4}\d\S*$`)
	brokenWord  = regexp.MustCompile(`[\pL-]*\x02\pL*`)
)

// commonSize returns the size in which most of the text is set.
func commonSize(pages [][]line) float64 {
	sizes := map[float64]int{}
	for _, l := range slices.Concat(pages...) {
		sizes[l.size] += len(l.text())
	}
	return commonest(sizes)
}

// commonSpacing returns the usual distance between the lines of a paragraph, as a multiple of their size.
func commonSpacing(pages [][]line) float64 {
	spacings := map[float64]int{}
	for _, lines := range pages {
		for i := 1; i < len(lines); i++ {
			above := lines[i-1]
			spacing := math.Round(10*(above.baseline-lines[i].baseline)/above.size) / 10
			if spacing > 0.8 && spacing < 2.6 && len(above.cells) == 1 && !endsClause(above.text()) && !endsEarly(lines, i-1) {
				spacings[spacing] += len(above.text())
			}
		}
	}
	return cmp.Or(commonest(spacings), 1.2)
}

func commonest(counts map[float64]int) (best float64) {
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

// block is a paragraph, a list's item, a heading or a table.
type block struct {
	text string
	// rank is above zero for a heading, and higher for a larger one.
	rank float64
}

// layout has what is usual in a document.
type layout struct{ size, spacing float64 }

// layOut writes the lines of a document's pages as Markdown.
func layOut(pages [][]line) string {
	usual := layout{commonSize(pages), commonSpacing(pages)}
	blocks := make([][]block, len(pages))
	var ranks []float64
	for i, lines := range pages {
		blocks[i] = usual.blocks(lines)
		for _, b := range blocks[i] {
			if b.rank > 0 && !slices.Contains(ranks, b.rank) {
				ranks = append(ranks, b.rank)
			}
		}
	}
	slices.Sort(ranks)
	var out strings.Builder
	for i, page := range blocks {
		out.WriteString("\n\n" + knowledge.PageMark(i+1))
		inList := false
		for _, b := range page {
			isItem := b.rank == 0 && listMarker.MatchString(b.text)
			if !isItem || !inList {
				out.WriteString("\n")
			}
			if inList = isItem; b.rank > 0 {
				out.WriteString("\n" + heading(len(ranks)-slices.Index(ranks, b.rank), b.text))
			} else {
				out.WriteString("\n" + literal(bullet.ReplaceAllString(b.text, "- ")))
			}
		}
	}
	return mendWords(out.String())
}

func (usual layout) blocks(lines []line) (blocks []block) {
	for i := 0; i < len(lines); {
		if rows := tableAt(lines[i:]); rows != nil {
			blocks, i = append(blocks, block{text: table(rows)}), i+len(rows)
			continue
		}
		first := lines[i]
		var words strings.Builder
		words.WriteString(first.text())
		for i++; i < len(lines) && usual.continues(lines, i) && tableAt(lines[i:]) == nil; i++ {
			words.WriteString(usual.joint(lines, i) + lines[i].text())
		}
		blocks = append(blocks, block{text: words.String(), rank: usual.rank(first, words.String())})
	}
	return blocks
}

// continues reports whether line i belongs to the paragraph of the line before it.
func (usual layout) continues(lines []line, i int) bool {
	above, l := lines[i-1], lines[i]
	drop, ended := (above.baseline-l.baseline)/above.size, endsClause(above.text())
	switch {
	case math.Abs(above.size-l.size) > 0.5 || listMarker.MatchString(l.text()) || drop > 1.2*usual.spacing:
		return false
	case dottedEntry.MatchString(above.text()):
		return false
	case above.bold != l.bold && (ended || endsEarly(lines, i-1) || above.bold && usual.rank(above, above.text()) > 0 && !startsLower(l.text())):
		return false
	case listMarker.MatchString(above.text()) && l.left() < above.left()-l.size && endsEarly(lines, i-1):
		return false
	case drop < -0.5: // the next column
		return !ended && startsLower(l.text())
	}
	indented := l.left() > above.left()+0.8*l.size && !listMarker.MatchString(above.text())
	return !ended || !endsEarly(lines, i-1) && !indented
}

// joint returns what goes between line i and the line before it, in one paragraph.
func (usual layout) joint(lines []line, i int) string {
	last, _ := utf8.DecodeLastRuneInString(lines[i-1].text())
	next, _ := utf8.DecodeRuneInString(lines[i].text())
	switch {
	case last == lineEndHyphen:
		return ""
	case lines[i].size <= usual.size && endsEarly(lines, i-1) && !unicode.IsLower(next):
		return "\n"
	case unspaced(last) || unspaced(next):
		return ""
	}
	return " "
}

// endsEarly reports whether line i stops although the next line's first word had room on it.
func endsEarly(lines []line, i int) bool {
	l, next := lines[i], lines[i+1]
	edge := l.right()
	for _, near := range lines[max(i-3, 0):min(i+4, len(lines))] {
		if math.Abs(near.left()-l.left()) < 4*l.size {
			edge = max(edge, near.right())
		}
	}
	width := next.firstWord
	if first, _ := utf8.DecodeRuneInString(next.text()); unspaced(first) {
		width = next.size
	}
	return l.right()+width+l.size < edge
}

// rank returns how prominent a heading is, or zero if the words are no heading.
func (usual layout) rank(first line, words string) float64 {
	last, _ := utf8.DecodeLastRuneInString(words)
	if utf8.RuneCountInString(words) > headingLength || strings.ContainsRune(".,;。，；", last) ||
		bullet.MatchString(words) || !strings.ContainsFunc(words, unicode.IsLetter) {
		return 0
	}
	if first.size >= 1.12*usual.size || first.bold && first.size >= usual.size {
		return first.size
	}
	return 0
}

func endsClause(words string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(words, `"')”’»」』）`))
	return unicode.Is(unicode.Sentence_Terminal, last) || last == ':' || last == '：'
}

func startsLower(words string) bool {
	first, _ := utf8.DecodeRuneInString(words)
	return unicode.IsLower(first) || unspaced(first)
}

// unspaced reports whether a character is from a script that puts no spaces between words.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || strings.ContainsRune("，。、；：？！（）《》", r)
}

// mendWords joins the words that a line's end broke. One keeps its hyphen if it has another, goes on with a capital,
// or has that hyphen elsewhere in the text.
func mendWords(markdown string) string {
	hyphenated := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(markdown), func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }) {
		if strings.Contains(word, "-") {
			hyphenated[word] = true
		}
	}
	return brokenWord.ReplaceAllStringFunc(markdown, func(word string) string {
		start, end, _ := strings.Cut(word, string(lineEndHyphen))
		if len(start) < 2 || strings.Contains(start, "-") || !startsLower(end) || hyphenated[strings.ToLower(start+"-"+end)] {
			return start + "-" + end
		}
		return start + end
	})
}
