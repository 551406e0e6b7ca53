package sheet

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval"
)

func each(rows [][]string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
}

// writers save a table, whose first row is the header, in every format.
var writers = map[string]func(w io.Writer, table [][]string) error{
	"Write":    func(w io.Writer, table [][]string) error { return Write(w, table[0], each(table[1:])) },
	"excelize": writeShared,
	"CSV":      func(w io.Writer, table [][]string) error { return writeDelimited(w, table, ',') },
	"TSV":      func(w io.Writer, table [][]string) error { return writeDelimited(w, table, '\t') },
	"CSV;":     func(w io.Writer, table [][]string) error { return writeDelimited(w, table, ';') },
	"JSONL":    func(w io.Writer, table [][]string) error { return writeObjects(w, table, "", "\n", "") },
	"JSON":     func(w io.Writer, table [][]string) error { return writeObjects(w, table, "[", ",", "]") },
}

func writeShared(w io.Writer, table [][]string) error {
	file := excelize.NewFile()
	defer file.Close()
	for i, row := range table {
		if err := file.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			return err
		}
	}
	return file.Write(w)
}

func writeDelimited(w io.Writer, table [][]string, separator rune) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	return out.WriteAll(table)
}

func writeObjects(w io.Writer, table [][]string, before, between, after string) error {
	objects := make([]string, len(table)-1)
	for i, row := range table[1:] {
		members := make([]string, len(row))
		for j, cell := range row {
			value, _ := json.Marshal(cell)
			members[j] = fmt.Sprintf("%q:%s", table[0][j], value)
		}
		objects[i] = "{" + strings.Join(members, ",") + "}"
	}
	_, err := io.WriteString(w, before+strings.Join(objects, between)+after)
	return err
}

func randomTable(random *rand.Rand, pieces []string) [][]string {
	header := []string{"query", "Reference", "note", "备注", "a b"}[:1+random.IntN(5)]
	random.Shuffle(len(header), func(i, j int) { header[i], header[j] = header[j], header[i] })
	table := [][]string{header}
	for range 1 + random.IntN(70) {
		row := make([]string, len(header))
		for i := range row {
			for n := random.IntN(4); n > 0 || header[i] == "query" && eval.Blank(row[i]); n-- {
				row[i] += pieces[random.IntN(len(pieces))]
			}
		}
		table = append(table, row)
	}
	return table
}

func TestTablesReadBack(t *testing.T) {
	pieces := []string{
		"a", "question", "output", " ", ",", ";", "\t", "\n", "\r\n", "\r", `"`, "'", "=1+1", "007", "12%", "三", "😀",
		"<b>&amp;", "]]>", "\\", "{", "[", "\u2028", `<mergeCell ref="A2:A9"/>`,
	}
	for name, write := range writers {
		t.Run(name, func(t *testing.T) {
			pieces := pieces
			if name != "excelize" { // It does not write these faithfully.
				pieces = append(pieces, "_x000D_", "_x005F_", "_x", "\x1b", "\uffff")
			}
			for seed := range uint64(40) {
				table := randomTable(rand.New(rand.NewPCG(seed, 7)), pieces)
				var out bytes.Buffer
				if err := write(&out, table); err != nil {
					t.Fatal(err)
				}
				r := mustRead(t, out.String(), Options{})
				if equal(t, append([][]string{r.Columns}, r.rows...), table); t.Failed() {
					t.Fatalf("seed %d", seed)
				}
			}
		})
	}
}

func TestWrite(t *testing.T) {
	long := strings.Repeat("长", 40_000)
	var out bytes.Buffer
	if err := Write(&out, []string{"query", "a"}, each([][]string{{"=1 & <2>", long}})); err != nil {
		t.Fatal(err)
	}
	if got := mustRead(t, out.String(), Options{}).rows[0][1]; got != long {
		t.Errorf("a cell of %d bytes came back with %d", len(long), len(got))
	}
	file, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, _ := file.GetCellValue("Set", "A2")
	equal(t, text, "=1 & <2>")

	broken := errors.New("no more rows")
	equal(t, Write(io.Discard, []string{"query"}, func(yield func([]string, error) bool) { yield(nil, broken) }), broken)
}

func TestTemplates(t *testing.T) {
	for kind, want := range map[TemplateKind]eval.Roles{
		TemplateBasic: {Query: "query", Reference: "reference_output"},
		TemplateRAG:   {Query: "question", Reference: "standard_answer", Output: "model_answer", Passages: "recall_docs"},
	} {
		var out bytes.Buffer
		if err := WriteTemplate(t.Context(), &out, kind); err != nil {
			t.Fatal(err)
		}
		r := mustRead(t, out.String(), Options{})
		equal(t, r.Stats, Stats{Columns: templateRows(t.Context(), kind)[0], Roles: want, Rows: 2})

		file, err := excelize.OpenReader(&out)
		if err != nil {
			t.Fatal(err)
		}
		id, _ := file.GetCellStyle("Set", "B500")
		if style, err := file.GetStyle(id); err != nil || style.NumFmt != 49 {
			t.Errorf("%s: an empty cell is not formatted as text: %+v, %v", kind, style, err)
		}
		file.Close()
	}
	if err := WriteTemplate(t.Context(), io.Discard, "other"); !errors.Is(err, eval.ErrNotFound) {
		t.Errorf("unknown kind: %v", err)
	}
}
