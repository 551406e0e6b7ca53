package extract

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/eval/knowledge"
	"assay/eval/text"
)

// maxColumns is the most that Word allows a table.
const maxColumns = 63

// wordDocument gathers the blocks of a Word file.
type wordDocument struct {
	styles map[string]element
	lists  numbering
	// notes has the footnotes and endnotes, by the name of the element that refers to one and its id.
	notes      map[[2]string]element
	notesCited int
	// page is the one being read, counted by the breaks that Word recorded when it last laid the document out.
	page   int
	blocks []wordBlock
	// embeds says that part of the text is another file, which Word takes in when it opens this one.
	embeds bool
}

var errEmbeds = text.Errorf("Part of its text is in another document inside it. Open it in Word, and save it again.")

type wordBlock struct {
	text   string
	page   int
	isItem bool
}

func readDOCX(content []byte) (string, error) {
	p, err := openPackage(content)
	if err != nil {
		return "", err
	}
	d := &wordDocument{styles: map[string]element{}, lists: newNumbering(), notes: map[[2]string]element{}, page: 1}
	main, pages := p.related("", "officeDocument"), 0
	addNote := func(e element) { d.notes[[2]string{e.name() + "Reference", e.attr("id")}] = e }
	err = errors.Join(
		p.optional("", "extended-properties", func(e element) {
			if e.name() == "Pages" {
				pages = number(e.Text)
			}
		}),
		p.optional(main, "styles", func(e element) { d.styles[e.attr("styleId")] = e }),
		p.optional(main, "numbering", d.lists.define),
		p.optional(main, "footnotes", addNote),
		p.optional(main, "endnotes", addNote),
	)
	if pages > MaxPages {
		return "", tooManyPages(pages)
	}
	if err != nil || p.children(main, 2, d.add) != nil {
		return "", errDamaged
	}
	if d.embeds {
		return "", errEmbeds
	}
	// The breaks are trusted only if they add up to the pages that Word counted. Other programs record neither.
	return d.markdown(pages > 1 && pages == d.page), nil
}

func (d *wordDocument) markdown(withPages bool) string {
	var out strings.Builder
	var previous wordBlock
	for _, b := range d.blocks {
		if withPages && b.page > previous.page {
			out.WriteString("\n\n" + knowledge.PageMark(b.page) + "\n")
		} else if !b.isItem || !previous.isItem {
			out.WriteString("\n")
		}
		out.WriteString("\n" + b.text)
		previous = b
	}
	return out.String()
}

// isLeftOut reports deleted text, an equation, the prompt of an empty field, a table of contents, and the second copy of
// what is stored twice.
func isLeftOut(e element) bool {
	switch e.name() {
	case "del", "moveFrom", "oMath", "Fallback", "rt", "pPr", "rPr":
		return true
	}
	return e.has("trPr", "del") || e.isOn("sdtPr", "showingPlcHdr") ||
		e.value("sdtPr", "docPartObj", "docPartGallery") == "Table of Contents"
}

// within returns the outermost elements of some names that are in e and are not left out.
func within(e element, names ...string) (found []element) {
	for _, child := range e.Children {
		if isLeftOut(child) {
			continue
		}
		if slices.Contains(names, child.name()) {
			found = append(found, child)
		} else {
			found = append(found, within(child, names...)...)
		}
	}
	return found
}

// add reads an element of the body.
func (d *wordDocument) add(top element) {
	before := d.page
	d.embeds = d.embeds || within(element{Children: []element{top}}, "altChunk") != nil
	for _, e := range within(element{Children: []element{top}}, "p", "tbl") {
		if e.name() == "p" {
			d.addParagraph(e)
		} else {
			d.addTable(e)
		}
	}
	if isLeftOut(top) {
		d.page = before + countBreaks(top) // what is left out took up pages too
	}
}

func countBreaks(e element) (count int) {
	if e.name() == "lastRenderedPageBreak" {
		return 1
	}
	for _, child := range e.Children {
		count += countBreaks(child)
	}
	return count
}

func (d *wordDocument) addParagraph(p element) {
	words, page, asides := d.words(p)
	level, marker := d.headingLevel(p), d.marker(p, words)
	switch {
	case words == "" || strings.HasPrefix(d.styleName(p), "toc "):
	case level > 0:
		d.blocks = append(d.blocks, wordBlock{text: heading(level, strings.TrimLeft(marker, " -")+words), page: page})
	default:
		d.blocks = append(d.blocks, wordBlock{literal(marker + words), page, marker != ""})
	}
	for _, aside := range asides {
		d.blocks = append(d.blocks, wordBlock{text: literal(aside), page: page})
	}
}

