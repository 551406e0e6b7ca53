package extract

import (
	"testing"
	"unicode/utf8"
)

func FuzzWordBody(f *testing.F) {
	for _, seed := range []string{
		`<p><pPr><numPr><ilvl val="1"/><numId val="1"/></numPr></pPr><r><t>a</t><footnoteReference id="2"/></r></p>`,
		`<tbl><tr><tc><tcPr><gridSpan val="2"/><vMerge/></tcPr><p><r><lastRenderedPageBreak/><t>a</t></r></p></tc></tr></tbl>`,
		`<p><pPr><pStyle val="berschrift1"/><outlineLvl val="2"/></pPr><r><rPr><rStyle val="Power"/></rPr><sym font="Symbol" char="F06D"/></r></p>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		// Spans and list levels are numbers in the file, so a few bytes could ask for any amount of text.
		if text, _ := readDOCX([]byte(docxOf(t, 2, body))); !utf8.ValidString(text) || len(text) > 1000*len(body) {
			t.Errorf("%q gave %d bytes: %.200q", body, len(text), text)
		}
	})
}
