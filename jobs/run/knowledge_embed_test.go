package run

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

// swappable embeds so that "money" is nearest to "Refunds", in another way once swapped is set.
func swappable(swapped *atomic.Bool) func(llmtest.Call) llmtest.Response {
	return embedEach(func(text string) []float32 {
		if (strings.Contains(text, "Refunds") || strings.Contains(text, "money")) != swapped.Load() {
			return []float32{1, 0}
		}
		return []float32{0, 1}
	})
}

func TestVectorsOfASwappedModelAreReplacedBeforeAnySearch(t *testing.T) {
	var swapped atomic.Bool
	l := newLibrary(t, swappable(&swapped))
	texts := []string{"We open at nine.", "Refunds take a week."}
	l.mustOpen(texts...)
	for _, texts := range [][]string{texts, append(texts, "Parking is free.")} {
		swapped.Store(!swapped.Load())
		if got, err := l.mustOpen(texts...).Retrieve(t.Context(), "money", 1); err != nil || !slices.Equal(knowledge.Texts(got), texts[1:2]) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestAModelSwappedDuringAnOutageHaltsTheTask(t *testing.T) {
	var swapped, away atomic.Bool
	l := newLibrary(t, func(call llmtest.Call) llmtest.Response {
		if away.Swap(false) {
			return llmtest.Response{Status: http.StatusBadGateway}
		}
		return swappable(&swapped)(call)
	})
	r := l.mustOpen("We open at nine.", "Refunds take a week.")
	for _, swap := range []bool{false, true} {
		away.Store(true)
		swapped.Store(swap)
		if _, err := r.Retrieve(t.Context(), "money", 1); eval.Halts(err) != swap {
			t.Errorf("swapped %v: got %v", swap, err)
		}
	}
}

func TestVectorsAreKeptApartByParametersAndPrefix(t *testing.T) {
	var inputs []string
	l := newLibrary(t, func(call llmtest.Call) llmtest.Response {
		inputs = append(inputs, call.Input...)
		return llmtest.Response{Vectors: slices.Repeat([][]float32{{1}}, len(call.Input))}
	})
	texts := []string{"A.", "B.", "C."}
	for _, step := range []struct {
		change func(*eval.Model)
		want   string
	}{
		{func(*eval.Model) {}, "A.|B.|C.|Why?"},
		{func(m *eval.Model) { m.Params = eval.Params{"task": "retrieval"} }, "A.|B.|C.|Why?"},
		{func(m *eval.Model) { m.PassagePrefix = "passage: " }, "passage: A.|passage: B.|passage: C.|Why?"},
		// No passage's vector depends on this one, so they are only checked.
		{func(m *eval.Model) { m.QueryPrefix = "query: " }, "passage: A.|passage: C.|query: Why?"},
	} {
		step.change(&l.model)
		inputs, l.embedder = nil, llm.NewPool().Client(l.model, llmtest.Access("", eval.Limits{}))
		if _, err := l.mustOpen(texts...).Retrieve(t.Context(), "Why?", 1); err != nil || strings.Join(inputs, "|") != step.want {
			t.Errorf("embedded %q, want %s: %v", inputs, step.want, err)
		}
	}
}

func TestAPassageThatCannotBeEmbeddedIsNamed(t *testing.T) {
	l := newLibrary(t, func(call llmtest.Call) llmtest.Response {
		if slices.Contains(call.Input, "Forbidden words.") {
			return llmtest.Response{Status: http.StatusBadRequest, Text: "data_inspection_failed"}
		}
		return llmtest.Response{}
	})
	_, err := l.open(t.Context(), "Tea.", "Forbidden words.", "Milk.")
	if !eval.Halts(err) || !strings.Contains(err.Error(), "“Forbidden words.” of the document “doc”") {
		t.Errorf("got %v", err)
	}
}
