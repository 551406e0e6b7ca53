// Package knowledge splits documents into passages, and holds the arithmetic of retrieval:
// search terms, nearness of embeddings and rank fusion.
package knowledge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/text"
)

// The limits of a knowledge base, past which Assay refuses.
const (
	MaxDocumentBytes = 5 << 20
	MaxBytes         = 50 << 20
	MaxDocuments     = 5000
	MaxPassages      = 50_000
	// MaxNameLength leaves room for the folders in a document's name.
	MaxNameLength = 300
)

// Document is a named text, in which Markdown's headings are understood.
type Document struct {
	Name string
	Text string
}

// Check reports a document that is blank or too large.
func (d Document) Check() error {
	if strings.TrimSpace(d.Text) == "" {
		return eval.Invalid("", "“%s” has no text.", d.Name)
	}
	if len(d.Text) > MaxDocumentBytes {
		return TooLarge(d.Name)
	}
	return nil
}

// CheckName checks the name of a document. Its problem is on the field "name".
func CheckName(name string) error {
	if length := utf8.RuneCountInString(name); length > MaxNameLength {
		return eval.Invalid("name", "A name can have at most %d characters; this one has %d.", MaxNameLength, length)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return eval.Invalid("name", "A name must be a single line of text.")
	}
	return eval.CheckName(eval.Shorten(name, eval.MaxNameLength))
}

// TooLarge returns the problem with a document of more than MaxDocumentBytes.
func TooLarge(name string) error {
	return eval.Invalid("", "“%s” is larger than %d MB, the limit for a document. Split it into several.",
		name, MaxDocumentBytes>>20)
}

// CheckTotals reports a knowledge base that would be too large.
func CheckTotals(documents, passages int, bytes int64) error {
	advice := text.New("Remove some documents, or divide them between two knowledge bases.")
	switch {
	case documents > MaxDocuments:
		return eval.Invalid("", "A knowledge base can hold at most %d documents. %s", MaxDocuments, advice)
	case passages > MaxPassages:
		return eval.Invalid("", "A knowledge base can hold at most %d passages. %s", MaxPassages, advice)
	case bytes > MaxBytes:
		return eval.Invalid("", "A knowledge base can hold at most %d MB of text. %s", MaxBytes>>20, advice)
	}
	return nil
}
