package report

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/internal/fixture"
)

// wantJSON checks paths in a value's JSON against their raw text. "" means absent, and a final "…" any ending.
func wantJSON(t *testing.T, value any, want map[string]string) {
	t.Helper()
	var text strings.Builder
	if err := eval.NewJSONEncoder(&text).Encode(value); err != nil {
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
	x := fixture.New(52, 2, fixture.Correct, fixture.Quality).Prefer(1, "wwwtlfie")
	x.Score(0, fixture.Correct, fixture.Repeated(41, 1, 9, 0, 2, fixture.Failed)...).Score(1, fixture.Correct, fixture.Repeated(1, 0, 44, 1, 7, 0)...)
	x.Score(0, fixture.Quality, fixture.Repeated(52, fixture.Failed)...).Score(1, fixture.Quality, fixture.Repeated(13, 3, 39, 4)...)
	x.FailApp(51, 0)
	x.Spent = []eval.Spending{{App: eval.Usage{Calls: 2, Uncounted: 2, Unpriced: 2},
		Judge: eval.Usage{Calls: 3, InputTokens: 7, Cost: 0.5, Unpriced: 1}}}
	wantJSON(t, summarize(t, x), map[string]string{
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

func TestConfigurationHoldsNoCredentials(t *testing.T) {
	x := fixture.New(1, 1)
	f := x.Task.Frozen
	f.Models = map[string]eval.Model{"m": {BaseURL: "https://me:SECRET@models.test/v1?key=SECRET", Temperature: new(0.0)}}
	f.Variants[0].App.HTTP = eval.HTTP{URL: "http://app.test/{{topic}}?token=SECRET",
		Headers: map[string]string{"X-Key": "SECRET"}}
	text := eval.JSONText(summarize(t, x))
	for _, want := range []string{"https://models.test/v1", "http://app.test/{{topic}}", "X-Key", "temperature 0"} {
		if !strings.Contains(text, want) || strings.Contains(text, "SECRET") {
			t.Errorf("want %q and no secret in %s", want, text)
		}
	}
}

func TestBreakdownPoolsRareValues(t *testing.T) {
	x := fixture.New(MaxGroups+12, 1, fixture.Correct).Score(0, fixture.Correct, fixture.Repeated(3, 1, 1, fixture.Failed, MaxGroups+8, 0)...)
	groups, err := Breakdown(t.Context(), x.Task, x.Fill(0, runsOf(5, "common")...), "question")
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, groups, map[string]string{
		"column": `"Question"`, "groups.#": "51", "groups.0.[value,rows]": `["common",5]`,
		"groups.50.[others,rows]":                          "[8,8]",
		"groups.0.variants.0.correct.[mean,scored,errors]": "[0.75,4,1]", "groups.50.variants.0.correct.scored": "8",
	})
	if _, err := Breakdown(t.Context(), x.Task, x, "nope"); !strings.Contains(eval.ProblemsIn(err).For("breakdown").String(),
		"topic") {
		t.Errorf("an unknown column gave %v", err)
	}
}

func runsOf(n int, cell string) []string { return slices.Repeat([]string{cell}, n) }

func TestADraftHasNoReport(t *testing.T) {
	if _, err := Summarize(t.Context(), eval.Task{}, nil); !errors.Is(err, ErrDraft) {
		t.Errorf("got %v", err)
	}
}

func summarize(t testing.TB, x *fixture.Results) *Summary {
	t.Helper()
	s, err := Summarize(t.Context(), x.Task, x)
	if err != nil {
		t.Fatal(err)
	}
	return s
}