// marker counts a paragraph in its list, if it is in one. An item that is deleted or hidden has no number in Word.
func (d *wordDocument) marker(p element, words string) string {
	end := p.child("pPr") // it has the properties of the paragraph's end, as a run has those of its text
	if words == "" && (end.has("rPr", "del") || end.has("rPr", "moveFrom") || d.runProperty(p, end, "vanish").isOn()) {
		return ""
	}
	return d.lists.next(d.property(p, "numPr", "numId"), d.property(p, "numPr", "ilvl"))
}

// words returns a paragraph's text, the page on which that starts, and the notes and text boxes that go with it.
func (d *wordDocument) words(p element) (words string, page int, asides []string) {
	var spans []span
	page = d.page
	for _, run := range within(p, "r") {
		if d.isHiddenOrStruck(p, run) {
			continue
		}
		for _, e := range within(run, "t", "sym", "tab", "ptab", "br", "cr", "noBreakHyphen", "lastRenderedPageBreak",
			"footnoteReference", "endnoteReference", "txbxContent") {
			switch e.name() {
			case "lastRenderedPageBreak":
				if d.page++; strings.TrimSpace(flatten(spans)) == "" {
					page = d.page
				}
			case "txbxContent":
				asides = append(asides, d.flat(e))
			case "footnoteReference", "endnoteReference":
				mark, note := d.cite(e)
				spans, asides = append(spans, span{text: mark}), append(asides, mark+" "+note)
			default:
				spans = append(spans, span{characters(e, d.runProperty(p, run, "rFonts").attr("ascii")), d.heightOf(p, run)})
			}
		}
	}
	return strings.TrimSpace(flatten(spans)), page, slices.DeleteFunc(asides, func(aside string) bool { return aside == "" })
}

// characters returns what an element of a run writes.
func characters(e element, font string) string {
	switch e.name() {
	case "sym":
		return symbol(e)
	case "tab", "ptab":
		return " "
	case "br", "cr":
		return "\n"
	case "noBreakHyphen":
		return "-"
	}
	return inFont(font, e.Text)
}

// cite returns the mark and the text of the note that an element refers to.
func (d *wordDocument) cite(reference element) (mark, words string) {
	key := [2]string{reference.name(), reference.attr("id")}
	note := d.notes[key]
	delete(d.notes, key) // a note that cites itself would never end
	d.notesCited++
	mark = fmt.Sprintf("[%d]", d.notesCited)
	return mark, d.flat(note)
}

// flat returns all the text of a cell, a note or a text box, with a line for each paragraph.
func (d *wordDocument) flat(e element) string {
	var lines []string
	for _, p := range within(e, "p") {
		words, _, asides := d.words(p)
		marker := d.marker(p, words)
		if words != "" {
			lines = append(lines, marker+words)
		}
		lines = append(lines, asides...)
	}
	return strings.Join(lines, "\n")
}

// addTable writes a merged cell in each place that it covers, and starts the table again on each page.
func (d *wordDocument) addTable(t element) {
	var rows [][]string
	var above []string
	page := d.page
	for _, tr := range within(t, "tr") {
		before := d.page
		row := d.row(tr, above)
		d.page = min(d.page, before+1) // each cell of a row records the same break
		if d.page > page && len(rows) > 1 {
			d.blocks, rows = append(d.blocks, wordBlock{text: table(rows), page: page}), rows[:1]
		}
		if page, above = d.page, row; strings.Join(row, "") != "" {
			rows = append(rows, row)
		}
	}
	if len(rows) > 0 {
		d.blocks = append(d.blocks, wordBlock{text: table(rows), page: page})
	}
}

func (d *wordDocument) row(tr element, above []string) []string {
	row := make([]string, min(max(number(tr.value("trPr", "gridBefore")), 0), maxColumns))
	for _, tc := range within(tr, "tc") {
		words := d.flat(tc)
		if tc.has("tcPr", "vMerge") && tc.value("tcPr", "vMerge") != "restart" && len(row) < len(above) {
			words = cmp.Or(words, above[len(row)])
		}
		row = append(row, slices.Repeat([]string{words}, min(max(number(tc.value("tcPr", "gridSpan")), 1), maxColumns))...)
	}
	return row
}
