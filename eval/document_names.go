package eval

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// documentEndings are those that a document's name may be written without.
const documentEndings = `\.(?:pdf|docx?|html?|md|markdown|txt|xlsx|csv|tsv|jsonl)`

var (
	finalEnding = regexp.MustCompile(documentEndings + `$`)
	innerEnding = regexp.MustCompile(documentEndings + `[^\pL\pN./_]`)
	pageWords   = regexp.MustCompile(`\b(?:pages?|pp?\.) ?\d|\d ?页`)
)

// SameDocument reports whether two names can be those of one document. Services and people often leave out its outer
// folders or its ending, so one name may lack them. Names that give different ones are different documents.
func SameDocument(a, b string) bool {
	a, endingA := documentPath(a)
	b, endingB := documentPath(b)
	return (endingA == endingB || endingA == "" || endingB == "") && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}

// MoreThanAName reports whether a text goes on after a document's name, as with a second name or a range of pages.
func MoreThanAName(name string) bool {
	stem, ending := documentPath(name)
	return !strings.Contains(name, "://") && (innerEnding.MatchString(stem) || ending == "" && pageWords.MatchString(stem))
}

// documentPath spells a name in one way, starting with a slash, and takes off its ending.
func documentPath(name string) (stem, ending string) {
	name = strings.Trim(strings.ToLower(norm.NFKC.String(name)), "《》")
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))
	ending = finalEnding.FindString(name)
	return strings.TrimSuffix(name, ending), ending
}

// DocumentNames holds the names of a knowledge base's documents, by their last part.
type DocumentNames map[string][]string

// NewDocumentNames indexes some names.
func NewDocumentNames(names []string) DocumentNames {
	d := DocumentNames{}
	for _, name := range names {
		stem, _ := documentPath(name)
		d[path.Base(stem)] = append(d[path.Base(stem)], name)
	}
	return d
}

// Meant returns the documents that a name can stand for: those with just its folders, or if there are none, any that fit.
func (d DocumentNames) Meant(name string) []string {
	stem, _ := documentPath(name)
	var exact, fitting []string
	for _, document := range d[path.Base(stem)] {
		if !SameDocument(name, document) {
			continue
		}
		if own, _ := documentPath(document); own == stem {
			exact = append(exact, document)
		}
		fitting = append(fitting, document)
	}
	if exact != nil {
		return exact
	}
	return fitting
}

// Names reports whether name stands for a retrieved document. Without a knowledge base, only the two names can tell.
func (d DocumentNames) Names(name, retrieved string) bool {
	if len(d) == 0 {
		return SameDocument(name, retrieved)
	}
	return slices.Contains(d.Meant(name), retrieved)
}
