package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestRunsAreComparedOnWhatTheyShare(t *testing.T) {
	wider := eval.Metric{Name: "overlap", Scorer: "overlap", Max: 10}
	before := fixture.New(8, 1, fixture.Correct, fixture.Overlap, fixture.Quality).Score(0, fixture.Quality, 1, 1, 3, 3, 3, 5, 2, fixture.Failed)
	after := fixture.New(7, 1, fixture.Quality, wider).Score(0, fixture.Quality, 3, 4, 2, 1, fixture.Failed, 4, 5)
	after.Task.Name = "refunds 2"
	for i := range after.Rows {
		after.Rows[i].Row.Cells[0] = fmt.Sprintf("Question %d?", i+2)
	}
	c, err := CompareVariants(t.Context(), Side{Task: before.Task, Source: before}, Side{Task: after.Task, Source: after.After(before)})
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, c, map[string]string{
		"rows": "6", "metrics.#.name": `["quality"]`, "variants.#.name": `["refunds","refunds 2"]`,
		"variants.#.metrics.quality.errors": "[1,1]",
		"verdict.headline":                  `"No clear difference between refunds 2 and refunds on quality: -1.00…`,

		"variants.1.versus_baseline.quality.[difference,better,same,worse]": "[-1,1,1,2]",
		"changes.#.[before_position,after_position,before,after]":           "[[5,3,5,1],[4,2,3,2],[6,4,2,null],[3,1,3,4],[7,5,null,4]]",

		"notes.#": "2", "notes.0": `"The figures cover the 6 rows…`, "notes.1": `"overlap is left out…`,
	})
}

func TestARedefinedScorerIsPointedOut(t *testing.T) {
	side := func(alias, model, prompt string) *fixture.Results {
		x := fixture.Compared(fixture.Repeated(3, 1))
		x.Task.Frozen.Models = map[string]eval.Model{alias: {Model: model}}
		x.Task.Frozen.Scorers = []eval.Scorer{{Name: "correct", Model: alias, Prompt: prompt}}
		return x
	}
	before := side("judge", "qwen3", "Right?")
	for after, want := range map[*fixture.Results]bool{
		side("renamed", "qwen3", "Right?"): false, side("judge", "llama", "Right?"): true,
		side("judge", "qwen3", "True?"): true,
	} {
		c, err := CompareVariants(t.Context(), Side{Task: before.Task, Source: before}, Side{Task: after.Task, Source: after.After(before)})
		if err != nil || strings.Contains(c.Verdict.Words().String(), "defined differently") != want {
			t.Errorf("%+v: got %+v, %v", after.Task.Frozen.Scorers, c, err)
		}
	}
}

func TestRunsWithNothingInCommonAreRefused(t *testing.T) {
	before, otherRows := fixture.Compared(fixture.Repeated(3, 1)), fixture.Compared(fixture.Repeated(3, 1))
	otherRows.Fill(0, "a", "b", "c")
	for _, after := range []*fixture.Results{otherRows, fixture.New(3, 1, fixture.Quality)} {
		_, err := CompareVariants(t.Context(), Side{Task: before.Task, Source: before}, Side{Task: after.Task, Source: after.After(before)})
		if _, ok := errors.AsType[eval.Conflict](err); !ok {
			t.Errorf("got %v", err)
		}
	}
}
