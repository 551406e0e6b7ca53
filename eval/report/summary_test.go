package report

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// wantJSON checks paths in a value's JSON against their raw text. "" means absent, and a final "…" any ending.
func wantJSON(t *testing.T, value any, want map[string]string) {
	t.Helper()
	var text strings.Builder
	if err := newEncoder(&text).Encode(value); err != nil {
		t.Fatal(err)
	}
	for path, raw := range want {
		got := gjson.Get(text.String(), path).Raw
		if prefix, open := strings.CutSuffix(raw, "…"); got != raw && (!open || !strings.HasPrefix(got, prefix)) {
			t.Errorf("%s = %s, want %s", path, got, raw)
		}
	}
}

func TestSummaryKeepsTheJSONContract(t *testing.T) {
	x := newFixture(52, 2, correct, quality).prefer(1, "wwwtlfie")
	x.score(0, correct, runs(41, 1, 9, 0, 2, failed)...).score(1, correct, runs(1, 0, 44, 1, 7, 0)...)
	x.score(0, quality, runs(52, failed)...).score(1, quality, runs(13, 3, 39, 4)...)
	x.failApp(51, 0)
	x.spending = []eval.Spending{{App: eval.Usage{Calls: 2, Uncounted: 2, Unpriced: 2},
		Judge: eval.Usage{Calls: 3, InputTokens: 7, Cost: 0.5, Unpriced: 1}}}
	wantJSON(t, x.summarize(t), map[string]string{
		"name": `"refunds"`, "status": `"succeeded"`, "rows": "52", "partial": "false",
		"variants.#.name": `["baseline","big"]`,

		"variants.0.metrics.correct.[mean,scored,errors]":          "[0.82,50,2]",
		"variants.0.metrics.correct.low":                           "0.690973…",
		"variants.0.metrics.correct.high":                          "0.912799…",
		"variants.0.metrics.correct.distribution.#.count":          "[9,41]",
		"variants.0.metrics.correct.people":                        "",
		"variants.0.metrics.quality.[mean,low,high,scored,errors]": "[null,null,null,0,52]",
		"variants.1.metrics.quality.pass.[mean,passed,failed]":     "[0.75,39,13]",

		"variants.0.[versus_baseline,pairwise,latency]":                     "[]",
		"variants.1.versus_baseline.correct.[difference,better,same,worse]": "[0.06,4,45,1]",
		"variants.1.versus_baseline.quality.[difference,low,high]":          "[null,null,null]",
		"variants.1.pairwise.[wins,ties,losses,errors,flipped,identical]":   "[3,3,1,1,1,1]",
		"variants.1.pairwise.net_win_rate":                                  "0.285714…",
		"variants.1.pairwise.flip_rate":                                     "0.166666…",
		"ranking":                                                           `["big","baseline"]`,

		"variants.0.spending.app.[input_tokens,cost,cost_text]":   `[null,null,"unknown"]`,
		"variants.0.spending.judge.[input_tokens,cost,cost_text]": `[7,0.5,"at least 0.5000"]`,
	})
}

func TestAnySummarySurvivesJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 150 {
		s := randomFixture(random, 1+random.IntN(1+random.IntN(60)), 1+random.IntN(5)).summarize(t)
		encoded, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		var decoded Summary
		if err := json.Unmarshal(encoded, &decoded); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(s, &decoded) {
			t.Fatalf("the summary changed on its way through JSON:\n%s", encoded)
		}
		if text := textOf(t, &decoded); strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			t.Fatal(text)
		}
	}
}

func textOf(t *testing.T, s *Summary) string {
	t.Helper()
	var text strings.Builder
	if err := s.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTextIsAlignedAndHoldsNoControlCharacters(t *testing.T) {
	x := newFixture(10, 1, correct).score(0, correct, runs(10, 1)...).fill(1, runsOf(10, "退货\x1b[2J")...)
	x.task.Frozen.Breakdown = "topic"
	want := `refunds: succeeded, 10 rows

The mean of correct is 1.00 (95%: 0.68 to 1.00).
10 of 10 rows scored, 0 errors.

Means
  Metric   Variant   Mean  95% low  95% high  Scored  Errors
  correct  baseline  1.00     0.68      1.00      10       0

By topic
  topic     Metric   Variant   Mean  95% low  95% high  Scored  Errors
  退货 [2J  correct  baseline  1.00     0.68      1.00      10       0
`
	if got := textOf(t, x.summarize(t)); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestConfigurationHoldsNoCredentials(t *testing.T) {
	x := newFixture(1, 1)
	f := x.task.Frozen
	f.Models = map[string]eval.Model{"m": {BaseURL: "https://me:SECRET@models.test/v1?key=SECRET", Temperature: new(0.0)}}
	f.Variants[0].App.HTTP = eval.HTTP{URL: "http://app.test/{{topic}}?token=SECRET",
		Headers: map[string]string{"X-Key": "SECRET"}}
	text := jsonText(x.summarize(t))
	for _, want := range []string{"https://models.test/v1", "http://app.test/{{topic}}", "X-Key", "temperature 0"} {
		if !strings.Contains(text, want) || strings.Contains(text, "SECRET") {
			t.Errorf("want %q and no secret in %s", want, text)
		}
	}
}

func TestBreakdownPoolsRareValues(t *testing.T) {
	x := newFixture(MaxGroups+12, 1, correct).score(0, correct, runs(3, 1, 1, failed, MaxGroups+8, 0)...)
	groups, err := Breakdown(t.Context(), x.task, x.fill(0, runsOf(5, "common")...), "question")
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, groups, map[string]string{
		"column": `"Question"`, "groups.#": "51", "groups.0.[value,rows]": `["common",5]`,
		"groups.50.[others,rows]":                          "[8,8]",
		"groups.0.variants.0.correct.[mean,scored,errors]": "[0.75,4,1]", "groups.50.variants.0.correct.scored": "8",
	})
	if _, err := Breakdown(t.Context(), x.task, x, "nope"); !strings.Contains(eval.ProblemsIn(err).For("breakdown"),
		"topic") {
		t.Errorf("an unknown column gave %v", err)
	}
}

func runsOf(n int, cell string) []string { return slices.Repeat([]string{cell}, n) }

func TestADraftHasNoReport(t *testing.T) {
	if _, err := Summarize(t.Context(), eval.Task{}, nil); !errors.Is(err, errDraft) {
		t.Errorf("got %v", err)
	}
}
