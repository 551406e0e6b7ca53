package extract

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval/knowledge"
)

func TestEveryFormatKeepsAnExponentApartFromItsBase(t *testing.T) {
	// A bar parts the pieces of text. One that starts with ↑ is raised, and one that starts with ↓ is lowered.
	cases := [][2]string{
		{"From 102 to 10|↑2", "From 102 to 10^2"},
		{"It has 40 m|↑2| of floor", "It has 40 m^2 of floor"},
		{"m|↑2", "m^2"},
		{"Area in m|↑2|, net", "Area in m^2, net"},
		{"Add 10|↑-3| and 2|↑0| and 2|↑n", "Add 10^-3 and 2^0 and 2^n"},
		{"Add 10|↑1|↑2| and 10|↑2.5", "Add 10^12 and 10^2.5"},
		{"Add 10|↑2 |and 2|↑n+1", "Add 10^2 and 2^(n+1)"},
		{"Add 10|↑2|5", "Add 10^(2)5"},
		{"It costs 5.|↑3", "It costs 5.^3"},
		{"On the 1|↑st| of May|↑*", "On the 1st of May*"},
		{"Mix H|↓2|O and C|↓6|H|↓12", "Mix H2O and C6H12"},
		{"Five is 101|↓2", "Five is 101_2"},
	}
	var page, body, pdf, want, wantPages []string
	for i, c := range cases {
		page = append(page, "<p>"+pieces(c[0], "%s", "<sup>%s</sup>", "<sub>%s</sub>"))
		body = append(body, "<p>"+pieces(c[0], "<r><t>%s</t></r>", `<r><rPr><vertAlign val="superscript"/></rPr><t>%s</t></r>`,
			`<r><rPr><vertAlign val="subscript"/></rPr><t>%s</t></r>`)+"</p>")
		pdf = append(pdf, "BT 50 700 Td "+pieces(c[0], "/F 12 Tf 0 Ts (%s) Tj ", "/F 8 Tf 5 Ts (%s) Tj ", "/F 8 Tf -3 Ts (%s) Tj ")+"ET")
		want, wantPages = append(want, c[1]), append(wantPages, knowledge.PageMark(i+1), c[1])
	}
	wantText(t, HTML, strings.Join(page, ""), strings.Join(want, "\n\n"))
	wantText(t, DOCX, docxOf(t, 1, strings.Join(body, "")), strings.Join(want, "\n\n"))
	wantText(t, PDF, pdfOf("", pdf...), strings.Join(wantPages, "\n\n"))
}

func pieces(words, plain, up, down string) string {
	var out strings.Builder
	for piece := range strings.SplitSeq(words, "|") {
		format := plain
		if strings.HasPrefix(piece, "↑") {
			format = up
		} else if strings.HasPrefix(piece, "↓") {
			format = down
		}
		fmt.Fprintf(&out, format, strings.TrimLeft(piece, "↑↓"))
	}
	return out.String()
}

func TestOtherWaysToRaiseText(t *testing.T) {
	for _, property := range []string{`<rStyle val="Power"/>`, `<position val="8"/>`} {
		wantText(t, DOCX, docxOf(t, 1, "<p><r><t>10</t></r><r><rPr>"+property+"</rPr><t>2</t></r></p>"), "10^2")
	}
	wantText(t, HTML, `10<span style="font-size: 8pt; vertical-align: super">2</span> and 2<sup>3<sup>4</sup></sup>`, "10^2 and 2^(3^4)")
	wantText(t, HTML, `<math><msup><mn>10</mn><mn>2</mn></msup><mo>+</mo><mfrac><mn>1</mn><mn>2</mn></mfrac>`+
		`<annotation>10^2+\frac12</annotation></math>`, "10^2+(1/2)")
}
