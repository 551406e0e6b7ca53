package eval

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

// The keys under which retrieval libraries and services say where a passage is from, the likeliest first.
var (
	documentKeys = []string{
		"document", "document_name", "doc_name", "sourceName", "file_name", "filename", "file", "source", "title", "url",
	}
	headingKeys = []string{"heading", "section"}
	// These count from 1. A plain "page" often counts from 0, so it is read only beside "document", in Assay's own form.
	pageKeys = []string{"page_number", "pageNumber", "loc.pageNumber"}
)

// longestSourceName keeps a long text that is under one of those keys from being stored as a name.
const longestSourceName = 1000

// ReadSource reads where a passage is from: a document's name, or an object that has one in itself or in its metadata.
func ReadSource(value gjson.Result) Source {
	if !value.IsObject() {
		return Source{Document: sourceName(value)}
	}
	holders := []gjson.Result{value, value.Get("metadata"), value.Get("kwargs.metadata")}
	first := func(keys []string) string {
		for _, key := range keys {
			for _, holder := range holders {
				if name := sourceName(holder.Get(key)); name != "" {
					return name
				}
			}
		}
		return ""
	}
	page := first(pageKeys)
	if value.Get("document").Exists() {
		page = cmp.Or(sourceName(value.Get("page")), page)
	}
	source := Source{Document: first(documentKeys), Heading: first(headingKeys)}
	if number, err := strconv.Atoi(page); err == nil && number > 0 {
		source.Page = number
	}
	return source
}

// sourceName returns a string or a number as a name, and "" for any other value.
func sourceName(value gjson.Result) string {
	if value.Type != gjson.String && value.Type != gjson.Number {
		return ""
	}
	return Shorten(strings.TrimSpace(value.String()), longestSourceName)
}

// KnownSources returns sources, or nil if none of them says anything.
func KnownSources(sources []Source) []Source {
	if !slices.ContainsFunc(sources, func(s Source) bool { return s != Source{} }) {
		return nil
	}
	return sources
}

// SourceAt returns the source of the passage at an index, given the Sources of its output.
func SourceAt(sources []Source, index int) Source {
	if index >= len(sources) {
		return Source{}
	}
	return sources[index]
}

// pageSuffix matches the page after a document's name: ", page 3", " (p. 3)", "#page=3" or "第3页".
var pageSuffix = regexp.MustCompile(`(?i)(?:[,;(\s]+(?:page|p\.)\s*|#page=|[,;(\s]*第\s*)([1-9]\d{0,5})(?:\s*页)?[).]*$`)

// noSource matches what people type in place of leaving the cell empty.
var noSource = regexp.MustCompile(`(?i)^(?:[^\pL\pN]*|n/a|none|无)$`)

// ParseSourceCell reads a cell of the source column: a document, one on each line, or a JSON or Python list of them.
// Each may end in its page, as String writes it.
func ParseSourceCell(cell string) (sources []Source) {
	items, isList := parseList(cell)
	if !isList {
		for line := range strings.Lines(cell) {
			items = append(items, gjson.Result{Type: gjson.String, Str: line})
		}
		if object := strings.TrimSpace(cell); strings.HasPrefix(object, "{") && gjson.Valid(object) {
			items = []gjson.Result{gjson.Parse(object)}
		}
	}
	for _, item := range items {
		if source := ReadSource(item).WithPageOfName(); !noSource.MatchString(source.Document) {
			sources = append(sources, source)
		}
	}
	return sources
}

// WithPageOfName moves a page at the end of the document's name to Page.
func (s Source) WithPageOfName() Source {
	name := norm.NFKC.String(s.Document) // full-width digits, commas and spaces become plain
	if at := pageSuffix.FindStringSubmatchIndex(name); at != nil && at[0] > 0 {
		s.Page, _ = strconv.Atoi(name[at[2]:at[3]]) // the pattern allows only a small number
		s.Document = name[:at[0]]
	}
	return s
}
