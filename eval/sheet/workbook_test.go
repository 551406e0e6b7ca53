package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval"
)

func merged(rows string, ranges ...string) string {
	after := `<mergeCells><mergeCell ref="` + strings.Join(ranges, `"/><mergeCell ref="`) + `"/></mergeCells>`
	return book{sheets: []tab{{name: "Sheet1", rows: rows, after: after}}}.String()
}

func TestWorkbook(t *testing.T) {
	simple := oneSheet(grid("query|a", "q|x"))
	prefixed := simple.parts()
	const part = "xl/worksheets/sheet1.xml"
	prefixed[part] = regexp.MustCompile(`<(/?)`).ReplaceAllString(prefixed[part], "<${1}x:")
	rich := oneSheet(grid("query|a", `<c t="s"><v>1</v></c>|<c t="s"><v>0</v></c>`))
	rich.strings = `<si><t>one_x000D_` + "\n" + `_x005F_x000D_ _xD83D__xDE00_</t></si>` +
		`<si><t>東</t> <r><rPr><b/></rPr><t>京</t></r><r><t> &amp; </t></r><rPh><t>トウ</t></rPh></si>`
	testReads(t, []readCase{
		{name: "plain", content: simple.String(), want: "query|a\n2 q|x"},
		{name: "prefixed", content: zipped(prefixed), want: "query|a\n2 q|x"},
		{name: "strict", content: simple.edited(schemas, "http://purl.oclc.org/ooxml/"), want: "query|a\n2 q|x"},
		{name: "no positions", content: simple.edited(` r="`, ` z="`), want: "query|a\n2 q|x"},
		{name: "rich text", content: rich.String(), want: "query|a\n2 東京 & |one\r\n_x000D_ 😀"},
		{
			name: "amid formatted cells", content: oneSheet(grid("||", "|Title|", "||", "|query|a", "|q|x", "||")).String(),
			want: "query|a\n5 q|x",
		},
		{
			name: "saved formulas", want: "query|a|b|c|d\n2 ab|0|TRUE||#N/A",
			content: oneSheet(grid("query|a|b|c|d", `<c t="str"><f>F()</f><v>ab</v></c>|<c><f>1-1</f><v>0</v></c>|`+
				`<c t="b"><v>1</v></c>|<c t="str"><f>""</f><v></v></c>|<c t="e"><v>#N/A</v></c>`)).String(),
		},
		{
			name: "merged down", content: merged(grid("topic|query", "t|a", "|b", "|", "|c", "|d"), "A2:A5"),
			want: "topic|query\n2 t|a\n3 t|b\n5 t|c\n6 |d",
		},
		{
			name: "merged query", content: merged(grid("query|a|b", "q|1|x", "|2|", "r|3|"), "C2:C3", "A2:A3"),
			want: "query|a|b\n2 q|1|x\n3 q|2|x\n4 r|3|",
		},
		{
			name: "header of two tiers", content: merged(grid("query|People", "|a|b", "q|1|2"), "A1:A2", "B1:C1"),
			want: "query|a|b\n3 q|1|2",
		},
		{
			name: "hidden row", content: simple.edited(`<row r="2"`, `<row r="2" hidden="1"`),
			want: "query|a\n2 q|x", note: "hidden or filtered out in the workbook were read too: row 2",
		},
	})
}

func TestSheetChoice(t *testing.T) {
	content := book{sheets: []tab{
		{name: "Old", state: "hidden", rows: grid("query", "old")},
		{name: "Blank"},
		{name: "Guide", rows: grid("Column|Meaning", "query|what to ask", "answer|what to expect")},
		{name: "Form", rows: grid("query|answer")},
		{name: "May", rows: grid("query", "may")},
		{name: "June", rows: grid("query", "june")},
	}}.String()
	testReads(t, []readCase{
		{name: "found", content: content, want: "query\n2 may", note: `"May" was read, not "Blank", "Guide", "Form", "June"`},
		{name: "named", content: content, opts: Options{Sheet: "june "}, want: "query\n2 june"},
		{name: "hidden but named", content: content, opts: Options{Sheet: "Old"}, want: "query\n2 old"},
	})
	testRefusals(t, []refusal{
		{name: "unknown", content: content, opts: Options{Sheet: "July"}, field: "sheet", want: `"May", "June"`},
		{name: "empty", content: content, opts: Options{Sheet: "Blank"}, field: "sheet", want: "is empty"},
		{name: "header alone", content: content, opts: Options{Sheet: "Form"}, want: `"Form" of set has a header but no`},
	})
}

