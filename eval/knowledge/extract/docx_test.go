package extract

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"assay/eval/knowledge"
)

// docxOf returns a Word file that claims a number of pages. Its parts have unusual names, as some programs give them.
func docxOf(t *testing.T, pages int, body string) string {
	t.Helper()
	parts := fstest.MapFS{}
	for name, content := range map[string]string{
		"_rels/.rels": `<Relationships><Relationship Type="x/officeDocument" Target="/word/main.xml"/>
			<Relationship Type="x/extended-properties" Target="app.xml"/></Relationships>`,
		"word/_rels/main.xml.rels": `<Relationships><Relationship Type="x/styles" Target="s.xml"/>
			<Relationship Type="x/numbering" Target="n.xml"/><Relationship Type="x/footnotes" Target="f.xml"/></Relationships>`,
		"app.xml": fmt.Sprintf("<Properties><Pages>%d</Pages></Properties>", pages),
		"word/s.xml": `<styles><style styleId="berschrift1"><name val="heading 1"/></style>
			<style styleId="Contents"><name val="toc 1"/></style>
			<style styleId="Hidden"><rPr><vanish/></rPr></style><style styleId="Struck"><rPr><strike/></rPr></style>
			<style styleId="Raised"><rPr><vertAlign val="superscript"/></rPr></style>
			<style styleId="Power"><basedOn val="Raised"/></style></styles>`,
		"word/n.xml": `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="3"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="(%2)"/></lvl></abstractNum>
			<abstractNum abstractNumId="1"><numStyleLink val="Clauses"/></abstractNum>
			<abstractNum abstractNumId="2"><styleLink val="Clauses"/><lvl ilvl="0"><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><isLgl/><lvlText val="%1.%2"/></lvl></abstractNum><num numId="2"><abstractNumId val="1"/></num>
			<num numId="1"><abstractNumId val="0"/></num></numbering>`,
		"word/f.xml":    `<footnotes><footnote id="2"><p><r><t>Working days.</t></r></p></footnote></footnotes>`,
		"word/main.xml": "<document><body>" + body + "</body></document>",
	} {
		parts[name] = &fstest.MapFile{Data: []byte(content)}
	}
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	if err := archive.AddFS(parts); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestAWordFileKeepsItsStructureAndLosesWhatWasDeleted(t *testing.T) {
	item := func(level int, words string) string {
		return fmt.Sprintf(`<p><pPr><numPr><ilvl val="%d"/><numId val="1"/></numPr></pPr><r><t>%s</t></r></p>`, level, words)
	}
	body := `<p><pPr><pStyle val="Contents"/></pPr><r><t>Refunds 1</t></r></p>
		<p><pPr><pStyle val="berschrift1"/></pPr><r><t>Refunds</t></r></p>
		<p><r><t>They take </t></r><del><r><t>ten</t></r></del><ins><r><t>five</t></r></ins><r><rPr><vanish/></rPr><t>?</t></r>
			<hyperlink><r><t> days.</t><footnoteReference id="2"/></r></hyperlink></p>` +
		item(0, "Pack it") + item(1, "Use the box") + item(0, "Send it") + `
		<tbl><tr><tc><p><r><lastRenderedPageBreak/><t>Item</t></r></p></tc><tc><p><r><lastRenderedPageBreak/><t>Fee</t></r></p></tc></tr>
			<tr><tc><p><r><t>Tea</t></r></p></tc><tc><tcPr><vMerge val="restart"/></tcPr><p><r><t>2</t></r></p></tc></tr>
			<tr><trPr><del/></trPr><tc><p><r><t>Gone</t></r></p></tc></tr>
			<tr><tc><p><r><t>Milk</t></r></p></tc><tc><tcPr><vMerge/></tcPr><p/></tc></tr></tbl>`
	const first = "## Refunds\n\nThey take five days.[1]\n\n[1] Working days.\n\n3. Pack it\n  (a) Use the box\n4. Send it\n\n"
	const second = "| Item | Fee |\n|---|---|\n| Tea | 2 |\n| Milk | 2 |"
	wantText(t, DOCX, docxOf(t, 2, body), knowledge.PageMark(1)+"\n\n"+first+knowledge.PageMark(2)+"\n\n"+second)
	// Breaks that do not add up to Word's own count would give wrong pages.
	wantText(t, DOCX, docxOf(t, 3, body), first+second)
}

func TestAWordFileReadsAsWordShowsIt(t *testing.T) {
	const numbered = `<numPr><numId val="1"/></numPr>`
	for name, c := range map[string]struct{ body, want string }{
		"hidden or struck by a style": {`<p><r><t>Five</t></r><r><rPr><rStyle val="Struck"/></rPr><t>Ten</t></r></p>
			<p><pPr><pStyle val="Hidden"/></pPr><r><t>Secret</t></r><r><rPr><vanish val="0"/></rPr><t>Shown</t></r></p>`, "Five\n\nShown"},
		"a deleted or hidden item": {`<p><pPr>` + numbered + `<rPr><del/></rPr></pPr><del><r><delText>Gone</delText></r></del></p>
			<p><pPr><pStyle val="Hidden"/>` + numbered + `</pPr><r><t>Secret</t></r></p>
			<p><pPr>` + numbered + `</pPr><r><t>Pack it</t></r></p>`, "3. Pack it"},
		"clauses in a list style": {`<p><pPr><numPr><numId val="2"/></numPr></pPr><r><t>Fees</t></r></p>
			<p><pPr><numPr><ilvl val="1"/><numId val="2"/></numPr></pPr><r><t>Late fees</t></r></p>`, "I. Fees\n  1.1 Late fees"},
		"inserted symbols": {`<p><r><sym font="Symbol" char="F02D"/><t>3</t><sym font="Symbol" char="F0B4"/><t>4 </t>
			<sym font="Wingdings" char="F0FC"/><sym font="Webdings" char="F021"/></r></p>`, "−3×4 ✓\ufffd"},
		"a letter in the font Symbol": {`<p><r><t>5 </t></r><r><rPr><rFonts ascii="Symbol"/></rPr><t>m</t></r><r><t>g</t></r></p>`, "5 μg"},
		"a tab to the margin":         {`<p><r><t>1</t><ptab/><t>2</t></r></p>`, "1 2"},
		"an equation":                 {`<p><r><t>Add</t></r><oMath><f><num><r><t>1</t></r></num><den><r><t>2</t></r></den></f></oMath></p>`, "Add"},
		"an empty field": {`<p><r><t>Name:</t></r>
			<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent><r><t>Click here.</t></r></sdtContent></sdt></p>`, "Name:"},
	} {
		t.Run(name, func(t *testing.T) { wantText(t, DOCX, docxOf(t, 1, c.body), c.want) })
	}
}

func TestWordRefusals(t *testing.T) {
	for want, content := range map[string]string{
		"It is damaged":    docxOf(t, 1, "<p>"),
		"2,001 pages":      docxOf(t, MaxPages+1, ""),
		"another document": docxOf(t, 1, `<altChunk id="a"/>`),
		"old format":       "\xd0\xcf\x11\xe0",
		"a password":       "\xd0\xcf\x11\xe0" + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"),
	} {
		wantRefusal(t, Sandbox{}, DOCX, content, want)
	}
}
