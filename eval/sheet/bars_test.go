package sheet

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"assay/eval"
)

const markdownTable = "| Plan | Price |\n|---|:-:|\n| Team | 5 \\| 6 |\n|Solo|2|"

// passagesOf reads a table of headers and one passages cell a row, and returns each row's passages.
func passagesOf(t *testing.T, header string, opts Options, cells ...string) (rows [][]string, r result) {
	t.Helper()
	var file bytes.Buffer
	lines := [][]string{strings.Split(header, ",")}
	for _, cell := range cells {
		lines = append(lines, []string{"q", "a", cell})
	}
	if err := csv.NewWriter(&file).WriteAll(lines); err != nil {
		t.Fatal(err)
	}
	r = mustRead(t, file.String(), opts)
	for _, row := range r.rows {
		rows = append(rows, eval.Row{Header: eval.NewHeader(r.Columns, r.Roles), Cells: row}.Passages())
	}
	return rows, r
}

func TestBarsAreSettledForTheWholeColumn(t *testing.T) {
	const deepEval, other = "input,actual_output,retrieval_context", "question,answer,contexts"
	for _, c := range []struct {
		name, header, separator string
		cells                   []string
		want                    [][]string
		note                    string
	}{
		{
			"DeepEval", deepEval, "", []string{"one\n\npassage", "a|b <c>", markdownTable, "Home | About|d", ""},
			[][]string{{"one\n\npassage"}, {"a", "b <c>"}, {markdownTable}, {"Home | About", "d"}, nil}, "were split",
		},
		{"DeepEval's context", "input,expected_output,context", "", []string{"a|b"}, [][]string{{"a", "b"}}, "were split"},
		{"DeepEval's conversations", "scenario,expected_outcome,context", "", []string{"a|b"}, [][]string{{"a", "b"}}, ""},
		{"only tables", deepEval, "", []string{"a\n\n" + markdownTable}, [][]string{{"a", markdownTable}}, ""},
		{"lists", deepEval, "", []string{`["a|b"]`, "c|d"}, [][]string{{"a|b"}, {"c|d"}}, ""},
		{"only spaced bars", deepEval, "", []string{"Home | About"}, [][]string{{"Home | About"}}, "set the passage separator"},
		{"other headers", other, "", []string{"[[a|b]]"}, [][]string{{"[[a|b]]"}}, "set the passage separator"},
		{"bars chosen", other, SeparatorBar, []string{"a | b", markdownTable}, [][]string{{"a", "b"}, {markdownTable}}, ""},
		{"blank lines chosen", deepEval, SeparatorBlankLine, []string{"a|b\n\nc"}, [][]string{{"a|b", "c"}}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			opts := Options{PassageSeparator: c.separator, Roles: eval.Roles{Query: strings.Split(c.header, ",")[0]}}
			got, r := passagesOf(t, c.header, opts, c.cells...)
			equal(t, got, c.want)
			wantNote(t, r.Notes, c.note)
		})
	}
	_, err := read(t, "query\nq", Options{PassageSeparator: "|"})
	wantProblem(t, err, "passage_separator", "bar or blank_line")
}

func TestABarFarDownSettlesTheRowsAboveIt(t *testing.T) {
	long := strings.Repeat("x", previewWork) + "\n\ny"
	got, _ := passagesOf(t, "input,actual_output,retrieval_context", Options{}, long, "c", "a|b")
	equal(t, []int{len(got[0]), len(got[2])}, []int{1, 2})
}

func TestEveryColumnOfPassagesIsSplitAlike(t *testing.T) {
	r := mustRead(t, "input,context,retrieval_context,retrieval_context_b,tags\nx|y,a|b,c|d,e|f,g|h", Options{})
	equal(t, r.rows[0], []string{"x|y", `["a","b"]`, `["c","d"]`, `["e","f"]`, "g|h"})
}

func TestACellWithoutBarsInAColumnNamedLikeThePassagesIsKept(t *testing.T) {
	r := mustRead(t, "input,actual_output,context,contextual_precision\nq,a,b|c,0.8", Options{})
	equal(t, r.rows[0], []string{"q", "a", `["b","c"]`, "0.8"})
}

func TestBarsAreFoundInTheColumnThatABlankOneLeavesTheRoleTo(t *testing.T) {
	for _, file := range []string{
		"input,retrieval_context,context\nq,,a|b", `{"input":"q","retrieval_context":null,"context":"a|b"}`,
	} {
		r := mustRead(t, file, Options{})
		equal(t, eval.Row{Header: eval.NewHeader(r.Columns, r.Roles), Cells: r.rows[0]}.Passages(), []string{"a", "b"})
		wantNote(t, r.Notes, `"retrieval_context" is empty, so "context" was taken`)
	}
}

func TestAPassageJoinedOnAfterATablesLastLineBreakIsItsOwn(t *testing.T) {
	const table, tight = "| a | b |\n|---|---|\n| 1 | 2 |", "|a|b|\n|---|---|\n|1|2|"
	equal(t, splitAtBars(table+"\n|Next\n|Last", false), []string{table, "Next", "Last"})
	for _, cutShort := range []string{table + "\n| 3 |4", tight + "\n|3|4"} {
		equal(t, splitAtBars(cutShort, false), []string{cutShort})
	}
}

func TestJoinedPassagesComeApartWithTheirTablesWhole(t *testing.T) {
	kinds := []string{
		"Plain text.", "Two\n\nparagraphs - or more", "Home | About us", "if a || b then", markdownTable,
		"Prices:\n" + markdownTable, markdownTable + "\n\nAs of May.", "Plan | Price\n--- | ---\nTeam | 5", "价格是五元。",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		want := make([]string, 1+random.IntN(4))
		for i := range want {
			want[i] = kinds[random.IntN(len(kinds))]
		}
		if equal(t, splitAtBars(strings.Join(want, "|"), false), want); t.Failed() {
			return
		}
	}
	for _, whole := range []string{"|Team|5|\n|Solo|2|", "| a | b | |---|---| | 1 | 2 |"} {
		equal(t, splitAtBars(whole, false), []string{whole})
	}
}
