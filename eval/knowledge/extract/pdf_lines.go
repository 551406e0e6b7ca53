package extract

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"
)

const (
	// lineEndHyphen is what PDFium gives for a hyphen at the end of a line. No line break follows it.
	lineEndHyphen = '\x02'
	// marginShare is the part of a page, at its top and at its bottom, in which running heads are looked for.
	marginShare = 0.09
)

// line is a line of a PDF's text. Its measures are in points, along and across the direction in which it is written.
type line struct {
	// cells are the runs of words that wide gaps set apart.
	cells          []cell
	baseline, size float64
	// firstWord is the width of the first word.
	firstWord      float64
	bold, inMargin bool
}

type cell struct {
	text        string
	left, right float64
}

func (l line) left() float64  { return l.cells[0].left }
func (l line) right() float64 { return l.cells[len(l.cells)-1].right }

func (l line) text() string {
	var texts []string
	for _, c := range l.cells {
		texts = append(texts, c.text)
	}
	return strings.Join(texts, " ")
}

// word is the characters between two spaces, with the position of each among those of the page.
type word struct {
	letters []rune
	at      []int
}

func (w word) first() int { return w.at[0] }
func (w word) last() int  { return w.at[len(w.at)-1] }

// textPage asks PDFium about the characters of one page. After an error it keeps that, and answers zero.
type textPage struct {
	pdfEngine
	ref    references.FPDF_TEXTPAGE
	height float64
	err    error
}

// lines returns a page's lines in reading order.
func (e pdfEngine) lines(page requests.Page) ([]line, error) {
	loaded, err := e.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	p := &textPage{pdfEngine: e, ref: loaded.TextPage}
	p.height = ask(p, e.FPDF_GetPageHeight, requests.FPDF_GetPageHeight{Page: page}).Height
	var lines []line
	for _, words := range p.words() {
		lines = append(lines, p.measure(words))
	}
	ask(p, e.FPDFText_ClosePage, requests.FPDFText_ClosePage{TextPage: p.ref})
	return lines, p.err
}

func ask[Request, Response any](p *textPage, call func(*Request) (*Response, error), request Request) (answer Response) {
	if p.err != nil {
		return answer
	}
	response, err := call(&request)
	if p.err = err; err != nil {
		return answer
	}
	return *response
}

// characters returns the text of the page.
func (p *textPage) characters() []rune {
	all := make([]rune, max(ask(p, p.FPDFText_CountChars, requests.FPDFText_CountChars{TextPage: p.ref}).Count, 0))
	for i := range all {
		all[i] = rune(ask(p, p.FPDFText_GetUnicode, requests.FPDFText_GetUnicode{TextPage: p.ref, Index: i}).Unicode)
	}
	return all
}

// words returns the words of each line.
func (p *textPage) words() (lines [][]word) {
	var words []word
	var w word
	all := append(p.characters(), '\n')
	for i := 0; i < len(all); i++ {
		i += p.falseBreak(all, i)
		r := all[i]
		if last := len(w.letters) - 1; last >= 0 && utf16.IsSurrogate(w.letters[last]) && utf16.IsSurrogate(r) {
			w.letters[last] = utf16.DecodeRune(w.letters[last], r) // PDFium gives a rare character as two halves
		} else if !unicode.IsSpace(r) {
			w = word{append(w.letters, r), append(w.at, i)}
		}
		if (unicode.IsSpace(r) || r == lineEndHyphen) && len(w.at) > 0 {
			words, w = append(words, w), word{}
		}
		if (r == '\n' || r == lineEndHyphen) && len(words) > 0 {
			lines, words = append(lines, words), nil
		}
	}
	return lines
}

// spell writes a word as people would type it in a search.
func spell(letters []rune, startsLine bool) string {
	var spelt strings.Builder
	for _, r := range letters {
		switch {
		case r == lineEndHyphen:
			spelt.WriteRune(r)
		case r == 0 || r == '\u00ad' || r == '\u200b':
		case unicode.Is(unicode.Co, r) && startsLine && len(letters) == 1: // a bullet from a font of symbols
			spelt.WriteRune('•')
		case unicode.In(r, unicode.Co, unicode.Cc):
			spelt.WriteRune(unicode.ReplacementChar)
		case r >= 'ﬀ' && r <= '\ufdff', unicode.Is(unicode.Radical, r): // ligatures, and look-alikes of Chinese characters
			spelt.WriteString(norm.NFKC.String(string(r)))
		default:
			spelt.WriteRune(r)
		}
	}
	return spelt.String()
}

