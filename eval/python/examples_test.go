package python

import "testing"

func TestExamples(t *testing.T) {
	cases := map[string][]struct {
		output string
		want   Result
	}{
		"length": {
			{"短い", Result{1, "2 characters; the limit is 400."}},
			{string(make([]byte, 401)), Result{0, "401 characters; the limit is 400."}},
		},
		"similarity": {
			{" PAY 1,200.50 in 3-5 days", Result{Score: 1}},
			{"你好", Result{}},
		},
		"reference_numbers": {
			{"1200.5, within 3 to 5 days", Result{1, "Every number is there."}},
			{"1200 or -3", Result{0, "Missing: 3, 5, 1200.50"}},
		},
		"json_fields": {
			{`{"answer": 0, "sources": []}`, Result{0.5, "Missing or empty: sources"}},
			{`[]`, Result{0, "JSON, but not an object."}},
			{`Sure`, Result{0, "Not JSON: Expecting value: line 1 column 1 (char 0)"}},
		},
		"citations": {
			{"Yes [2], and [3].", Result{0.5, "No such passage: [3]"}},
			{"Yes.", Result{0, "The output cites nothing."}},
		},
		"repetition": {
			{"It is 1.5 kg. it is 1.5 kg! 好。好。", Result{0.5, "2 of 4 sentences are distinct."}},
		},
	}
	for _, example := range Examples {
		t.Run(example.Name, func(t *testing.T) {
			if len(cases[example.Name]) == 0 {
				t.Fatal("the example has no case")
			}
			p := newProgram(t, patientRuntime(), example.Code)
			for _, test := range cases[example.Name] {
				wantScore(t, p, map[string]any{
					"output": test.output, "passages": []string{"a", "b"},
					"acceptable_answers": []string{"Pay 1,200.50 in 3-5 days", "Refund 77"},
				}, test.want)
			}
		})
	}
}
