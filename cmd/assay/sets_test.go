package main

import (
	"strings"
	"testing"
)

const equalsReference = `scorers: [{name: same, kind: rule, rules: [{op: equals, value: "{{reference}}"}]}]` + "\n"

// recordedTask writes a set, and a task file for it that scores recorded outputs unless rest names an application.
func (f folder) recordedTask(set, rest string) {
	if !strings.Contains("\n"+rest, "\napp:") {
		rest += "\napp: {kind: recorded}"
	}
	f.write("set", set)
	f.write("task.yaml", "sets: [set]\n"+rest)
}

func TestRunScoresTheRowsAndColumnsThatWereMeant(t *testing.T) {
	const cities = `{"question":"a","reference":["New York","NYC"],"output":"NYC"}
		{"question":"b","reference":["Paris"],"output":"Rome"}`
	for _, c := range []struct {
		name, set, task, said string
		mean                  float64
	}{
		{
			"a footnote", "question,reference,output\na,x,x\nb,x,y\n\n* Checked in May\n", equalsReference,
			"note under the table: row 5", 0.5,
		},
		{
			"an answer beside passages", "question,contexts,answer\na,p,yes\nb,p,no\n",
			`scorers: [{name: same, kind: rule, rules: [{op: equals, value: "yes"}]}]`, "taken as the recorded output", 0.5,
		},
		{
			"an answer that is named as the output", "question,answer\na,yes\nb,no\n",
			`columns: {output: "answer"}` + "\n" + `scorers: [{name: same, kind: rule, rules: [{op: equals, value: "yes"}]}]`, "", 0.5,
		},
		{
			"nested fields under a key",
			`{"train":[{"in":{"q":"t"}}],"test":[{"in":{"q":"a"},"gold":{"text":"x"},"output":"x"},{"in":{"q":"b"},"gold":{"text":"x"},"output":"y"}]}`,
			equalsReference + "rows_key: test\ncolumns: {query: in.q, reference: gold.text}", "", 0.5,
		},
		{"any item", cities, equalsReference + "reference_list: any", "", 0.5},
		{"the whole list", cities, equalsReference + "reference_list: whole", "", 0},
		{"lists that no scorer reads", cities, `scorers: [{name: same, kind: rule, rules: [{op: equals, value: NYC}]}]`, "", 0.5},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFolder(t)
			f.recordedTask(c.set, c.task)
			for range 2 { // the second run finds the set stored
				got := f.run(0, "--json")
				metric := got.summary().Variants[0].Metrics["same"]
				if *metric.Mean != c.mean || metric.Scored != 2 || !strings.Contains(got.stderr, c.said) {
					t.Errorf("mean %v of %d rows\n%s", *metric.Mean, metric.Scored, got.stderr)
				}
			}
		})
	}
}

func TestRunRefusesToGuessOrToScoreAnOutputAgainstItself(t *testing.T) {
	const plain, rag = "question,answer,other\na,x,y\n", "question,contexts,answer\na,p,x\n"
	for _, c := range []struct{ name, set, task, want string }{
		{"both roles", plain, "columns: {reference: answer, output: answer}", "cannot be both the reference and the output"},
		{"no output", plain, "", `columns: {output: "answer"}`},
		{"the recorded column", plain, "app: {kind: recorded, column: answer}", "scored against itself"},
		{
			"a variant's column", plain, "columns: {output: other}\ncompare: {variants: [{app: {column: answer}}]}",
			"compare.variants[0].app: The column “answer” is the set’s reference",
		},
		{"the passages", rag, "app: {kind: recorded, passages_column: answer}", "both the output and its passages"},
		{"no reference is left", rag, equalsReference, "columns: {reference: NAME}"},
		{"a rule on the column", rag, `scorers: [{kind: rule, rules: [{op: equals, value: "{{Answer}}"}]}]`, "with itself"},
		{"a rule on the output", rag, `scorers: [{kind: rule, rules: [{op: contains_any, values: [a, "{{output}}"]}]}]`, "with itself"},
		{
			"a judge", rag, `models: {m: {base_url: "http://127.0.0.1:1", model: m}}
scorers: [{kind: judge, model: m, prompt: "Is {{output}} like {{answer}}?"}]`, "with itself",
		},
		{"lists", "question,reference,output\na,['x'],x\n", equalsReference, "reference_list: any"},
		{"an unknown meaning", "question,output\na,x\n", "reference_list: all", "Write any"},
		{"two lists of rows", `{"a":[{"query":"q"}],"b":[{"query":"r"}]}`, "", "rows_key"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFolder(t)
			f.recordedTask(c.set, c.task)
			if got := f.run(exitBadInput); !strings.Contains(got.stderr, c.want) {
				t.Errorf("want %q in\n%s", c.want, got.stderr)
			}
		})
	}
}
