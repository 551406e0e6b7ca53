package plant

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

var (
	header = eval.NewHeader([]string{"query", "reference"}, eval.Roles{Query: "query", Reference: "reference"})
	judge  = eval.Scorer{Kind: eval.ScorerJudge, Prompt: "{{query}} {{reference}} {{output}}"}
)

// originalsOf takes rows written as "query|reference|output".
func originalsOf(rows ...string) (all []Original) {
	for i, row := range rows {
		parts := strings.Split(row, "|")
		c := eval.Case{Row: eval.Row{Header: header, Cells: parts[:2]}, Output: parts[2]}
		all = append(all, Original{Key: eval.OutputKey{Position: i}, Case: c, Score: 1})
	}
	return all
}

func TestFaultIsPlantedOnlyWhereTheRowShowsItToBeOne(t *testing.T) {
	for name, test := range map[string]struct {
		fault eval.Fault
		rows  []string
		// want is the first row's first spoiled copy, or "" if it must have none.
		want string
	}{
		"a confirmed number": {eval.FaultNumber, []string{"How long?|30 days|It takes 30 days, or 2 by post."}, "It takes 90 days, or 2 by post."},
		"in Chinese":         {eval.FaultNumber, []string{"退款要多久？|30天|退款需要30天。"}, "退款需要90天。"},
		"an extra number":    {eval.FaultNumber, []string{"Where?|Paris|Paris, which has 20 districts."}, ""},
		"a list's marker":    {eval.FaultNumber, []string{"How many?|1|1. Just one."}, ""},
		"a bound":            {eval.FaultNumber, []string{"How long?|30 days|Less than 30 days."}, ""},
		"code":               {eval.FaultInvented, []string{`Give JSON.|{"a": 1}|{"a": 1}`}, ""},
		"cut before its point": {
			eval.FaultCut, []string{"What is the capital of Peru?|Lima|The capital of Peru is Lima."}, "The capital of Peru is",
		},
		"its point comes first": {eval.FaultCut, []string{"What is the capital of Peru?|Lima|Lima is the capital of Peru."}, ""},
		"another answer":        {eval.FaultOtherAnswer, []string{"Capital of Peru?|Lima|Lima.", "Largest planet?|Jupiter|Jupiter."}, "Jupiter."},
		"the same answer":       {eval.FaultOtherAnswer, []string{"Capital of Peru?|Lima|Lima.", "Largest city of Peru?|Lima|It is Lima."}, ""},
		"yes in other words":    {eval.FaultOtherAnswer, []string{"Is it open?|Yes|Yes.", "Can I pay?|Certainly|Certainly."}, ""},
	} {
		got := ""
		for _, c := range Copies(judge, score.Planting{Faults: []eval.Fault{test.fault}}, originalsOf(test.rows...)) {
			if got == "" && c.Fault != "" && c.Key.Position == 0 {
				got = c.Text
			}
		}
		if got != test.want {
			t.Errorf("%s: planted %q, want %q", name, got, test.want)
		}
	}
}

func TestCopiesAreDistinctRepeatableAndHarmlessWhereTheySaySo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		var rows []string
		for i := range 20 + random.IntN(10) {
			price := 100 + 20*i + random.IntN(20)
			rows = append(rows, fmt.Sprintf("How much is lamp %d?|%d euros|Good question. Lamp %[1]d is sold for %d euros.", i+1, price))
		}
		planting, originals := score.Planting{Faults: eval.Faults, BuiltIn: true}, originalsOf(rows...)
		copies, kinds, seen := Copies(judge, planting, originals), map[eval.Fault]int{}, map[eval.OutputKey]bool{}
		for _, c := range copies {
			original := originals[c.Key.Position]
			kinds[c.Fault]++
			answers := strings.Contains(strings.Join(strings.Fields(c.Text), " "), " "+original.Row.Reference())
			if seen[c.Key] || c.Text == original.Output || answers != (c.Fault == "" || c.Fault == eval.FaultInvented) {
				t.Errorf("%s: %q became %q", c.Fault, original.Output, c.Text)
			}
			seen[c.Key] = true
		}
		if len(kinds) != 5 || kinds[""] != WantedHarmless || len(copies) != WantedFaults+WantedHarmless {
			t.Errorf("the kinds are %v", kinds)
		}
		if !reflect.DeepEqual(copies, Copies(judge, planting, originals)) {
			t.Error("a second check would pay for other copies")
		}
	}
}