func (p *textPage) measure(words []word) line {
	// The longest word has the line's own style, which a bullet or a footnote's number may lack.
	longest := slices.MaxFunc(words, func(a, b word) int { return cmp.Compare(len(a.letters), len(b.letters)) }).first()
	origin := ask(p, p.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: p.ref, Index: longest})
	size, sin, cos := p.setting(longest)
	l := line{
		baseline: origin.Y*cos - origin.X*sin,
		size:     size,
		bold:     p.isBold(longest) && p.isBold(words[len(words)-1].last()),
		inMargin: cos > 0.9 && (origin.Y < marginShare*p.height || origin.Y > (1-marginShare)*p.height),
	}
	var pieces []cell
	for i, w := range words {
		pieces = append(pieces, p.place(w, i == 0, l.size, sin, cos)...)
	}
	// Word draws inner bullets as the letter o, and a tab. Before a plain space it is a word, as in Portuguese.
	if len(pieces) > 1 && pieces[0].text == "o" && pieces[1].left-pieces[0].right > 0.6*l.size {
		pieces[0].text = "◦"
	}
	l.cells, l.firstWord = []cell{pieces[0]}, pieces[0].right-pieces[0].left
	for i, c := range pieces[1:] {
		if last := &l.cells[len(l.cells)-1]; c.left-last.right < l.size || i == 0 && listMarker.MatchString(last.text+" ") {
			last.text, last.right = last.text+" "+c.text, max(last.right, c.right)
		} else {
			l.cells = append(l.cells, c)
		}
	}
	return l
}

// place measures a word. It cuts one that has a wide gap in it, since a spreadsheet may print the cells 1 and 2 as
// the word 12 with its letters far apart. Only a word that is wide for its letters is searched for gaps.
func (p *textPage) place(w word, startsLine bool, size, sin, cos float64) []cell {
	left1, right1 := p.extent(w.first(), sin, cos)
	left2, right2 := p.extent(w.last(), sin, cos)
	whole := cell{spell(p.flatten(w, size, sin, cos), startsLine), min(left1, left2), max(right1, right2)}
	if whole.right-whole.left > 0.65*size*float64(len(w.letters)) {
		for i, edge := 1, right1; i < len(w.letters); i++ {
			left, right := p.extent(w.at[i], sin, cos)
			if left-edge > size {
				start := cell{spell(p.flatten(word{w.letters[:i], w.at[:i]}, size, sin, cos), startsLine), left1, edge}
				return append([]cell{start}, p.place(word{w.letters[i:], w.at[i:]}, false, size, sin, cos)...)
			}
			edge = max(edge, right)
		}
	}
	return []cell{whole}
}

// setting returns the size of a character, and the direction in which it is written.
func (p *textPage) setting(index int) (size, sin, cos float64) {
	matrix := ask(p, p.FPDFText_GetMatrix, requests.FPDFText_GetMatrix{TextPage: p.ref, Index: index}).Matrix
	size = ask(p, p.FPDFText_GetFontSize, requests.FPDFText_GetFontSize{TextPage: p.ref, Index: index}).FontSize
	sin, cos = math.Sincos(math.Atan2(float64(matrix.B), float64(matrix.A)))
	return max(math.Round(2*size*math.Hypot(float64(matrix.C), float64(matrix.D)))/2, 1), sin, cos
}

// baseline returns how high a character stands, across a direction.
func (p *textPage) baseline(index int, sin, cos float64) float64 {
	origin := ask(p, p.FPDFText_GetCharOrigin, requests.FPDFText_GetCharOrigin{TextPage: p.ref, Index: index})
	return origin.Y*cos - origin.X*sin
}

// extent returns where a character starts and ends, along a direction.
func (p *textPage) extent(index int, sin, cos float64) (start, end float64) {
	box := ask(p, p.FPDFText_GetLooseCharBox, requests.FPDFText_GetLooseCharBox{TextPage: p.ref, Index: index}).Rect
	a, b := float64(box.Left)*cos+float64(box.Bottom)*sin, float64(box.Right)*cos+float64(box.Top)*sin
	return min(a, b), max(a, b)
}

// isBold goes by the font's name, since the weights in PDFs are often wrong. An unnamed font is not bold.
func (p *textPage) isBold(index int) bool {
	font, err := p.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: p.ref, Index: index})
	return err == nil && boldFont.MatchString(font.FontName)
}

var boldFont = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi$|cmbx`)
