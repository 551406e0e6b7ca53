package sheet

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
)

func TestHeader(t *testing.T) {
	testReads(t, []readCase{
		{name: "title", content: "Refund questions\n\nquery,a\nq,x", want: "query|a\n4 q|x", note: "header is in row 3"},
		{name: "title like a header", content: "Question\nquestion,a\nq,x", want: "question|a\n3 q|x"},
		{name: "notes, then a gap", content: "By,us\nOn,Monday\n\nquery,a\nq,x", want: "query|a\n5 q|x"},
		{name: "notes, no gap", content: "By,us\nquery,answer\nq,x", want: "query|answer\n3 q|x"},
		{name: "notes above a wider table", content: "By,us,\nid,query,a\n1,q,x", want: "id|query|a\n3 1|q|x"},
		{
			name: "legend", content: "query,what to ask\nanswer,what to expect\n\nquery,answer\nq,x",
			want: "query|answer\n5 q|x",
		},
		{
			name: "data that looks like a header", content: "query,a,b\nq,x,y\nr,input,output",
			want: "query|a|b\n2 q|x|y\n3 r|input|output",
		},
		{name: "not at A1", content: ",,\n,query,a\n,q,x", want: "query|a\n3 q|x"},
		{name: "stray space", content: "\" Best\n Answer \",\u00a0QUERY\u200b\nx,q", want: "Best Answer|QUERY\n2 x|q"},
		{name: "index of pandas", content: ",query\n0,q", want: "Column A|query\n2 0|q", note: "without a header"},
		{
			name: "duplicates", content: "query,a,A,a_2,Query\n1,2,3,4,5",
			want: "query|a|A 3|a_2|Query 2\n2 1|2|3|4|5", note: `"query" was taken, not "Query 2"`,
		},
		{
			name: "found by the user's name", content: "By,us\nPrompt,a\nq,x",
			opts: Options{Roles: eval.Roles{Query: "prompt"}}, want: "Prompt|a\n3 q|x",
		},
		{name: "given", content: "query,old\nquery,new\nq,x", opts: Options{HeaderRow: 2}, want: "query|new\n3 q|x"},
		{
			name: "given far down", content: strings.Repeat("note\n", 80) + "query,a\nq,x",
			opts: Options{HeaderRow: 81}, want: "query|a\n82 q|x",
		},
	})
	testRefusals(t, []refusal{
		{name: "no query", content: "Prompt,Gold\nq,x", field: "columns.query", want: `"Prompt", "Gold"`},
		{name: "header or data", content: "Prompt,Kind\nq,task\nr,question\ns,task", field: "header_row", want: "to 3"},
		{name: "empty row", content: "\nquery\nq", opts: Options{HeaderRow: 1}, field: "header_row", want: "is empty"},
		{name: "past the end", content: "query\nq", opts: Options{HeaderRow: 9}, field: "header_row", want: "row 9"},
		{name: "negative", content: "query\nq", opts: Options{HeaderRow: -1}, field: "header_row", want: "from 1"},
		{
			name: "unknown name", content: "query,a\nq,x", opts: Options{Roles: eval.Roles{Output: "b"}},
			field: "columns.output", want: `no column "b". The columns are "query", "a"`,
		},
		{
			name: "query switched off", content: "query\nq", opts: Options{Roles: eval.Roles{Query: None}},
			field: "columns.query", want: "holds the queries",
		},
	})
}

func TestColumnThatStartsLate(t *testing.T) {
	r := mustRead(t, ",query,,a\n"+strings.Repeat(",q,,x\n", 60)+"left,q,mid,x", Options{})
	equal(t, r.Columns, []string{"query", "a", "Column A", "Column C"})
	equal(t, r.rows[60], []string{"q", "x", "left", "mid"})
}

