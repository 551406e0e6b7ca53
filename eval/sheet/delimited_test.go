package sheet

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"assay/eval"
)

func encode(e encoding.Encoding, text string) string {
	encoded, _ := e.NewEncoder().String(text)
	return encoded
}

func TestDelimited(t *testing.T) {
	const plain = "query|note\n2 a|b\n3 c|d"
	testReads(t, []readCase{
		{name: "commas", content: "query,note\na,b\nc,d", want: plain},
		{name: "semicolons", content: "query;note\r\na;b\r\nc;d\r\n", want: plain},
		{name: "tabs", content: "query\tnote\ra\tb\rc\td\r", want: plain},
		{name: "doubled returns", content: "query,note\r\r\na,b\r\r\nc,d\r\r\n", want: plain},
		{name: "all quoted, with a mark", content: "\ufeff\"query\",\"note\"\n\"a\",\"b\"\n\"c\",\"d\"", want: plain},
		{name: "spaces after commas", content: "query, note\na, b\nc, \"d\"", want: plain},
		{name: "trailing commas", content: "query,note,\na,b,\nc,d,\n,,\n", want: plain},
		{name: "separator line", content: "sep=;\nquery;note\na;b", want: "query|note\n3 a|b"},
		{name: "commas inside semicolons", content: "query;note\na, b, c;1,5", want: "query|note\n2 a, b, c|1,5"},
		{
			name: "rows count as in a spreadsheet", content: "query,note\n\"a\r\nb\",\"\"\"x\"\"\"\n\nc, d",
			want: "query|note\n2 a\r\nb|\"x\"\n4 c| d",
		},
		{
			name: "quotes as text", content: "query\tnote\n\"Emma\" is by whom?\ta 5\" disk",
			want: "query|note\n2 \"Emma\" is by whom?|a 5\" disk",
		},
		{name: "one column", content: "query\nWell, why; how?\n\"a, b\"", want: "query\n2 Well, why; how?\n3 a, b"},
		{name: "short rows", content: "query,a,b\nq\nr,1", want: "query|a|b\n2 q||\n3 r|1|"},
		{name: "cell past the header", content: "query,a\nq,x,y", want: "query|a|Column C\n2 q|x|y", note: "Column C"},
		{name: "title in brackets", content: "[Draft]\nquery,a\nq,x", want: "query|a\n3 q|x", note: "row 2"},
		{
			name: "joined files", content: "query,a\nq,x\n\ufeffquery,a\nr,y",
			want: "query|a\n2 q|x\n4 r|y", note: "code fence: row 3",
		},
		{
			name: "totals", content: "query,answer,n\ntotal,the sum,1\nTotal:,,1",
			want: "query|answer|n\n2 total|the sum|1", note: "code fence: row 3",
		},
		{name: "fenced", content: "```csv\nquery,a\nq,x\n```", want: "query|a\n3 q|x"},
		{name: "apostrophes stay", content: "query,a\n'=1,x", want: "query|a\n2 '=1|x"},
	})
}

func TestEncodings(t *testing.T) {
	const text, want = "问题\t答案\r\n多久？\t三天\r\n", "问题|答案\n2 多久？|三天"
	little, big := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	gbk, western := encode(simplifiedchinese.GBK, text), encode(charmap.Windows1252, "query\ntea\ncafé")
	testReads(t, []readCase{
		{name: "UTF-16 LE", content: encode(little, text), want: want},
		{name: "UTF-16 BE", content: encode(big, text), want: want},
		{name: "GBK", content: gbk, opts: Options{Encoding: "GBK"}, want: want},
		{name: "a mark outranks the option", content: "\ufeff" + text, opts: Options{Encoding: "big5"}, want: want},
		{name: "Western", content: western, opts: Options{Encoding: "cp1252"}, want: "query\n2 tea\n3 café"},
		{name: "JSON in UTF-16", content: encode(little, `{"问题":"多久？"}`), want: "问题\n1 多久？"},
	})
	testRefusals(t, []refusal{
		{name: "GBK", content: gbk, field: "encoding", want: "not UTF-8"},
		{name: "Western", content: western, field: "encoding", want: "row 3"},
		{name: "called UTF-8", content: western, opts: Options{Encoding: "utf-8"}, field: "encoding", want: "not UTF-8"},
		{name: "bad byte after a mark", content: "\ufeff" + western, field: "encoding", want: "not UTF-8"},
		{name: "late bad byte", content: "query\n" + strings.Repeat("q\n", 9000) + "\xe9", field: "encoding", want: "9002"},
		{name: "in JSON", content: "{\"query\":\"caf\xe9\"}", field: "encoding", want: "not UTF-8"},
		{name: "UTF-16 unmarked", content: encode(little, "query\na")[2:], field: "encoding", want: "utf-16le"},
		{name: "wrong one", content: western, opts: Options{Encoding: "gb18030"}, field: "encoding", want: "row 3"},
		{name: "unknown", content: text, opts: Options{Encoding: "ansi"}, field: "encoding", want: "not a known"},
	})
	for _, e := range Encodings {
		if _, err := htmlindex.Get(e.Name); err != nil {
			t.Errorf("%s: %v", e.Name, err)
		}
	}
}

func TestDelimitedRefusals(t *testing.T) {
	testRefusals(t, []refusal{
		{name: "empty", content: "", want: "is empty"},
		{name: "only blanks", content: "\ufeff\n \n", want: "is empty"},
		{name: "only separators", content: ",,\n,,\n", want: "is empty"},
		{name: "header alone", content: "query,reference\n", want: "no rows"},
		{name: "no queries", content: "query,a\n,x\n ,y", field: "columns.query", want: "empty in every row"},
		{name: "open quote", content: "query,a\nq,x\nr,\"y\ns,z\n", want: "row 3 of set opens with a quote that is not"},
		{name: "quote closed rows later", content: "query,a\nq,\"x\nr,\"y\"\n", want: "row 2"},
		{name: "backslashed quotes", content: "query,a\n\"say \\\"hi\\\"\",x", want: "double each quote"},
		{name: "comma in a sentence", content: "query,reference\nWell, why?,Because", want: "Row 2 has 3 cells"},
		{name: "comma in a number", content: "query,reference\nHow many?,1,000", want: "Row 2 has 3 cells"},
		{name: "a failed formula", content: "query,reference,note\nq,x,#N/A\nr,#N/A \ns,#N/A", want: `B4, under "reference"`},
		{name: "PDF", content: "%PDF-1.7", want: "a PDF document"},
		{name: "web page", content: "<html><table>", want: "a web page"},
		{
			name: "columns of a plain list", content: "Prompt\nWell, why?\nHow?\nA, b, c?\nSo, then?",
			field: "columns.query", want: `queries: "Prompt".`,
		},
		{
			name: "columns among semicolons", content: "Export\nPrompt;Gold\nWell, why, then?;x\nHow?;y\nWho?;z",
			field: "columns.query", want: `queries: "Prompt", "Gold".`,
		},
		{name: "huge row", content: "query\n" + strings.Repeat("x", eval.MaxRowBytes+1), want: "Row 2 is larger than 16 MB"},
		{name: "many columns", content: "query" + strings.Repeat(",a", eval.MaxSetColumns) + "\nq", want: "100 columns"},
	})
}
