package extract

import (
	"cmp"
	"strconv"
	"strings"
)

// listLevels is how deep Word's lists and outlines go.
const listLevels = 9

// inherited returns the property at a path in e, or else in a style or in one that this is based on.
func (d *wordDocument) inherited(e element, style string, path ...string) element {
	for depth := 0; !e.has(path...) && style != "" && depth < 20; depth++ {
		e, style = d.styles[style], d.styles[style].value("basedOn")
	}
	return e.child(path...)
}

// property returns the value of a paragraph's property.
func (d *wordDocument) property(p element, names ...string) string {
	return d.inherited(p, p.value("pPr", "pStyle"), append([]string{"pPr"}, names...)...).value()
}

// runProperty returns a property of a run: its own, or else that of its style, or else that of its paragraph's style.
func (d *wordDocument) runProperty(p, run element, name string) element {
	if own := d.inherited(run, run.value("rPr", "rStyle"), "rPr", name); own.has() {
		return own
	}
	return d.inherited(element{}, p.value("pPr", "pStyle"), "rPr", name)
}

func (d *wordDocument) isHiddenOrStruck(p, run element) bool {
	return d.runProperty(p, run, "vanish").isOn() || d.runProperty(p, run, "strike").isOn() || d.runProperty(p, run, "dstrike").isOn()
}

func (d *wordDocument) heightOf(p, run element) height {
	// An exponent can be raised by hand too, in half points. Text that is moved to suit a font or a picture is moved
	// less, or is longer, or starts the paragraph.
	const leastShift, longestShifted = 6, 4
	shift := number(run.value("rPr", "position")) - max(number(p.value("r", "rPr", "position")), 0)
	align := d.runProperty(p, run, "vertAlign").value()
	switch {
	case align == "superscript", shift >= leastShift && len(run.child("t").Text) <= longestShifted:
		return raised
	case align == "subscript":
		return lowered
	}
	return onLine
}

// styleName is in English for Word's own styles, whatever the language of their ids.
func (d *wordDocument) styleName(p element) string {
	return strings.ToLower(d.styles[p.value("pPr", "pStyle")].value("name"))
}

// headingLevel returns 1 for the title, 2 for the headings under it and so on, or 0 for ordinary text.
func (d *wordDocument) headingLevel(p element) int {
	name := d.styleName(p)
	if name == "title" {
		return 1
	}
	if level, named := strings.CutPrefix(name, "heading "); named && number(level) > 0 {
		return min(number(level), listLevels) + 1
	}
	if level, err := strconv.Atoi(d.property(p, "outlineLvl")); err == nil && level >= 0 && level < listLevels {
		return level + 2
	}
	return 0
}

// numbering counts the items of a document's lists, whose numbers are not in its text.
type numbering struct {
	// Each list refers to a definition, and lists of one definition count on from each other.
	lists, definitions map[string]element
	counts             map[string]*[listLevels]int
	begun              map[string]bool
	// byStyle has the id of each list style's definition.
	byStyle map[string]string
}

func newNumbering() numbering {
	return numbering{map[string]element{}, map[string]element{}, map[string]*[listLevels]int{}, map[string]bool{}, map[string]string{}}
}

func (n numbering) define(e element) {
	switch e.name() {
	case "num":
		n.lists[e.attr("numId")] = e
	case "abstractNum":
		n.definitions[e.attr("abstractNumId")], n.counts[e.attr("abstractNumId")] = e, new([listLevels]int)
		if style := e.value("styleLink"); style != "" {
			n.byStyle[style] = e.attr("abstractNumId")
		}
	}
}

func atLevel(e element, name string, level int) element {
	for _, child := range e.Children {
		if child.name() == name && number(child.attr("ilvl")) == level {
			return child
		}
	}
	return element{}
}

// definitionOf returns the id of a list's definition. One that only names a list style stands for the style's own.
func (n numbering) definitionOf(list element) string {
	id := list.value("abstractNumId")
	return cmp.Or(n.byStyle[n.definitions[id].value("numStyleLink")], id)
}

// next returns the indent and the marker of a list's next item, such as "  1.2. ", or "" if there is no such list.
func (n numbering) next(listID, levelText string) string {
	list, level := n.lists[listID], min(max(number(levelText), 0), listLevels-1)
	definitionID := n.definitionOf(list)
	counts := n.counts[definitionID]
	if counts == nil {
		return ""
	}
	definition := func(level int) element {
		if own := atLevel(list, "lvlOverride", level); own.has("lvl") {
			return own.child("lvl")
		}
		return atLevel(n.definitions[definitionID], "lvl", level)
	}
	restart := func(level int) string { return atLevel(list, "lvlOverride", level).value("startOverride") }
	if !n.begun[listID] && restart(level) != "" {
		counts[level] = 0
	}
	n.begun[listID] = true
	counts[level]++
	clear(counts[level+1:])
	marker := definition(level).value("lvlText")
	for l := range level + 1 {
		counts[l] = max(counts[l], 1)
		start := number(cmp.Or(restart(l), definition(l).value("start"), "1"))
		format := definition(l).value("numFmt")
		if definition(level).isOn("isLgl") {
			format = "decimal" // legal style: under Article II comes 2.1
		}
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(l+1), numeral(start+counts[l]-1, format))
	}
	if marker == "" || definition(level).value("numFmt") == "bullet" {
		marker = "-"
	}
	return strings.Repeat("  ", level) + marker + " "
}

// numeral writes a number in one of Word's formats. Past 26 letters or 39 in other numerals, it uses digits.
func numeral(n int, format string) string {
	switch {
	case n < 1 || n > 39:
	case format == "lowerLetter" && n <= 26:
		return string(rune('a' + n - 1))
	case format == "lowerRoman":
		return strings.Repeat("x", n/10) + []string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[n%10]
	case strings.HasPrefix(format, "upper"):
		return strings.ToUpper(numeral(n, strings.Replace(format, "upper", "lower", 1)))
	case strings.HasPrefix(format, "chineseCounting"), format == "japaneseCounting":
		return []string{"", "十", "二十", "三十"}[n/10] + []string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}[n%10]
	}
	return strconv.Itoa(n)
}
