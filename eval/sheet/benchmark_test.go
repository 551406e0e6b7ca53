package sheet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const benchmarkRows = 20_000

// benchmarkFile saves rows of about 1 KB, no two alike, with one of the writers.
func benchmarkFile(b *testing.B, writer string, rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the order was returned within thirty days, and its refund went to a card that had expired")
	sentence := func(length int) string {
		picked := make([]string, length)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	table := [][]string{{"id", "query", "reference", "output", "contexts"}}
	for i := range rows {
		table = append(table, []string{fmt.Sprint(i), sentence(15), sentence(25), sentence(50), sentence(100)})
	}
	var out bytes.Buffer
	if err := writers[writer](&out, table); err != nil {
		b.Fatal(err)
	}
	return save(b, out.String())
}

func benchmarkRead(b *testing.B, path string, rows int) {
	b.ReportAllocs()
	for b.Loop() {
		table, err := Open(path, "set", Options{})
		if err != nil {
			b.Fatal(err)
		}
		stats, err := table.Read(b.Context(), func(int, []string) error { return nil })
		if table.Close(); err != nil || stats.Rows != rows {
			b.Fatal(stats.Rows, err)
		}
	}
	b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
}

func benchmarkExcelize(b *testing.B, path string) {
	b.ReportAllocs()
	for b.Loop() {
		file, err := excelize.OpenFile(path)
		if err != nil {
			b.Fatal(err)
		}
		rows, err := file.Rows(file.GetSheetName(0))
		for err == nil && rows.Next() {
			_, err = rows.Columns()
		}
		if err != nil {
			b.Fatal(err)
		}
		rows.Close()
		file.Close()
	}
	b.ReportMetric(float64(benchmarkRows*b.N)/b.Elapsed().Seconds(), "rows/s")
}

// BenchmarkWorkbook compares the import with bare excelize streaming the same cells.
func BenchmarkWorkbook(b *testing.B) {
	for _, c := range [][2]string{{"inline", "Write"}, {"shared", "excelize"}} {
		path := benchmarkFile(b, c[1], benchmarkRows)
		b.Run(c[0]+"/assay", func(b *testing.B) { benchmarkRead(b, path, benchmarkRows) })
		b.Run(c[0]+"/excelize", func(b *testing.B) { benchmarkExcelize(b, path) })
	}
}

func BenchmarkText(b *testing.B) {
	for _, writer := range []string{"CSV", "JSONL", "JSON"} {
		for _, rows := range []int{1, benchmarkRows} {
			b.Run(fmt.Sprint(writer, "/", rows), func(b *testing.B) { benchmarkRead(b, benchmarkFile(b, writer, rows), rows) })
		}
	}
}
