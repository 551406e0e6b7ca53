package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/text"
)

// result is a whole table as it was read.
type result struct {
	Stats
	numbers []int
	rows    [][]string
}

// text shows a table as lines of "number cell|cell", under its columns.
func (r result) text() string {
	lines := []string{strings.Join(r.Columns, "|")}
	for i, row := range r.rows {
		lines = append(lines, fmt.Sprint(r.numbers[i], " ", strings.Join(row, "|")))
	}
	return strings.Join(lines, "\n")
}

func save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "upload")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t testing.TB, content string, opts Options) (r result, err error) {
	t.Helper()
	table, err := Open(save(t, content), "set", opts)
	if err != nil {
		return r, err
	}
	defer table.Close()
	r.Stats, err = table.Read(t.Context(), func(number int, cells []string) error {
		r.numbers, r.rows = append(r.numbers, number), append(r.rows, cells)
		return nil
	})
	for i, row := range r.rows {
		r.rows[i] = append(row, make([]string, len(r.Columns)-len(row))...)
	}
	return r, err
}

func mustRead(t testing.TB, content string, opts Options) result {
	t.Helper()
	r, err := read(t, content, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%#v\nwant\n%#v", got, want)
	}
}

func wantNote(t testing.TB, notes []text.Message, part string) {
	t.Helper()
	if !strings.Contains(text.Lines(notes...).String(), part) {
		t.Errorf("no note says %q: %q", part, notes)
	}
}

func wantProblem(t testing.TB, err error, field, part string) {
	t.Helper()
	if !strings.Contains(eval.ProblemsIn(err).For(field).String(), part) {
		t.Errorf("got %v, want a problem on %q that says %q", err, field, part)
	}
}

type readCase struct {
	name, content string
	opts          Options
	want, note    string
}

func testReads(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := mustRead(t, c.content, c.opts)
			equal(t, r.text(), c.want)
			wantNote(t, r.Notes, c.note)
		})
	}
}

type refusal struct {
	name, content string
	opts          Options
	field, want   string
}

func testRefusals(t *testing.T, cases []refusal) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := read(t, c.content, c.opts)
			wantProblem(t, err, c.field, c.want)
		})
	}
}

// book describes a workbook by pieces of its XML.
type book struct {
	sheets              []tab
	properties, strings string
	// formats are the codes of the styles 1, 2 and so on. A number stands for a built-in format.
	formats []any
}

type tab struct{ name, state, rows, after string }

func oneSheet(rows string) book { return book{sheets: []tab{{name: "Sheet1", rows: rows}}} }

func (b book) parts() map[string]string {
	link := `<Relationship Id="%s" Type="` + relationTypes + `/%s" Target="%s"/>`
	links := fmt.Sprintf(link, "st", "styles", "styles.xml") + fmt.Sprintf(link, "ss", "sharedStrings", "/xl/text.xml")
	parts := map[string]string{"_rels/.rels": plainParts[1][1], "xl/text.xml": "<sst>" + b.strings + "</sst>"}
	var sheets, codes, styles string
	for i, sheet := range b.sheets {
		part := fmt.Sprintf("worksheets/sheet%d.xml", i+1)
		sheets += fmt.Sprintf(`<sheet name="%s" state="%s" r:id="r%d"/>`, sheet.name, sheet.state, i)
		links += fmt.Sprintf(link, fmt.Sprint("r", i), "worksheet", part)
		parts["xl/"+part] = `<worksheet xmlns="` + mainNamespace + `"><dimension ref="A1"/><sheetData>` +
			sheet.rows + `</sheetData>` + sheet.after + `</worksheet>`
	}
	for i, format := range b.formats {
		if code, ok := format.(string); ok {
			format = 164 + i
			codes += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode='%s'/>`, format, code)
		}
		styles += fmt.Sprintf(`<xf numFmtId="%d"/>`, format)
	}
	parts["xl/styles.xml"] = "<styleSheet><numFmts>" + codes + "</numFmts><cellXfs><xf/>" + styles +
		"</cellXfs></styleSheet>"
	parts["xl/workbook.xml"] = `<workbook xmlns:r="` + relationTypes + `">` + b.properties +
		"<sheets>" + sheets + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = openRelations + links + "</Relationships>"
	return parts
}

func (b book) String() string { return zipped(b.parts()) }

// edited returns the workbook with pairs of old and new text replaced in all its parts.
func (b book) edited(pairs ...string) string {
	parts := b.parts()
	for name, part := range parts {
		parts[name] = strings.NewReplacer(pairs...).Replace(part)
	}
	return zipped(parts)
}

// zipped stores parts uncompressed, so that a test can damage their bytes.
func zipped(parts map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		fmt.Fprint(entry, parts[name])
	}
	archive.Close()
	return out.String()
}

// grid makes rows of lines such as "a|b", the first at row 1. A cell that starts with "<" is XML already.
func grid(lines ...string) string {
	var rows strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&rows, `<row r="%d">`, i+1)
		for j, text := range strings.Split(line, "|") {
			switch {
			case strings.HasPrefix(text, "<"):
				rows.WriteString(text)
			case text == "":
				fmt.Fprintf(&rows, `<c r="%s%d" s="0"/>`, letter(j), i+1)
			default:
				fmt.Fprintf(&rows, `<c r="%s%d" t="inlineStr"><is><t>%s</t></is></c>`, letter(j), i+1, text)
			}
		}
		rows.WriteString("</row>")
	}
	return rows.String()
}
