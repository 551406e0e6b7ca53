package web

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval/draft"
	"assay/views/kit"
)

// differences lists the fields in which two values differ, going by their JSON.
func differences(saved, entered any) (list []kit.Difference) {
	var order []string
	texts := map[string][2]string{}
	for side, record := range []any{saved, entered} {
		eachField("", gjson.Parse(draft.JSONValue(record)), func(field, text string) {
			pair, known := texts[field]
			if !known {
				order = append(order, field)
			}
			pair[side] = strings.ReplaceAll(text, "\r\n", "\n") // as in a form, though not in an uploaded file
			texts[field] = pair
		})
	}
	for _, field := range order {
		if saved, entered := texts[field][0], texts[field][1]; saved != entered {
			list = append(list, differenceIn(field, saved, entered))
		}
	}
	return list
}

// eachField visits every text and number in a JSON value, under a name such as "scorers 2 › prompt".
func eachField(name string, value gjson.Result, visit func(name, text string)) {
	switch {
	case value.IsArray():
		for i, item := range value.Array() {
			eachField(name+" "+strconv.Itoa(i+1), item, visit)
		}
	case value.IsObject():
		for key, member := range value.ForEach {
			eachField(strings.TrimPrefix(name+" › "+strings.ReplaceAll(key.Str, "_", " "), " › "), member, visit)
		}
	default:
		visit(name, value.String())
	}
}

// differenceIn leaves out the lines that both texts have, unless only their order differs.
func differenceIn(field, saved, entered string) kit.Difference {
	savedLines, enteredLines := strings.Split(saved, "\n"), strings.Split(entered, "\n")
	onlySaved, onlyEntered := linesNotIn(savedLines, enteredLines), linesNotIn(enteredLines, savedLines)
	if strings.TrimSpace(onlySaved+onlyEntered) == "" {
		return kit.Difference{Field: field, Saved: saved, Entered: entered}
	}
	return kit.Difference{Field: field, Saved: onlySaved, Entered: onlyEntered}
}

// linesNotIn joins the lines that are left once each of others has been taken away.
func linesNotIn(lines, others []string) string {
	counts := map[string]int{}
	for _, line := range others {
		counts[line]++
	}
	return strings.Trim(strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		counts[line]--
		return counts[line] >= 0
	}), "\n"), "\n")
}
