package sheet

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
)

func TestJSON(t *testing.T) {
	const plain = "query|n\n1 a|1\n2 b|2"
	testReads(t, []readCase{
		{name: "lines", content: `{"query":"a","n":1}` + "\r\n" + `{"n":2,"query":"b"}`, want: plain},
		{name: "lone returns", content: `{"query":"a","n":1}` + "\r" + `{"Query ":"b","N":2}` + "\r", want: plain},
		{name: "array", content: "\ufeff [\n{\"query\":\"a\",\"n\":1},\n\n{\"query\":\"b\",\"n\":2}]\n", want: plain},
		{name: "indented", content: "{\n\"query\":\"a\",\"n\":1\n}\n{\n\"query\":\"b\",\"n\":2}", want: plain},
		{name: "blank lines count", content: "\n{\"query\":\"a\"}\n\n{\"query\":\"b\"}", want: "query\n2 a\n4 b"},
		{
			name:    "values as written",
			content: `{"query":"\u00e9\n","n":12345678901234567890.10,"t":true,"z":null,"m":NaN,"s":"NaN"}`,
			want:    "query|n|t|z|m|s\n1 é\n|12345678901234567890.10|true|||NaN",
		},
		{
			name:    "nested values",
			content: `{"query":"q","v": {"b": [1, "\u4e09 \ud83d\ude00\u0022\\u4e09"], "a": null}}`,
			want:    "query|v\n" + `1 q|{"b":[1,"三 😀\u0022\\u4e09"],"a":null}`,
		},
		{name: "repeated key", content: `{"query":"q","a":1,"a":2,"":3}`, want: "query|a|a 2|Column D\n1 q|1|2|3"},
	})
}

func TestJSONKeysThatAppearLate(t *testing.T) {
	content := strings.Repeat(`{"query":"q"}`+"\n", 70) + `{"query":"last","expected":"e","gold":"g"}`
	r := mustRead(t, content, Options{})
	equal(t, r.rows[70], []string{"last", "e", "g"})
	equal(t, r.Roles, eval.Roles{Query: "query", Reference: "expected"})
	equal(t, r.WithoutReference.Count, 70)
	equal(t, r.WithoutReference.First[:2], []int{1, 2})
	equal(t, mustRead(t, content, Options{Roles: eval.Roles{Reference: "Gold"}}).Roles.Reference, "gold")
}

func TestAKeyThatAppearsLateIsChecked(t *testing.T) {
	content := strings.Repeat(`{"query":"q"}`+"\n", 70) + `{"query":"q","history":[{"role":"user","content":"Hi"}]}
		{"query":"q","history":[{"role":"user","content":"Hi"},7]}`
	testRefusals(t, []refusal{{name: "history", content: content, want: "72"}})
}

func TestJSONRefusals(t *testing.T) {
	const row = `{"query":"q"}`
	var keys strings.Builder
	for i := range eval.MaxSetColumns {
		fmt.Fprintf(&keys, `{"query":"q","k%d":1}`+"\n", i)
	}
	testRefusals(t, []refusal{
		{name: "empty array", content: "[]", want: "is empty"},
		{name: "bad line", content: row + "\n" + `{"query":"q",}`, want: "Row 2 of set is not valid JSON"},
		{name: "cut line", content: row + "\n" + `{"query":"q`, want: "Row 2"},
		{name: "cut in a row", content: "[" + row + `,{"que`, want: "cut off at row 2"},
		{name: "cut after a row", content: "[" + row, want: "cut off"},
		{name: "two arrays", content: "[" + row + "][" + row + "]", want: "one array"},
		{name: "NaN in an array", content: `[{"query":NaN}]`, want: "write null"},
		{name: "strings", content: `["a","b"]`, want: "Row 1 of set is not a JSON object"},
		{name: "by column", content: `{"query":{"0":"a","1":"b"},"answer":{"0":"x","1":"y"}}`, want: "records"},
		{name: "lists by column", content: "{\n" + `"query":["a","b"]}`, want: "records"},
		{name: "huge row", content: `[{"query":"` + strings.Repeat("x", eval.MaxRowBytes+1<<20) + `"}]`, want: "16 MB"},
		{name: "many keys", content: keys.String(), want: "100 columns"},
	})
}

