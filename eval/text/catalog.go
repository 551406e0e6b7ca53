package text

import (
	"cmp"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// senseMark tells apart two messages whose English is the same, as in "Failed@@rows". What follows it is never shown.
const senseMark = "@@"

// PluralForms names the forms that a translation may have, as Unicode's CLDR does.
var PluralForms = [...]string{
	plural.Other: "other", plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many",
}

// catalog is what a language's file holds beside its names.
type catalog struct {
	tag language.Tag
	// timeLayout is in the notation of time.Format.
	timeLayout string
	// formats and plurals are keyed by the English format. Each of plurals is a JSON object of PluralForms.
	formats, plurals map[string]string
}

// readCatalog does not check the file, since the tests have. A message that it lacks stays English.
func readCatalog(tag language.Tag, file io.Reader) *catalog {
	var data strings.Builder
	_, _ = io.Copy(&data, file)
	root := gjson.Parse(data.String())
	c := &catalog{tag: tag, timeLayout: root.Get("time").Str, formats: map[string]string{}, plurals: map[string]string{}}
	for english, translation := range root.Get("messages").ForEach {
		if translation.IsObject() {
			c.plurals[english.Str] = translation.Raw
		} else {
			c.formats[english.Str] = translation.Str
		}
	}
	return c
}

// translate returns the format for a message with these arguments, or "". The first Count chooses the plural form.
func (c *catalog) translate(english string, args []any) string {
	forms, ok := c.plurals[english]
	if !ok {
		return c.formats[english]
	}
	for _, arg := range args {
		if n, ok := arg.(int64); ok {
			const largest = 10_000_000 // MatchPlural takes its operands modulo this
			form := plural.Cardinal.MatchPlural(c.tag, int(max(n, -n)%largest), 0, 0, 0, 0)
			if format := gjson.Get(forms, PluralForms[form]); format.Exists() {
				return format.Str
			}
			break
		}
	}
	return gjson.Get(forms, PluralForms[plural.Other]).Str
}

// Translate returns plain English words as the language's file has them, or else as they are. It is for words that
// come from a file, and so cannot be a message's literal.
func (l *Language) Translate(english string) string {
	return cmp.Or(l.catalog().formats[english], english)
}

// sprintf fills in the translation of an English format. An argument of type int64 is a Count.
func (l *Language) sprintf(english string, args []any) string {
	format := l.catalog().translate(english, args)
	if format == "" {
		format, _, _ = strings.Cut(english, senseMark)
	} else if len(args) > 0 {
		format = closeGaps(format, args)
	}
	return l.printer.Sprintf(format, args...)
}
