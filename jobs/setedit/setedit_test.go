package setedit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/jobs/setedit"
)

const fourRows = "query,reference\na,1\nb,2\nc,3\nd,4\n"

func TestVersionsShareRowsUntilTheSetIsDeleted(t *testing.T) {
	t.Parallel()
	b, ctx := newBench(t, fourRows), t.Context()
	b.apply(edit{Change: changes{{Row: 3, Cells: cells{"Reference": "two"}}}, Delete: []int{5}, Add: []cells{{"query": "e"}, {}}})
	b.want("version 1", b.rows(1), "2:a|1 3:b|two 4:c|3 6:e|")
	b.want("what it says", b.set.Change.Words().String(), "1 changed, 1 added, 1 removed")
	b.apply(edit{Delete: []int{6}, AddColumns: []string{"passages"}, Paste: "f\t6\tp"})
	b.want("version 2", b.rows(2), "2:a|1| 3:b|two| 4:c|3| 7:f|6|p")
	b.want("the new column's role", b.set.Roles.Passages, "passages")
	b.apply(edit{Change: changes{{Row: 2, Cells: cells{"query": "a"}}}})
	b.want("the version after an edit that changes nothing", b.set.Version, 2)
	b.set = must(setedit.Restore(ctx, b.w, b.set.ID, 0, new(2)))
	b.apply(edit{Add: []cells{{"query": "g"}}})
	b.want("the restored rows", b.rows(4), "2:a|1 3:b|2 4:c|3 5:d|4 8:g|")
	b.want("stored rows", b.stored("rows"), 8)

	task := &eval.Frozen{Sets: []eval.TaskSet{{ID: b.set.ID, Version: 1, Rows: 4}}, Rows: 4, Columns: b.set.Columns}
	b.want("a task's rows", spell(must(b.w.RowsOf(task).Rows(ctx, []int{0, 1, 2, 3}))), b.rows(1))
	b.want("its column", must(b.w.RowsOf(task).Column(ctx, "reference")), []string{"1", "two", "3", ""})
	b.want("deleting", []error{b.w.DeleteSet(ctx, b.set.ID), b.db.Purge(ctx, func() []int64 { return nil })}, []error{nil, nil})
	b.want("what the purge leaves", b.stored("rows")+b.stored("set_versions"), 0)
}

func TestBadEditsChangeNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t, "query,reference,note\na,1,\nb,2,x\n")
	must(setedit.Create(t.Context(), b.w, "taken", nil, eval.Roles{}))
	good := []cells{{"query": "fine"}}
	var columns []string
	for i := range eval.MaxSetColumns {
		columns = append(columns, fmt.Sprint(i))
	}
	for want, e := range map[string]edit{
		"Row 2 would have no query. Fill in its “query”": {Change: changes{{Row: 2, Cells: cells{"query": " "}}}},
		"Row 2 would have no query. Fill in its “note”":  {Roles: eval.Roles{Query: "note"}, Add: []cells{{"note": "n"}}},
		"New row 2 has no query":                         {Add: []cells{good[0], {"reference": "r"}}},
		"no row 9":                                       {Delete: []int{9}},
		"no column “nope”":                               {Add: []cells{{"nope": "x"}}},
		"already has a column":                           {AddColumns: []string{"No_te"}},
		"at most 100 columns":                            {AddColumns: columns},
		"two roles":                                      {Roles: eval.Roles{Output: "reference"}},
		"which column holds the queries":                 {Roles: eval.Roles{Query: "-"}},
		"already named “taken”":                          {Name: new("taken"), Add: good},
		"has 2 cells":                                    {Add: good, Paste: "x\ty"},
		"larger than 16 MB":                              {Add: []cells{good[0], {"query": strings.Repeat("x", eval.MaxRowBytes+1)}}},
		"Someone else":                                   {Version: new(7), Add: good},
	} {
		_, err := setedit.Apply(t.Context(), b.w, b.set.ID, e)
		b.wantRefused(err, want)
		b.want("stored rows after "+want, b.stored("rows"), 2)
	}
}

