package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/sheet"
)

func TestPasteGivesTheRowsOrSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	header := eval.NewHeader([]string{"Prompt", "reference", "topic"}, eval.Roles{Query: "Prompt", Reference: "reference"})
	for pasted, want := range map[string]string{
		"a\tb\tc\r\nd\t\t\r\n":                      `[["a" "b" "c"] ["d" "" ""]]`,
		"\"two\nlines\"\t\"a \"\"b\"\"\tc\"\t5\" x": `[["two\nlines" "a \"b\"\tc" "5\" x"]]`,
		"a\tb\tc\t\t\n\t\t\n":                       `[["a" "b" "c"]]`,
		"Topic\tprompt\nc\ta":                       `[["a" "" "c"]]`,
		"question\tground_truth\t\na\tb\t":          `[["a" "b" ""]]`,
		"a\ttopic\tc":                               `[["a" "topic" "c"]]`,
		"a\tb":                                      `row 1 has 2 cells, but the set has 3 columns: "Prompt", "reference", "topic"`,
		"a\tb\tc\nd\te\tf\tg":                       `row 2 has 4 cells`,
		"Prompt\tnote\tlevel\na\tb\tc":              `no column for "note", "level"`,
		"Prompt\tprompt\na\tb":                      `no column for "prompt"`,
		"reference\ttopic\na\tb":                    `lacks "Prompt"`,
		"Prompt\na\tb":                              `row 2 has text in a column without a header`,
		"Prompt\treference\n":                       `a header but no rows`,
		"\"open\tb\tc":                              `quote that is not closed`,
		" \n":                                       `nothing to paste`,
	} {
		rows, err := sheet.ReadPaste(pasted, header)
		got := fmt.Sprintf("%q", rows)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", pasted, got, want)
		}
	}
}
