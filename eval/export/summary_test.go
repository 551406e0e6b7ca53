package export

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"assay/eval"
	"assay/eval/internal/fixture"
	"assay/eval/report"
	"assay/eval/text"
)

func summaryFile(t *testing.T, format eval.Format, r Report) string {
	t.Helper()
	var file strings.Builder
	if err := WriteSummary(t.Context(), &file, format, r); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func parseHTML(t *testing.T, page string) *goquery.Document {
	t.Helper()
	document, err := goquery.NewDocumentFromReader(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// rendered reads Markdown as a code host does, with any HTML in it let through.
func rendered(t *testing.T, source string) *goquery.Document {
	t.Helper()
	var page bytes.Buffer
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := reader.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	return parseHTML(t, strings.ReplaceAll(page.String(), wordJoiner, ""))
}

func parseJUnit(t *testing.T, content string) junitSuite {
	t.Helper()
	var file junitFile
	if err := xml.Unmarshal([]byte(content), &file); err != nil {
		t.Fatal(err, content)
	}
	return file.Suite
}

// cannedTask has 40 rows, of which 10 fail with one and the same output.
func cannedTask(canned string) *fixture.Results {
	x := fixture.New(40, 1, fixture.Correct).Score(0, fixture.Correct, fixture.Repeated(10, 0, 30, 1)...)
	for i, line := range x.Rows {
		if line.Results[0].Output.Text = fmt.Sprint("Answer ", i); i < 10 {
			line.Results[0].Output.Text = canned
		}
	}
	return x
}

func TestMarkdownSaysWhatAPullRequestNeeds(t *testing.T) {
	r := Report{
		Summary: summarize(t, cannedTask("Try later.")), Gates: report.Gates{Min: map[string]float64{"correct": 0.8}},
		Link: "https://assay.example.com/w/1/tasks/7",
	}
	want := `## refunds: succeeded, 40 rows

**75% correct (59 to 87%). 10 of 40 failed.**

> ⚠️ **Gate missed: baseline has a mean of 0.75 on correct, below the minimum of 0.8.**

40 of 40 rows scored, 0 errors.

### Fix first

1. 10 outputs are the same, and all failed: “Try later.”
   - Row 2: “Question 0?” got “Try later.”
   - Row 3: “Question 1?” got “Try later.”

<details><summary>Metrics</summary>

#### Means

| Metric | Mean | 95% interval | Scored | Errors |
| --- | --: | --: | --: | --: |
| Correct | 75% | 59% to 87% | 40 | 0 |

</details>

[Open the full report](<https://assay.example.com/w/1/tasks/7>)
`
	if got := summaryFile(t, eval.Markdown, r); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnyTextStaysTextInMarkdown(t *testing.T) {
	pieces := strings.Split("a,1,1.,2),-,+,=,*,**,_,`,```,~~,#,>,|,\\,<b>,</td>,<!--,&amp;,[x](y),![x](y),[ ],$,@me,:x:,"+
		"http://a.example,www.a.example,me@a.example, , ,\n,\t,\x00,退", ",")
	random := rand.New(rand.NewPCG(3, 3))
	for range 600 {
		var words string
		for range 1 + random.IntN(5) {
			words += pieces[random.IntN(len(pieces))]
		}
		want, written := oneLine(words), markdownText(words)
		if want == "" {
			continue
		}
		for layout, element := range map[string]string{"%s": "p", "**%s**": "strong", "1. %s": "li", "## %s": "h2", "| %s |\n| --- |": "th"} {
			found := rendered(t, fmt.Sprintf(layout, written)).Find(element)
			if found.Length() != 1 || found.Text() != want || found.Children().Length() > 0 {
				t.Fatalf("%q as %q in <%s> shows %q", words, written, element, found.Text())
			}
		}
		if strings.Contains(written, "@me") || strings.Contains(written, "#1") || strings.Contains(written, ":x:") {
			t.Fatalf("%q would be acted on by a code host", written)
		}
	}
}

func TestUsersTextStaysTextInEverySummaryFile(t *testing.T) {
	const odd = `<img src=x> ]]> | **b** [a](b) &lt;`
	x := cannedTask(odd + "\x00\x1b\uffff")
	x.Task.Name, x.Task.Frozen.Variants[0].Name, x.Task.Frozen.Variants[0].App.Prompt = odd, odd, odd
	r := Report{Summary: summarize(t, x), Errors: []eval.CommonError{{Source: odd, Message: text.Public{Message: text.Verbatim(odd)}}}}
	for name, page := range map[string]*goquery.Document{
		"HTML": parseHTML(t, summaryFile(t, eval.HTML, r)), "Markdown": rendered(t, summaryFile(t, eval.Markdown, r)),
	} {
		if page.Find("img, a, script, link, [src]").Length() > 0 || !strings.Contains(page.Find("ol").Text(), odd) {
			t.Errorf("%s has markup from a row, or lacks its text: %s", name, page.Text())
		}
	}
	if suite := parseJUnit(t, summaryFile(t, eval.JUnit, r)); suite.Name != odd || !strings.Contains(suite.Cases[0].Output, odd) {
		t.Errorf("JUnit reads %+v", suite)
	}
}

func TestAWarningStandsBesideTheHeadline(t *testing.T) {
	const warning = "Do not rely on correct."
	judged, written := summarize(t, cannedTask("Try later.")), summarize(t, cannedTask("Try later."))
	judged.Verdict.Warnings = []text.Public{{Message: text.Verbatim(warning)}}
	written.Notes = []text.Public{{Message: text.Verbatim("Another note.")}, {Message: eval.ModelWrittenNote}}
	wantBesideHeadline(t, Report{Summary: judged}, warning)
	wantBesideHeadline(t, Report{Summary: written}, "model-written")
}

func wantBesideHeadline(t *testing.T, r Report, warning string) {
	t.Helper()
	suite := parseJUnit(t, summaryFile(t, eval.JUnit, r))
	for name, beside := range map[string]string{
		"HTML":          parseHTML(t, summaryFile(t, eval.HTML, r)).Find("#verdict h2 + p").Text(),
		"Markdown":      rendered(t, summaryFile(t, eval.Markdown, r)).Find("h2 + p + blockquote").Text(),
		"JUnit":         strings.Split(suite.Cases[0].Output, "\n")[1],
		"JUnit's score": suite.Cases[1].Skipped.Message,
	} {
		if !strings.Contains(beside, warning) {
			t.Errorf("%s has %q", name, beside)
		}
	}
}

func TestJUnitFollowsTheExitStatus(t *testing.T) {
	least := func(value float64) report.Gates { return report.Gates{Min: map[string]float64{"correct": value}} }
	broken := cannedTask("Try later.")
	broken.FailApp(0, 0)
	for _, c := range []struct {
		task  *fixture.Results
		gates report.Gates
		want  string
	}{
		{cannedTask(""), report.Gates{}, "2 tests: 0 failed, 0 errors, 1 skipped; correct"},
		{cannedTask(""), least(0.7), "2 tests: 0 failed, 0 errors, 0 skipped; correct is at least 0.7"},
		{cannedTask(""), least(0.8), "2 tests: 1 failed, 0 errors, 0 skipped; correct is at least 0.8"},
		{broken, least(0.7), "2 tests: 0 failed, 1 errors, 1 skipped; correct is at least 0.7"},
		{
			fixture.Compared(fixture.Repeated(40, 1), fixture.Repeated(40, 0)), report.Gates{NoRegression: []string{"correct"}},
			"2 tests: 1 failed, 0 errors, 0 skipped; No regression on correct",
		},
	} {
		s := parseJUnit(t, summaryFile(t, eval.JUnit, Report{Summary: summarize(t, c.task), Gates: c.gates}))
		got := fmt.Sprintf("%d tests: %d failed, %d errors, %d skipped; %s", s.Tests, s.Failures, s.Errors, s.Skipped, s.Cases[1].Name)
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAnySummaryGivesTheSameFilesAfterJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 20 {
		s := summarize(t, fixture.Random(random, 1+random.IntN(1+random.IntN(60)), 1+random.IntN(5)))
		var decoded report.Summary
		if err := json.Unmarshal([]byte(eval.JSONText(s)), &decoded); err != nil {
			t.Fatal(err)
		}
		for _, format := range eval.SummaryFormats {
			file := summaryFile(t, format, Report{Summary: s})
			if file != summaryFile(t, format, Report{Summary: &decoded}) || strings.Contains(file, "NaN") || strings.Contains(file, "%!") {
				t.Fatalf("the %s file is faulty, or differs for a server's summary:\n%s", format, file)
			}
		}
		parseHTML(t, summaryFile(t, eval.HTML, Report{Summary: s})).Find("tbody tr").Each(func(_ int, row *goquery.Selection) {
			if row.Children().Length() != row.Closest("table").Find("thead tr > *").Length() {
				t.Fatalf("the row %q does not fit its headings", row.Text())
			}
		})
	}
}

func TestWorkbookHasTheFindings(t *testing.T) {
	book := openBook(t, exported(t, cannedTask("=1+1"), eval.XLSX))
	const sentence = "10 outputs are the same, and all failed: “=1+1”"
	if first := fmt.Sprint(sheetRows(t, book, sheetSummary)); !strings.Contains(first, "[Fix first] [1. "+sentence) {
		t.Errorf("the first sheet reads %s", first)
	}
	want := []string{"baseline", sentence, "repeated_output", "10", "10", "1", "", "faq.xlsx", "2", "Question 0?", "=1+1"}
	if rows := sheetRows(t, book, sheetFindings); len(rows) != 2 || !slices.Equal(rows[1][:len(want)], want) {
		t.Errorf("the sheet reads %q", rows)
	}
	if formula, err := book.GetCellFormula(sheetFindings, "K2"); formula != "" || err != nil {
		t.Errorf("an output became the formula %q (%v)", formula, err)
	}
}
