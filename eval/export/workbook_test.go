package export

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/internal/fixture"
	"assay/eval/report"
)

func openBook(t *testing.T, file io.Reader) *excelize.File {
	t.Helper()
	book, err := excelize.OpenReader(file, excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { book.Close() })
	return book
}

func sheetRows(t *testing.T, book *excelize.File, sheet string) [][]string {
	t.Helper()
	rows, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func part(book *excelize.File, path string) string {
	content, _ := book.Pkg.Load(path)
	return fmt.Sprintf("%s", content)
}

// sameCell allows for the 15 digits to which a spreadsheet reads numbers.
func sameCell(a, b string) bool {
	x, isNumber := plainNumber(a)
	y, also := plainNumber(b)
	return a == b || isNumber && also && math.Abs(x-y) < 1e-9
}

func TestWorkbookHoldsTheSummaryAndTheDetails(t *testing.T) {
	x := fixture.Random(rand.New(rand.NewPCG(1, 1)), 40, 3)
	book, s := openBook(t, exported(t, x, eval.XLSX)), summarize(t, x)
	if got := book.GetSheetList(); !slices.Equal(got,
		[]string{"Evaluation Task", "Task Details", "Claims", "Annotations", "Findings"}) {
		t.Errorf("sheets: %q", got)
	}
	mean := fmt.Sprintf("correct big %.6s", fmt.Sprint(*s.Variants[1].Metrics["correct"].Mean))
	first := fmt.Sprint(sheetRows(t, book, sheetSummary))
	for _, want := range []string{s.Verdict.Words().String(), mean, "unknown", "faq.xlsx"} {
		if !strings.Contains(first, want) {
			t.Errorf("the first sheet lacks %q", want)
		}
	}
	records, rows := csvRecords(t, x), sheetRows(t, book, sheetDetails)
	if len(rows) != len(records) {
		t.Fatalf("%d rows in the workbook, %d in the CSV file", len(rows), len(records))
	}
	for i, record := range records {
		for j, want := range record {
			if got := append(rows[i], make([]string, len(record))...)[j]; !sameCell(got, want) {
				t.Fatalf("%s is %q in the workbook, %q in the CSV file", address(j+1, i+1), got, want)
			}
		}
	}
	if got := len(sheetRows(t, book, sheetAnnotations)); got != 1+len(x.Annotated) {
		t.Errorf("%d lines for %d annotations", got, len(x.Annotated))
	}
	details := part(book, "xl/worksheets/sheet2.xml")
	if !strings.Contains(details, `state="frozen"`) || !strings.Contains(details, `<autoFilter ref="$A$1:`) {
		t.Error("the details have no frozen header or no filters")
	}
	for sheet, want := range map[string]string{sheetSummary: "", sheetDetails: "A1:" + address(len(records[0]), 41),
		"Claims": ""} {
		if got, err := book.GetSheetDimension(sheet); got != want || err != nil {
			t.Errorf("%s declares the range %q, want %q: %v", sheet, got, want, err)
		}
	}
}

func TestTheClaimsSheetHasEachVerdictWithItsEvidenceAndReason(t *testing.T) {
	detail := eval.Verdict{RAG: &eval.RAGDetail{
		Claims: []eval.Claim{{Claim: "It is free.", Evidence: "A fee is due.", Check: "Free: missing."}},
		Facts:  []eval.Fact{{Fact: "It costs $2.", InPassages: true, Evidence: "A fee is due."}},
	}}.Details()
	const want = "[[output It is free. no yes A fee is due. Free: missing.] [reference It costs $2. yes no A fee is due. ]]"
	if got := fmt.Sprint(statementRows(nil, detail)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEveryKindOfTaskGetsAChart(t *testing.T) {
	for title, x := range map[string]*fixture.Results{
		"Rows by score": fixture.Compared(fixture.Repeated(2, 1)), "Mean scores": fixture.Compared(fixture.Repeated(2, fixture.Failed), fixture.Repeated(2, 1)),
		"each scale":                fixture.New(2, 2, fixture.Correct, fixture.Quality).Score(1, fixture.Quality, 2, 5),
		"Rows against the baseline": fixture.New(2, 2).Prefer(1, "wl"), "Outputs": fixture.New(2, 1),
	} {
		book := openBook(t, exported(t, x, eval.XLSX))
		if !strings.Contains(part(book, "xl/charts/chart1.xml"), title) ||
			!strings.Contains(part(book, "xl/worksheets/sheet1.xml"), "<drawing") {
			t.Errorf("no chart %q", title)
		}
	}
}

func TestCellsKeepTheirTextAndTheirType(t *testing.T) {
	full := strings.Repeat("退", excelize.TotalCellChars)
	cases := []struct {
		cell, want string
		number     bool
	}{
		{"=1+1", "=1+1", false}, {"42", "42", true}, {"-0.25", "-0.25", true}, {"007", "007", false},
		{"1.50", "1.50", false},
		{"4111111111111111", "4111111111111111", false}, {"a\x00\x1b\xffb", "a\ufffd\ufffd\ufffdb", false},
		{" a_x000D_b\r\n<c> ", " a_x000D_b\r\n<c> ", false}, {full, full, false},
	}
	x := fixture.New(len(cases), 1)
	for i, c := range cases {
		x.Rows[i].Row.Cells[1] = c.cell
	}
	book := openBook(t, exported(t, x, eval.XLSX))
	for i, row := range sheetRows(t, book, sheetDetails)[1:] {
		kind, err := book.GetCellType(sheetDetails, address(4, i+2))
		if c := cases[i]; err != nil || row[3] != c.want || (kind != excelize.CellTypeInlineString) != c.number {
			t.Errorf("%.40q became %.40q, of type %v: %v", c.cell, row[3], kind, err)
		}
	}
}

func TestLongTextIsMarkedAsCut(t *testing.T) {
	for _, text := range []string{strings.Repeat("a", excelize.TotalCellChars+1), strings.Repeat("😀", 20000)} {
		got := sheetRows(t, openBook(t, exported(t, fixture.New(1, 1).Fill(0, text), eval.XLSX)), sheetDetails)[1][2]
		kept, mark, _ := strings.Cut(got, "… [cut")
		units := len(utf16.Encode([]rune(got)))
		if !strings.HasPrefix(text, kept) || !strings.HasSuffix(mark, "]") || units > excelize.TotalCellChars ||
			units < 32700 {
			t.Errorf("%d units, marked %q", units, mark)
		}
	}
}

func TestACutCellIsKnownByItsShape(t *testing.T) {
	long := strings.Repeat("退", excelize.TotalCellChars-20)
	for cell, want := range map[string]bool{
		fit(t.Context(), long+long): true, fit(t.Context(), strings.Repeat("😀", 20000)): true, long + "… [已截断]": true,
		long: false, long + " [1]": false, long[:33000] + "… [more]": false, "Read on… [more]": false,
	} {
		if WasCut(cell) != want {
			t.Errorf("%d bytes that end in %q: want %v", len(cell), cell[len(cell)-12:], want)
		}
	}
}

func TestAFullSheetGoesOnInAnother(t *testing.T) {
	x := fixture.New(7, 1)
	e := writer{task: x.Task, summary: summarize(t, x), src: x, reviews: &report.Reviews{},
		measures: make(eval.Measures, 1)}
	var file bytes.Buffer
	if err := e.writeBook(t.Context(), &file, &book{file: excelize.NewFile(), rowLimit: 4}); err != nil {
		t.Fatal(err)
	}
	written, numbers := openBook(t, &file), ""
	for _, sheet := range written.GetSheetList()[1:] {
		for _, row := range sheetRows(t, written, sheet) {
			numbers += row[1] + " "
		}
	}
	if numbers != "row 2 3 4 row 5 6 7 row 8 " {
		t.Errorf("got %q", numbers)
	}
}

func TestWorkbookListsPrintInLandscapeWithTheirHeaders(t *testing.T) {
	book := openBook(t, exported(t, fixture.Random(rand.New(rand.NewPCG(1, 1)), 5, 3), eval.XLSX))
	titles := map[string]string{}
	for _, name := range book.GetDefinedName() {
		if name.Name == "_xlnm.Print_Titles" {
			titles[name.Scope] = name.RefersTo
		}
	}
	for sheet, wide := range map[string]bool{sheetDetails: true, "Claims": false} {
		layout, err := book.GetPageLayout(sheet)
		props, also := book.GetSheetProps(sheet)
		if err != nil || also != nil {
			t.Fatal(err, also)
		}
		if *layout.Orientation != "landscape" || !*props.FitToPage || *layout.FitToHeight != 0 ||
			(*layout.FitToWidth > 1) != wide {
			t.Errorf("%s prints in %s, %d pages across", sheet, *layout.Orientation, *layout.FitToWidth)
		}
		if !strings.HasSuffix(titles[sheet], "'"+sheet+"'!$1:$1") {
			t.Errorf("%s repeats %q", sheet, titles[sheet])
		}
	}
}
