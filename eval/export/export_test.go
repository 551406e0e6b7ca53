package export

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/internal/fixture"
	"assay/eval/report"
)

func exported(t *testing.T, x *fixture.Results, format eval.Format) *bytes.Buffer {
	t.Helper()
	var file bytes.Buffer
	if err := Write(t.Context(), &file, format, x.Task, summarize(t, x), x, ""); err != nil {
		t.Fatal(err)
	}
	return &file
}

func csvRecords(t *testing.T, x *fixture.Results) [][]string {
	t.Helper()
	text, marked := strings.CutPrefix(exported(t, x, eval.CSV).String(), byteOrderMark)
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || !marked {
		t.Fatal(err, marked)
	}
	return records
}

func TestJSONLKeepsItsContract(t *testing.T) {
	x := fixture.New(1, 2, fixture.Correct, fixture.Quality).Score(0, fixture.Correct, 1).Score(0, fixture.Quality, fixture.Failed).Fill(1, `<a & "b">`)
	*x.Rows[0].Results[0].Output = eval.Output{
		Text: "Yes.", Passages: []string{"One."}, Latency: 412300 * time.Microsecond,
		Usage: eval.Usage{Calls: 1, InputTokens: 9, OutputTokens: 2, Unpriced: 1},
	}
	x.FailApp(0, 1)
	x.Annotate(eval.Annotation{Variant: eval.WholeRow, UserID: 1, QueueID: 3, Best: new(0)})
	columns := `"columns":{"Question":"Question 0?","topic":"<a & \"b\">","label":""}`
	const ending = `,"input":{"query":"Question 0?"},"roles":{"query":"Question"},"fingerprints":{}}` + "\n"
	want := `{"set":"faq.xlsx","row":2,"variant":"baseline",` + columns + `,"output":"Yes.","passages":["One."],` +
		`"scores":{"correct":1},"reasons":{"correct":"It agrees."},"errors":{"quality":"no verdict"},"latency_ms":412,` +
		`"input_tokens":9,"output_tokens":2,` +
		`"annotations":[{"user":"user1","blind":true,"best":"baseline","created_at":"2026-03-04T05:06:00Z"}]` + ending +
		`{"set":"faq.xlsx","row":2,"variant":"big",` + columns + `,"output":"","passages":[],` +
		`"scores":{},"reasons":{},"errors":{"app":"timed out"},"latency_ms":null` + ending
	if got := exported(t, x, eval.JSONL).String(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestDetailsHeadersStayUnique(t *testing.T) {
	for _, c := range []struct {
		variants      int
		columns, want string
	}{
		{1, "q,a,b", "set,row,q,a,b,output,passages,correct,correct reason,errors,latency_ms,first_token_ms"},
		{1, "Output,row,correct", "set,source: row,Output,row,correct,baseline: output,passages,baseline: correct,correct reason,"},
		{1, "q,output,baseline: output", "set,row,q,output,baseline: output,baseline: output (2),passages,"},
		{2, "q,a,baseline: output", "set,row,q,a,baseline: output,result: baseline: output,baseline: passages,baseline: correct,"},
	} {
		x := fixture.New(1, c.variants, fixture.Correct)
		x.Task.Frozen.Columns = strings.Split(c.columns, ",")
		header := csvRecords(t, x)[0]
		if got := strings.Join(header, ","); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(header)))) != len(header) {
			t.Errorf("repeated headers in %q", header)
		}
	}
}

func TestCSVHoldsEveryResultAndAnnotation(t *testing.T) {
	x := fixture.New(1, 2, fixture.Correct).Score(0, fixture.Correct, fixture.Failed).Score(1, fixture.Correct, 1).Prefer(1, "w")
	x.Rows[0].Results[1].Output.Passages = []string{"a < b", "退货"}
	x.Annotate(eval.Annotation{Variant: 1, UserID: 1, Rating: eval.Bad, Scores: map[string]float64{"correct": 0},
		Correction: "No."})
	x.Annotate(eval.Annotation{Variant: 1, UserID: 2, QueueID: 1, Tags: []string{"tone"}, Note: "Curt."})
	x.Annotate(eval.Annotation{Variant: eval.WholeRow, UserID: 1, Best: new(eval.BestTie)})
	records := csvRecords(t, x)
	for name, want := range map[string]string{
		"row": "2", "baseline: correct": "", "baseline: errors": "correct: no verdict", "baseline: latency_ms": "",
		"big: correct": "1", "big: correct reason": "It agrees.", "big: passages": `["a < b","退货"]`, "big: pairwise": "win",
		"big: rating": "bad", "big: correct by people": "0", "big: tags": "tone", "big: correction": "No.",
		"best variant":     "tie",
		"big: annotations": "user2 (blind): tags: tone; note: Curt.\nuser1: bad; correct = 0; correction: No.",
	} {
		if i := slices.Index(records[0], name); i < 0 || records[1][i] != want {
			t.Errorf("%s is not %q in %q", name, want, records)
		}
	}
}

func TestCSVCellsCannotBecomeFormulas(t *testing.T) {
	formulas := []string{"=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "\t1", "\n=1", "＝1", "-Inf", "- a list"}
	cells := append([]string{"-3.5", "+1e3", "a=b", "", "'quoted"}, formulas...)
	x := fixture.New(len(cells), 1).Fill(1, cells...)
	x.Task.Frozen.Columns[1] = "=header"
	for i, record := range csvRecords(t, x) {
		want := append([]string{"=header"}, cells...)[i]
		if i == 0 || slices.Contains(formulas, want) {
			want = "'" + want
		}
		if record[3] != want {
			t.Errorf("got %q, want %q", record[3], want)
		}
	}
}

func TestExportReportsAFailedWriteOrACancellation(t *testing.T) {
	x := fixture.Random(rand.New(rand.NewPCG(1, 1)), 5, 2)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	reader, closed := io.Pipe()
	reader.Close()
	for _, format := range eval.Formats {
		if err := Write(t.Context(), closed, format, x.Task, summarize(t, x), x, ""); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s, failed write: got %v", format, err)
		}
		if err := Write(cancelled, io.Discard, format, x.Task, summarize(t, x), x, ""); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: got %v", format, err)
		}
	}
}

func TestALargeWorkbookPassesThroughTheGivenFolder(t *testing.T) {
	x := fixture.Random(rand.New(rand.NewPCG(1, 1)), 600, 1)
	for _, row := range x.Rows {
		row.Row.Cells[0] = strings.Repeat("a", 30_000) // excelize keeps up to 16 MB of a sheet in memory
	}
	folder := &folderWatcher{dir: t.TempDir()}
	if err := Write(t.Context(), folder, eval.XLSX, x.Task, summarize(t, x), x, folder.dir); err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(folder.dir); err != nil || len(left) > 0 || !folder.used {
		t.Errorf("the folder was used: %t, and afterwards holds %v (%v)", folder.used, left, err)
	}
}

// folderWatcher is a writer that notes whether a folder held any file while it was being written to.
type folderWatcher struct {
	dir  string
	used bool
}

func (w *folderWatcher) Write(p []byte) (int, error) {
	files, err := os.ReadDir(w.dir)
	w.used = w.used || len(files) > 0
	return len(p), err
}

func summarize(t testing.TB, x *fixture.Results) *report.Summary {
	t.Helper()
	s, err := report.Summarize(t.Context(), x.Task, x)
	if err != nil {
		t.Fatal(err)
	}
	return s
}