func TestRoles(t *testing.T) {
	for _, c := range []struct {
		content string
		given   eval.Roles
		want    string
	}{
		{"Retrieved Contexts,RESPONSE,User_Input,groundtruth\n1,2,3,4", eval.Roles{},
			"User_Input|groundtruth|RESPONSE|Retrieved Contexts"},
		{"用户问题,标准答案,模型回答,召回文档\n1,2,3,4", eval.Roles{}, "用户问题|标准答案|模型回答|召回文档"},
		{"question,answer\n1,2", eval.Roles{}, "question|answer||"},
		{"question,answer,output\n1,2,3", eval.Roles{}, "question|answer|output|"},
		{"question,answer,expected\n1,2,3", eval.Roles{}, "question|expected|answer|"},
		{"question,answer,expected\n1,2,", eval.Roles{}, "question||answer|"},
		{"question,answer,gold\n1,2,3", eval.Roles{Reference: "GOLD"}, "question|gold|answer|"},
		{"question,answer\n1,2", eval.Roles{Output: "answer"}, "question||answer|"},
		{"question,answer,expected\n1,2,3", eval.Roles{Reference: None}, "question||answer|"},
		{"input,query,expected,reference\n1,2,3,4", eval.Roles{}, "query|reference||"},
		{"query,reference,expected\n1, ,3", eval.Roles{}, "query|expected||"},
		{"question,standard_answer,recall_docs,model_answer\n1,,,", eval.Roles{}, "question|||"},
		{"question,contexts,answer\n1,2,3", eval.Roles{}, "question||answer|contexts"},
		{"问题,召回文档,答案\n1,2,3", eval.Roles{}, "问题||答案|召回文档"},
		{"question,docs,answer\n1,2,3", eval.Roles{Passages: "docs"}, "question||answer|docs"},
		{"question,contexts,answer,response\n1,2,3,4", eval.Roles{}, "question|answer|response|contexts"},
		{"question,contexts,answer\n1,2,3", eval.Roles{Reference: "answer"}, "question|answer||contexts"},
		{"question,contexts,answer\n1,2,3", eval.Roles{Output: None}, "question|answer||contexts"},
		{"input,context,retrieval_context\n1,2,3", eval.Roles{}, "input|||retrieval_context"},
		{"input,context,retrieved_contexts\n1,2,3", eval.Roles{}, "input|||retrieved_contexts"},
		{"query,answer,retriever_resources\n1,2,3", eval.Roles{}, "query||answer|retriever_resources"},
		{"query,context\n1,2", eval.Roles{Query: "context"}, "context|||"},
	} {
		names := mustRead(t, c.content, Options{Roles: c.given}).Roles.Names()
		if got := strings.Join(names[:eval.BasicRoles], "|"); got != c.want {
			t.Errorf("%q with %+v: got %s, want %s", c.content, c.given, got, c.want)
		}
	}
}

func TestStats(t *testing.T) {
	r := mustRead(t, "query,reference,output\na,x,o\n\u00a0,x,o\n\nb,,o\nc,x,\n", Options{})
	equal(t, r.Rows, 3)
	equal(t, r.Skipped, eval.RowNumbers{Count: 1, First: []int{3}})
	equal(t, r.WithoutReference, eval.RowNumbers{Count: 1, First: []int{5}})
	equal(t, fmt.Sprint(r.Notes), "[There is no recorded output in row 6.]")

	r = mustRead(t, "query,reference\na,\nb,", Options{})
	equal(t, r.WithoutReference, eval.RowNumbers{})
	wantNote(t, r.Notes, "no reference")
}

func TestAColumnHasOneRole(t *testing.T) {
	_, err := read(t, "question,answer\n1,2", Options{Roles: eval.Roles{Reference: "answer", Output: "ANSWER"}})
	wantProblem(t, err, "columns.output", `"answer" cannot be both the reference and the output`)
	wantNote(t, mustRead(t, "question,contexts,answer\n1,2,3", Options{}).Notes, `"answer" was taken as the recorded output`)
}

func TestNotesUnderTheTable(t *testing.T) {
	const table, rows = "query,a\nq,x\nr,y\n", "query|a\n2 q|x\n3 r|y"
	testReads(t, []readCase{
		{name: "one", content: table + "\nChecked in May", want: rows, note: "note under the table: row 5"},
		{name: "several", content: table + ",\nNotes:,\n\n* By Ann\n", want: rows, note: "note under the table: rows 5, 7"},
		{name: "after a total", content: table + "\nTotal,2\nIn euros", want: rows, note: "note under the table: row 6"},
		{name: "in a workbook", content: oneSheet(grid("query|a", "q|x", "r|y", "|", "* Note")).String(), want: rows, note: "row 5"},
		{name: "no blank row", content: table + "s", want: rows + "\n4 s|"},
		{name: "the table goes on", content: table + "\ns\nt,z", want: rows + "\n5 s|\n6 t|z"},
		{name: "one column", content: "query\nq\n\nr", want: "query\n2 q\n4 r"},
		{name: "JSON", content: `{"query":"q","a":1}` + "\n\n" + `{"query":"r"}`, want: "query|a\n1 q|1\n3 r|"},
		{
			name: "most rows are as bare", content: "query,a\nq,x\nr\ns\n\nt",
			want: "query|a\n2 q|x\n3 r|\n4 s|\n6 t|", note: "read as queries: row 6",
		},
	})
	r := mustRead(t, table+"\n"+strings.Repeat("s\n", maxFootnotes+2), Options{})
	equal(t, r.Rows, maxFootnotes+4)
	wantNote(t, r.Notes, "read as queries: rows 5, 6, 7")
}

func TestReferencesThatAreListsAreCounted(t *testing.T) {
	const lines = `{"query":"a","reference":"","expected":["x","y"],"contexts":["c"]}
		{"query":"b","expected":"['x']"}
		{"query":"c","expected":"[citation needed]"}`
	equal(t, mustRead(t, lines, Options{}).ListReferences, 2)
	equal(t, mustRead(t, lines, Options{Roles: eval.Roles{Reference: None}}).ListReferences, 0)
}

func TestAnEmptyListOfAcceptableAnswersIsListedAsNoReference(t *testing.T) {
	const table = "query,reference\na,['x']\nb,[]"
	equal(t, mustRead(t, table, Options{ReferenceList: eval.ReferenceAny}).WithoutReference.First, []int{3})
	equal(t, mustRead(t, table, Options{ReferenceList: eval.ReferenceWhole}).WithoutReference.Count, 0)
}
