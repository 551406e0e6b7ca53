//go:build linux

package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

// questions returns a set's cells, with its header.
func questions(rows int) [][]any {
	cells := [][]any{{"query", "reference", "topic", "output"}}
	for row := range rows {
		seed, chinese := uint64(row)*3, inChinese(row)
		query := fmt.Sprintf("%s#%d", prose(seed, 60, chinese), row)
		cells = append(cells, []any{query, prose(seed+1, 80, chinese), englishWords[row%20], answer(seed+2, row)})
	}
	return cells
}

// workbookOf is bare excelize, streaming.
func workbookOf(cells [][]any) []byte {
	file := excelize.NewFile()
	defer file.Close()
	stream := must(file.NewStreamWriter("Sheet1"))
	for i, row := range cells {
		check(stream.SetRow("A"+strconv.Itoa(i+1), row))
	}
	check(stream.Flush())
	return must(file.WriteToBuffer()).Bytes()
}

func readWorkbook(content []byte) {
	file := must(excelize.OpenReader(bytes.NewReader(content)))
	defer file.Close()
	rows := must(file.Rows("Sheet1"))
	for rows.Next() {
		must(rows.Columns())
	}
	check(rows.Close())
}

// transfer shows what an import or an export took, and returns the time.
func (s *scene) transfer(what string, do func()) (took time.Duration) {
	rise := s.peakRise(func() { took = timed(do) })
	within(what, took, 0)
	atMost(what+", rise in memory", rise, memoryTarget, "MiB")
	return took
}

func (s *scene) importWorkbook() (set string) {
	content := workbookOf(questions(s.rows))
	ours := s.transfer("import xlsx", func() { set = s.addSet("big.xlsx", content) })
	atMost("import xlsx, against bare excelize", ours.Seconds()/timed(func() { readWorkbook(content) }).Seconds(), 1.5, "x")
	return set
}

// files takes the cells for bare excelize from the CSV export, which has those of the workbook's details.
func (s *scene) files() {
	export := func(format string, out io.Writer) time.Duration {
		return s.transfer("export "+format, func() {
			s.stream(out, http.MethodGet, fmt.Sprintf("/api/v1/tasks/%d/export?format=%s", s.big, format), "", nil)
		})
	}
	var table bytes.Buffer
	export("csv", &table)
	ours := export("xlsx", io.Discard)

	var cells [][]any
	for _, record := range must(csv.NewReader(bytes.NewReader(bytes.TrimPrefix(table.Bytes(), []byte("\ufeff")))).ReadAll()) {
		row := make([]any, len(record))
		for i, text := range record {
			if number, err := strconv.ParseFloat(text, 64); err == nil {
				row[i] = number
			} else if text != "" {
				row[i] = text
			}
		}
		cells = append(cells, row)
	}
	atMost("export xlsx, against bare excelize", ours.Seconds()/timed(func() { workbookOf(cells) }).Seconds(), 1.5, "x")
}
