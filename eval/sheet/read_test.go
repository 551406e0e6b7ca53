package sheet

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"assay/eval"
)

func TestRowLimit(t *testing.T) {
	full := "query\n" + strings.Repeat("q\n", eval.MaxSetRows)
	equal(t, mustRead(t, full, Options{}).Rows, eval.MaxSetRows)
	_, err := read(t, full+"q", Options{})
	wantProblem(t, err, "", "more than 200,000 rows")
}

func TestFileLimit(t *testing.T) {
	path := save(t, "query\nq\n")
	if err := os.Truncate(path, eval.MaxSetBytes+1); err != nil {
		t.Fatal(err)
	}
	_, err := Open(path, "big.csv", Options{})
	wantProblem(t, err, "", "big.csv is larger than 100 MB")
}

func TestTextThatMultiplies(t *testing.T) {
	const size = 1 << 20
	lines := slices.Concat([]string{"query|a", "q|" + strings.Repeat("x", size)},
		slices.Repeat([]string{"q"}, eval.MaxUnpackedBytes/size))
	shared := oneSheet(grid(slices.Concat(lines[:1], slices.Repeat([]string{`q|<c t="s"><v>0</v></c>`}, len(lines)))...))
	shared.strings = "<si><t>" + strings.Repeat("x", size) + "</t></si>"
	for _, content := range []string{merged(grid(lines...), "B2:B9999"), shared.String()} {
		r, err := read(t, content, Options{})
		wantProblem(t, err, "", "unpacks to more than 1 GB")
		if len(r.rows) > 5 {
			t.Errorf("%d rows were given out before the refusal", len(r.rows))
		}
	}
	equal(t, mustRead(t, merged(grid(lines[:20]...), "B2:B9999"), Options{}).Rows, 19)
}

func TestProgressAndStopping(t *testing.T) {
	table := [][]string{{"query"}}
	for range 400 {
		table = append(table, []string{strings.Repeat("word ", 100)})
	}
	for _, name := range []string{"Write", "CSV", "JSONL", "JSON"} {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			if err := writers[name](&out, table); err != nil {
				t.Fatal(err)
			}
			opened, err := Open(save(t, out.String()), "set", Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer opened.Close()
			seen := []float64{opened.Progress()}
			_, err = opened.Read(t.Context(), func(int, []string) error {
				seen = append(seen, opened.Progress())
				return nil
			})
			if err != nil || seen[0] != 0 || !slices.IsSorted(seen) || seen[200] < 0.4 || seen[200] > 0.7 {
				t.Errorf("error %v; progress %v at first and %v halfway", err, seen[0], seen[200])
			}
			equal(t, opened.Progress(), 1)

			full := errors.New("the disk is full")
			_, err = opened.Read(t.Context(), func(int, []string) error { return full })
			equal(t, err, full)

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err = opened.Read(ctx, func(int, []string) error { cancel(); return nil })
			if !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled read ended with %v", err)
			}
		})
	}
}

func TestPreview(t *testing.T) {
	preview := func(content string) (Preview, error) {
		return ReadPreview(t.Context(), save(t, content), "set", Options{})
	}

	g, err := preview("Title\nquery,answer\n" + strings.Repeat("q,a\n", 60) + ",a\nq,a,x")
	equal(t, err, nil)
	equal(t, []any{g.Partial, g.Text, g.HeaderRow, g.Rows, g.Skipped.First, len(g.First), g.First[0]},
		[]any{false, true, 2, 61, []int{63}, 10, Row{3, []string{"q", "a", ""}}})

	g, err = preview("query,answer\n" + strings.Repeat("q,\n", previewWork/cellWork))
	equal(t, err, nil)
	equal(t, []any{g.Partial, g.Roles.Reference, len(g.First)}, []any{true, "answer", 10})

	g, err = preview(book{sheets: []tab{
		{name: "Cover", rows: grid("Tests")}, {name: "Data", rows: grid("May", "Prompt|answer", "q|a")},
	}}.String())
	wantProblem(t, err, "columns.query", "Prompt")
	equal(t, []any{g.Partial, g.Text, g.Sheets, g.Sheet, g.HeaderRow, g.Columns, g.Roles, g.First}, []any{
		true, false, []string{"Cover", "Data"}, "Data", 2, []string{"Prompt", "answer"},
		eval.Roles{Reference: "answer"}, []Row{{3, []string{"q", "a"}}},
	})

	g, err = preview("query\ntea\ncaf\xe9")
	wantProblem(t, err, "encoding", "not UTF-8")
	equal(t, []any{g.Text, g.First}, []any{true, []Row{{2, []string{"tea"}}}})
}

// readAnything holds a file to the promise that it gives a sound table or a message for the user.
func readAnything(t *testing.T, content string) {
	r, err := read(t, content, Options{})
	if _, again := ReadPreview(t.Context(), save(t, content), "set", Options{}); (again == nil) != (err == nil) {
		t.Errorf("reading ended with %v, the preview with %v", err, again)
	}
	if err != nil {
		if eval.ProblemsIn(err) == nil {
			t.Errorf("the error is not for users: %v", err)
		}
		return
	}
	header := eval.NewHeader(r.Columns, r.Roles)
	for i, column := range r.Columns {
		equal(t, header.Index(eval.Fold(column)), i)
	}
	for _, cells := range r.rows {
		if eval.Blank(cells[header.Index(r.Roles.Query)]) {
			t.Errorf("a row has no query: %q", cells)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"T\nquery,a,a\n\"q\"\"\",x\r\n,y", "query;\tb\rq; \"x\"", `{"query":"q","v":["\u4e09"],"n":NaN}`, `[{"input":1},{}]`,
		`{"a":{"b":[{"input":{"c":1},"retrieval_context":"a|b\n|-|\n|c"}]}}`, "query,a\nq,x\n\nnote",
		`{"set":"s","row":1,"variant":"v","columns":{"query":"q"},"output":"o"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(readAnything)
}

func FuzzWorksheet(f *testing.F) {
	f.Add(grid("query|a", `q|<c s="1"><f>1</f><v>1.5</v></c>`, `|<c t="s"><v>0</v></c>`), `<mergeCell ref="A2:A3"/>`)
	f.Fuzz(func(t *testing.T, rows, after string) {
		b := book{sheets: []tab{{name: "A", rows: rows, after: after}}, strings: "<si><t>s</t></si>", formats: []any{14}}
		readAnything(t, b.String())
	})
}