func TestOnlyOneOfSeveralEditsOfAVersionIsSaved(t *testing.T) {
	t.Parallel()
	b := newBench(t, fourRows)
	var saved atomic.Int32
	var authors sync.WaitGroup
	for i := range 6 {
		authors.Go(func() {
			if _, err := setedit.Apply(t.Context(), b.w, b.set.ID, edit{Version: new(0), Paste: fmt.Sprint(i, "\tr")}); err == nil {
				saved.Add(1)
			}
		})
	}
	authors.Wait()
	b.want("saves and stored rows", []int{int(saved.Load()), b.stored("rows")}, []int{1, 5})
}

func TestRandomEditsKeepTheCountsOfAFullReading(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		texts := []string{"", "", " ", "x", "[]", "['p']"}
		pick := func(int) string { return texts[random.IntN(len(texts))] }
		b := newBench(t, numberedCSV([]int{2, 130}[seed%2], pick))
		b.apply(edit{Roles: eval.Roles{Reference: "reference"}, ReferenceList: []eval.ReferenceList{"", "any", "whole"}[seed%3]})
		for range 25 {
			var e edit
			for _, row := range must(b.w.SetRows(t.Context(), b.set, 0, b.set.Rows)) {
				switch random.IntN(min(2+b.set.Rows, 20)) {
				case 0:
					e.Delete = append(e.Delete, row.Number)
				case 1:
					e.Change = append(e.Change, setedit.RowChange{Row: row.Number, Cells: cells{"reference": pick(0), "output": pick(0)}})
				}
			}
			e.Add = slices.Repeat([]cells{{"query": "q", "reference": pick(0), "output": pick(0)}}, random.IntN(2))
			b.apply(e)
			var tally eval.SetTally
			for _, row := range must(b.w.SetRows(t.Context(), b.set, 0, b.set.Rows)) {
				tally.Add(row)
			}
			counted := b.set
			tally.Describe(&counted)
			b.want(fmt.Sprint("seed ", seed), b.set, counted)
		}
	}
}

func TestRebaseLosesNothingThatWasTyped(t *testing.T) {
	t.Parallel()
	b := newBench(t, fourRows)
	mine := edit{Version: new(0), Delete: []int{5}, Add: []cells{{"query": "e", "reference": "5"}, {"query": "f"}}, Change: changes{
		{Row: 2, Cells: cells{"reference": "one"}}, {Row: 3, Cells: cells{"reference": "two"}}, {Row: 4, Cells: cells{"reference": "three"}},
	}}
	b.applyFile("query,reference\nnew,0\nd,4\nb,theirs\na,1\ne,5\n", true)
	rebased, notes, err := setedit.Rebase(t.Context(), b.w, b.set, mine)
	b.want("the notes", fmt.Sprint(notes, err), "[In row 4, “reference” has been changed to “theirs”. Saving puts your text in its place. "+
		"Row 4 is gone or has another query, so your version of it is a new row. 1 of your new rows is already saved.] <nil>")
	b.apply(rebased)
	b.want("the rows", b.rows(2), "2:new|0 4:b|two 5:a|one 6:e|5 7:c|three 8:f|")
}

// BenchmarkOneCell edits 100,000 rows. The first ones lack a reference, and so does the last.
func BenchmarkOneCell(t *testing.B) {
	b := newBench(t, numberedCSV(100_000, func(i int) string { return map[bool]string{true: "right"}[i >= 50 && i < 99_999] }))
	for i := 0; t.Loop(); i++ {
		b.apply(edit{Change: changes{{Row: 2 + i%40, Cells: cells{"reference": fmt.Sprint(i)}}}})
	}
	b.want("stored rows", b.stored("rows"), 100_000+b.set.Version)
}
