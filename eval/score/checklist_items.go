package score

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

var (
	// itemMarker matches the bullet, number or box that begins an item. It leaves "-5 °C" and "3.5 mm" whole.
	itemMarker = regexp.MustCompile(`^(?:[-*+–—](?:\s+|$)|[•●○◦▪■·・☐□✓✔\x{F0B7}①-⑳]|\[[ xX]?\]|` +
		`[(（]?\d{1,2}[)）、]|\d{1,2}[.．](?:\s|$)|\(?[a-z]\)\s|[一二三四五六七八九十]+、)\s*`)
	// tightMarker matches one that is typed without a space, as in "-Greets" and "1.Greets", and the letter after it.
	tightMarker = regexp.MustCompile(`^(?:-|\d{1,2}[.．])(\pL)`)
	// inlineNumber matches an item's number within a line.
	inlineNumber = regexp.MustCompile(`(?:^|[\s;；,，。])\s*([(（]?(\d{1,2})([)）、.．]))(?:\D|$)`)
	// listOfTexts matches the start of what was meant as a JSON or Python list.
	listOfTexts = regexp.MustCompile(`^\[\s*["'“‘{\[]|^\[[^\]]*,[^\]]*\]$`)
	lineBreaks  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u00a0", " ", "\u3000", " ")
)

// checklistItems reads a JSON or Python list, or else an item from each line. Commas and semicolons never part items,
// since one item may hold them.
func checklistItems(written string) ([]string, error) {
	written = strings.TrimSpace(written)
	items, isList := eval.ListItems(written)
	nested := func(item string) bool { return strings.IndexAny(item, "[{") == 0 && json.Valid([]byte(item)) }
	switch {
	case isList && !slices.ContainsFunc(items, nested):
		return items, nil
	case isList || nested(written) || listOfTexts.MatchString(written):
		return nil, text.Errorf(`The checklist %s is not a plain list of texts. Write it like ["First", "Second"], `+
			"or with one item on each line.", quote(written))
	}
	var lines []string
	for line := range strings.SplitSeq(lineBreaks.Replace(written), "\n") {
		lines = append(lines, splitInline(line)...)
	}
	return itemsOfLines(slices.DeleteFunc(lines, eval.Blank)), nil
}

// splitInline cuts a line that holds a whole list: "• a • b", or "1. a 2. b" with its numbers in order.
func splitInline(line string) (parts []string) {
	if strings.HasPrefix(line, "•") {
		return strings.Split(strings.ReplaceAll(line, "•", "\n•"), "\n")
	}
	start, next, numbers := 0, 1, inlineNumber.FindAllStringSubmatchIndex(line, -1)
	for _, at := range numbers {
		sameStyle := line[at[6]:at[7]] == line[numbers[0][6]:numbers[0][7]]
		if numbers[0][2] == 0 && sameStyle && line[at[4]:at[5]] == strconv.Itoa(next) && !eval.Blank(line[at[3]:]) {
			parts, start, next = append(parts, strings.TrimRight(line[start:at[2]], " ;；,，")), at[2], next+1
		}
	}
	return append(parts, line[start:])
}

// itemsOfLines takes the markers off. An indented line without one continues a marked item. A line that ends in a
// colon, such as "Must not:", is no item itself, and begins each of those under it.
func itemsOfLines(lines []string) (items []string) {
	var heading, parent string
	parentIndent, itemIndent := 0, -1
	for i, line := range lines {
		indent := indentOf(line)
		words, marked := withoutMarker(strings.TrimSpace(line))
		if indent <= parentIndent {
			parent = ""
		}
		leads := i+1 < len(lines) && (strings.HasSuffix(words, ":") || strings.HasSuffix(words, "："))
		switch {
		case words == "":
		case !marked && itemIndent >= 0 && indent > itemIndent:
			items[len(items)-1] += " " + words
		case leads && !marked:
			heading, itemIndent = words+" ", -1
		case leads && indentOf(lines[i+1]) > indent:
			parent, parentIndent, itemIndent = words+" ", indent, -1
		default:
			if items, itemIndent = append(items, heading+parent+words), -1; marked {
				itemIndent = indent
			}
		}
	}
	return items
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// withoutMarker takes off up to two, as in "- [ ] Greets".
func withoutMarker(line string) (words string, marked bool) {
	words = tightMarker.ReplaceAllString(itemMarker.ReplaceAllString(line, ""), "$1")
	if strings.HasPrefix(words, "[") {
		words = itemMarker.ReplaceAllString(words, "")
	}
	return words, words != line
}
