package eval

import (
	"slices"
	"strconv"
	"strings"

	"assay/eval/text"
)

// String writes the document and the page as a cell of the source column names them: "guide.pdf, page 3".
func (s Source) String() string {
	if s.Page == 0 || s.Document == "" {
		return s.Document
	}
	return s.Document + ", page " + strconv.Itoa(s.Page)
}

// SourceCell writes a cell of the source column: one name, or a JSON list of several. Each is named once.
func SourceCell(sources ...Source) string {
	var names []string
	for _, source := range sources {
		if name := source.String(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 1 {
		return JSONText(names)
	}
	return strings.Join(names, "")
}

// Words says all that is known of the source, to someone who reads its passage. It is zero if nothing is.
func (s Source) Words() text.Message {
	var parts []text.Message
	if s.Document != "" {
		parts = append(parts, text.Verbatim(s.Document))
	}
	if s.Page > 0 {
		parts = append(parts, text.New("page %d", s.Page))
	}
	if s.Heading != "" {
		parts = append(parts, text.Verbatim(s.Heading))
	}
	return text.Commas(parts)
}
