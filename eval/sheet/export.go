package sheet

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// This file knows Assay's own exports, which can be uploaded again as sets of recorded outputs.

// exportSheets are the sheets that an exported workbook opens with. The second holds the rows.
var exportSheets = []string{"Evaluation Task", "Task Details"}

// exportedColumn returns the index of an export's own "output" or "passages", or -1 if the table is no export or
// lacks the column. Ours follow the user's columns, which may have the same names.
func exportedColumn(headers []string, name string) int {
	if len(headers) < 2 || headers[0] != "set" || headers[1] != "row" {
		return -1
	}
	for i, header := range slices.Backward(headers) {
		if header == name || header == eval.BaselineName+": "+name {
			return i
		}
	}
	return -1
}

// unguard takes off the apostrophe with which an exported CSV file keeps a cell from being run as a formula.
func unguard(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.IndexByte("=+-@\t\r\n", cell[1]) >= 0 {
		return cell[1:]
	}
	return cell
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
	line.ForEach(func(key, value gjson.Result) bool {
		empty := value.Raw == "[]" || value.Raw == "{}"
		if !empty && !slices.Contains([]string{"set", "row", "variant", "columns", "output"}, key.Str) {
			o.put(objectKey{prefix + key.Str, true}, value)
		}
		return len(o.keys) <= eval.MaxSetColumns
	})
}
