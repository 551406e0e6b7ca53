package score

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"golang.org/x/sync/semaphore"

	"assay/eval"
)

func scoreRule(ctx context.Context, t *testing.T, rule eval.Rule, output string) error {
	header := eval.NewHeader([]string{"reference"}, eval.Roles{Reference: "reference"})
	scorer, err := buildRules(&eval.Scorer{Rules: []eval.Rule{rule}}, eval.Scope{Header: header})
	if err != nil {
		t.Error(err)
		return nil
	}
	row := eval.Row{Header: header, Cells: []string{strings.ReplaceAll(output, "1", "2")}}
	_, err = scorer.Score(ctx, eval.Case{Row: row, Output: output}, nil)
	return err
}

// endsAfter is a context that ends once it has been asked a number of times, and so in the middle of the work.
type endsAfter struct {
	context.Context
	asks int
}

func (c *endsAfter) Err() error {
	if c.asks--; c.asks < 0 {
		return context.Canceled
	}
	return nil
}

func TestCostlyRulesStopMidwayWithoutAScore(t *testing.T) {
	output := "[" + strings.Repeat("1, ", 20_000) + "1]"
	for _, rule := range []eval.Rule{
		{Op: "edit_similarity"}, {Op: "rouge_l"}, {Op: "regex", Value: `(\d, ){500}$`}, {Op: "number", Value: "1"},
		{Op: "json", Schema: `{"items": {"minimum": 0}}`}, {Op: "contains_any", Value: strings.Repeat("x;", 100)},
	} {
		ctx := &endsAfter{t.Context(), 20}
		if err := scoreRule(ctx, t, rule, output); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v", rule.Op, err)
		}
	}
}

func TestOnlyCostlyRowsWaitForACore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer func(shared *semaphore.Weighted) { cores = shared }(cores)
		cores = semaphore.NewWeighted(1)
		if !cores.TryAcquire(1) {
			t.Fatal("no core is free")
		}
		rule := eval.Rule{Op: "edit_similarity"}
		ctx, stop := context.WithCancel(t.Context())
		stopped, waited := make(chan error, 1), make(chan error, 1)
		go func() { stopped <- scoreRule(ctx, t, rule, strings.Repeat("1 ", 5000)) }()
		go func() { waited <- scoreRule(t.Context(), t, rule, strings.Repeat("1 ", 5000)) }()
		if synctest.Wait(); len(stopped)+len(waited) > 0 {
			t.Fatal("a costly row ran without a core")
		}
		stop()
		if err := <-stopped; !errors.Is(err, context.Canceled) {
			t.Errorf("the stopped row gave %v", err)
		}
		if err := scoreRule(ctx, t, rule, "1 short row"); err != nil {
			t.Errorf("a cheap row gave %v", err)
		}
		cores.Release(1)
		if err := <-waited; err != nil || !cores.TryAcquire(1) {
			t.Errorf("the row that waited gave %v, or kept its core", err)
		}
	})
}