func TestWorkbookRefusals(t *testing.T) {
	long := oneSheet(grid(append([]string{"query"}, strings.Split(strings.Repeat("q,", 80)+"last", ",")...)...))
	whole := long.String()
	withCell := func(cell string) book { return oneSheet(grid("query|reference", "q|"+cell)) }
	stale := withCell(`<c><f>1+1</f><v>0</v></c>`)
	stale.properties = `<calcPr calcId="124519" fullCalcOnLoad="1"/>`
	shared := withCell(`<c t="s"><v>0</v></c>`)
	shared.strings = "<si><t>intact</t></si>"
	manyParts := map[string]string{}
	const maxDirectoryBytes = 4 << 20
	for i := range maxDirectoryBytes/60_000 + 1 {
		manyParts[fmt.Sprint(i, strings.Repeat("x", 60_000))] = ""
	}
	var locked bytes.Buffer
	if err := excelize.NewFile().Write(&locked, excelize.Options{Password: "secret"}); err != nil {
		t.Fatal(err)
	}
	testRefusals(t, []refusal{
		{name: "empty", content: oneSheet("").String(), want: "is empty"},
		{name: "cut file", content: whole[:len(whole)/2], want: "damaged or cut off"},
		{name: "cut sheet", content: long.edited("</sheetData></worksheet>", ""), want: "damaged or cut off"},
		{name: "changed byte", content: strings.Replace(whole, "last", "lost", 1), want: "checksum"},
		{name: "changed shared text", content: strings.Replace(shared.String(), "intact", "intuct", 1), want: "checksum"},
		{name: "bad XML far down", content: long.edited("last</t>", "last</u>"), want: "damaged"},
		{name: "rows out of order", content: long.edited(`<row r="70"`, `<row r="7"`), want: "comes after row 69"},
		{name: "missing text", content: withCell(`<c t="s"><v>3</v></c>`).String(), want: "text of a cell is missing"},
		{name: "missing sheet", content: long.edited("sheet1.xml", "sheet9.xml"), want: "is missing"},
		{name: "no value", content: withCell(`<c t="str"><f>A2</f></c>`).String(), want: "Cell B2 holds a formula"},
		{name: "empty value", content: withCell(`<c><f>A2</f><v/></c>`).String(), want: "no saved value"},
		{name: "stand-in zero", content: stale.String(), want: "no saved value"},
		{name: "query is a formula", content: oneSheet(grid("query", `<c><f>1</f></c>`)).String(), want: "Cell A2"},
		{name: "error value", content: withCell(`<c t="e"><v>#REF!</v></c>`).String(), want: `B2, under "reference"`},
		{name: "password", content: locked.String(), want: "password"},
		{name: "old format", content: "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 600), want: ".xls"},
		{name: "OpenDocument", content: zipped(map[string]string{"META-INF/manifest.xml": ""}), want: "OpenDocument"},
		{name: "endless list of parts", content: zipped(manyParts), want: "too many parts"},
		{name: "archive", content: zipped(map[string]string{"set.csv": "query\nq"}), want: "a ZIP archive"},
	})
}

func TestDeclaredSizes(t *testing.T) {
	declaring := func(size uint64) string {
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		for name, part := range oneSheet(grid("query", "q")).parts() {
			if !strings.Contains(name, "sheet1") {
				entry, _ := archive.Create(name)
				fmt.Fprint(entry, part)
				continue
			}
			header := zip.FileHeader{Name: name, CompressedSize64: uint64(len(part)), UncompressedSize64: size}
			entry, _ := archive.CreateRaw(&header)
			fmt.Fprint(entry, part)
		}
		archive.Close()
		return out.String()
	}
	testRefusals(t, []refusal{
		{name: "past the limit", content: declaring(eval.MaxUnpackedBytes), want: "unpacks to more than 1 GB"},
		{name: "understated", content: declaring(10), want: "damaged"},
	})
}

func TestSharedStringsPastMemory(t *testing.T) {
	const count = 10
	const stringsInMemory = 8 << 20 // more than this goes to a temporary file
	text := func(i int) string { return strings.Repeat(fmt.Sprint(i), stringsInMemory/(count-2)) }
	lines := []string{"query"}
	var b book
	for i := range count {
		b.strings += "<si><t>" + text(i) + "</t></si>"
		lines = append(lines, fmt.Sprintf(`<c t="s"><v>%d</v></c>`, count-1-i))
	}
	b.sheets = oneSheet(grid(lines...)).sheets
	r := mustRead(t, b.String(), Options{})
	equal(t, r.Rows, count)
	for i, row := range r.rows {
		if row[0] != text(count-1-i) {
			t.Errorf("row %d starts %.10q and has %d bytes", i, row[0], len(row[0]))
		}
	}
}