func TestRowsUnderAKey(t *testing.T) {
	const rows, plain = `[{"query":"a","n":1}, {"query":"b","n":2}]`, "query|n\n1 a|1\n2 b|2"
	const split = `{"train":[{"query":"t"}],"test":` + rows + `}`
	const either = `{"input":"file.csv","results":` + rows + `}`
	testReads(t, []readCase{
		{name: "alone", content: `{"data":` + rows + `}`, want: plain, note: `under the key "data"`},
		{name: "beside values", content: "\ufeff{\n\"名\": \"é\",\n\"data\" :\n " + rows + ",\n\"more\": false}\n", want: plain},
		{name: "deeper", content: `{"a":{"b":{"c":{"d":{"e":[]}}},"items":` + rows + `}}`, want: plain, note: `"a.items"`},
		{name: "beside another list", content: `{"schema":{"fields":[{"name":"n"}]},"data":` + rows + `}`, want: plain},
		{name: "named as a query is", content: `{"input":` + rows + `}`, want: plain},
		{name: "chosen", content: split, opts: Options{RowsKey: "test"}, want: plain},
		{name: "one row", content: `{"query":"q","contexts":[{"text":"c"}]}`, want: "query|contexts\n" + `1 q|[{"text":"c"}]`},
		{name: "one row, chosen", content: either, opts: Options{RowsKey: None}, want: "input|results\n1 file.csv|" + strings.ReplaceAll(rows, " ", "")},
		{name: "lines", content: `{"query":"q","v":[{"query":"x"}]}` + "\n" + `{"query":"r"}`, want: "query|v\n" + `1 q|[{"query":"x"}]` + "\n2 r|"},
	})
	testRefusals(t, []refusal{
		{name: "two lists", content: split, field: "rows_key", want: `"train", "test"`},
		{name: "two lists without queries", content: `{"a":[{"x":1}],"b":[{"y":1}]}`, field: "rows_key", want: `"a", "b"`},
		{name: "a row or a list", content: either, field: "rows_key", want: "could be one row"},
		{name: "no such key", content: split, opts: Options{RowsKey: "dev"}, field: "rows_key", want: `no list of objects under "dev"`},
		{name: "no query", content: `{"data":[{"prompt":"p"}]}`, field: "columns.query", want: `"prompt"`},
		{name: "not all objects", content: `{"data":[{"query":"q"},7]}`, want: "Row 2 of set is not a JSON object"},
		{name: "by column, beside a value", content: `{"version":1,"query":["a","b"]}`, want: "records"},
	})
}

func TestRowsUnderAKeyMayPassTheLimitForOneRow(t *testing.T) {
	row := `{"query":"` + strings.Repeat("x", 1<<20) + `"}`
	content := `{"data":[` + strings.Repeat(row+",", eval.MaxRowBytes>>20+1) + row + `]}`
	equal(t, mustRead(t, content, Options{}).Rows, eval.MaxRowBytes>>20+2)
	_, err := read(t, content[:len(content)-9], Options{})
	wantProblem(t, err, "", "not valid JSON")
}

func TestNestedFields(t *testing.T) {
	const row = `{"input":{"question":"q"},"output":{"gold":["x","y"],"a.b":{"c":7}}}`
	const lines = row + "\n" + row
	for _, content := range []string{lines, row, `{"examples":[` + row + `]}`} {
		r := mustRead(t, content, Options{Roles: eval.Roles{
			Query: "input.Question", Reference: "output.gold.1", Passages: "output.a.b.c",
		}})
		// The object that holds the reference is not guessed to be the output.
		equal(t, r.Roles, eval.Roles{Query: "input.Question", Reference: "output.gold.1", Passages: "output.a.b.c"})
		equal(t, r.rows[0][2:], []string{"q", "y", "7"})
	}

	g, err := ReadPreview(t.Context(), save(t, lines), "set", Options{})
	wantProblem(t, err, "columns.query", `such as "input.question"`)
	equal(t, g.Fields, []string{"input.question", "output.gold", "output.a.b.c"})

	r := mustRead(t, lines, Options{Roles: eval.Roles{Query: "input"}})
	equal(t, r.Columns, []string{"input", "output"})
	wantNote(t, r.Notes, `"output" holds objects`)

	_, err = read(t, lines, Options{Roles: eval.Roles{Query: "input.text"}})
	wantProblem(t, err, "columns.query", `no column "input.text"`)
	equal(t, mustRead(t, `{"a.b":"own","a":{"b":"inner"}}`, Options{Roles: eval.Roles{Query: "a.b"}}).rows[0],
		[]string{"own", `{"b":"inner"}`})
}
