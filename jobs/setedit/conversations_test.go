package setedit_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
	"assay/jobs/setedit"
)

func TestNoEditMakesAConversationTooLong(t *testing.T) {
	t.Parallel()
	csv := "conversation,query,topic,history\n"
	for turn := range eval.MaxTurns {
		csv += fmt.Sprintf("long,Turn %d,shop,\n", turn)
	}
	b := newBench(t, csv+`short,Hello,shop,"[[""Hi"", ""Hello""]]"`)
	longHistory := "[" + strings.Repeat(`["Hi", "Hello"],`, eval.MaxTurns-1) + `["Hi", "Hello"]]`
	for _, e := range []edit{
		{Add: []cells{{"conversation": "long", "query": "One more"}}},
		{Paste: "conversation\tquery\nlong\tOne more"},
		{Change: changes{{Row: 202, Cells: cells{"conversation": "long", "history": ""}}}},
		{Change: changes{{Row: 202, Cells: cells{"history": longHistory}}}},
		{Roles: eval.Roles{Conversation: "topic", History: "-"}},
	} {
		_, err := setedit.Apply(t.Context(), b.w, b.set.ID, e)
		b.wantRefused(err, "at most 200 turns")
	}
	_, err := setedit.ApplyFile(t.Context(), b.w, b.set.ID, nil, b.file("conversation,query\nlong,One more\n", false))
	b.wantRefused(err, "at most 200 turns")
	b.apply(edit{Delete: []int{2}, Add: []cells{{"conversation": "long", "query": "One more"}}})
	b.want("rows", b.set.Rows, eval.MaxTurns+1)
}
