package sheet

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/export"
)

// This file knows Assay's own exports, which can be uploaded again as sets of recorded outputs.

// exportSheets are the sheets that an exported workbook opens with. The second holds the rows.
var exportSheets = []string{"Evaluation Task", "Task Details"}

// exportedColumn returns the index of an export's own "output" or "passages", or -1 if the table is no export.
// Ours follow the user's columns, and are prefixed and numbered where those have the same names.
func exportedColumn(headers []string, name string) int {
	source := func(i int) string { return strings.TrimPrefix(unnumbered(headers[i]), "source: ") }
	if len(headers) < 2 || source(0) != "set" || source(1) != "row" {
		return -1
	}
	for i, header := range slices.Backward(headers) {
		if strings.TrimPrefix(strings.TrimPrefix(unnumbered(header), "result: "), eval.BaselineName+": ") == name {
			return i
		}
	}
	return -1
}

func unnumbered(header string) string {
	header, _, _ = strings.Cut(header, " (")
	return header
}

// undefuse takes off the apostrophes with which an exported CSV file keeps cells from being run as formulas.
func undefuse(cells []string) {
	for i, cell := range cells {
		if text, ok := strings.CutPrefix(cell, "'"); ok && export.Defuse(text) == cell {
			cells[i] = text
		}
	}
}

// resultOf returns the set and row that a line of exported results is about, or "" for any other object.
func resultOf(object gjson.Result) string {
	if !strings.Contains(object.Raw, `"variant"`) || !object.Get("columns").IsObject() || !object.Get("variant").Exists() {
		return ""
	}
	return object.Get("set").Raw + object.Get("row").Raw
}

// putResult lays out a result line as the exported table does: set, row, the user's columns, then ours.
// A line that continues the row adds only its variant's columns, under the variant's name.
func (o *objectRows) putResult(line gjson.Result, continues bool) {
	laidOut := []string{"set", "row", "variant", "columns", "history", "output", "passages"}
	prefix := line.Get("variant").Str + ": "
	if !continues {
		o.put(objectKey{"set", true}, line.Get("set"))
		o.put(objectKey{"row", true}, line.Get("row"))
		o.putAll(line.Get("columns"))
		if prefix = ""; o.folded[objectKey{name: "output"}] != nil || o.folded[objectKey{name: "passages"}] != nil {
			prefix = eval.BaselineName + ": "
		}
		o.put(objectKey{"variant", true}, line.Get("variant"))
	}
	o.put(objectKey{prefix + "output", true}, line.Get("output"))
	o.put(objectKey{prefix + "passages", true}, filled(line.Get("passages")))
	line.ForEach(func(key, value gjson.Result) bool {
		if filled(value).Exists() && !slices.Contains(laidOut, key.Str) {
			o.put(objectKey{prefix + key.Str, true}, value)
		}
		return len(o.keys) <= eval.MaxSetColumns
	})
}

// filled returns a value, or none in place of null and of an empty list or object.
func filled(value gjson.Result) gjson.Result {
	if value.Type == gjson.Null || value.Raw == "[]" || value.Raw == "{}" {
		return gjson.Result{}
	}
	return value
}
