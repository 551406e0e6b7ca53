package run

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/knowledge"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
)

// library is a workspace with an embedding model.
type library struct {
	t        testing.TB
	w        store.Workspace
	model    eval.Model
	embedder *llm.Client
}

func newLibrary(t testing.TB, respond func(llmtest.Call) llmtest.Response) library {
	model := llmtest.New(t, respond).Model("embed")
	return library{t, storetest.Open(t).In(1), model, llm.NewPool().Client(model, llmtest.Access("", eval.Limits{}))}
}

func (l library) open(ctx context.Context, texts ...string) (*retriever, error) {
	docs := make([]knowledge.Document, len(texts))
	for i, text := range texts {
		docs[i] = knowledge.Document{Name: "doc", Text: text}
	}
	version, err := l.w.PinDocuments(ctx, docs)
	if err != nil {
		return nil, err
	}
	return openRetriever(ctx, l.w, eval.Knowledge{Version: version}, l.embedder, l.model)
}

func (l library) mustOpen(texts ...string) *retriever {
	l.t.Helper()
	r, err := l.open(l.t.Context(), texts...)
	if err != nil {
		l.t.Fatal(err)
	}
	return r
}

func embedEach(embed func(text string) []float32) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) (response llmtest.Response) {
		for _, text := range call.Input {
			response.Vectors = append(response.Vectors, embed(text))
		}
		return response
	}
}

func TestEmbeddingsFindWhatWordsMiss(t *testing.T) {
	l := newLibrary(t, embedEach(func(text string) []float32 {
		if strings.Contains(text, "Refunds") || strings.Contains(text, "money") {
			return []float32{3, 0}
		}
		return []float32{0, 1}
	}))
	r := l.mustOpen("We open at nine.", "Refunds take a week.", "Quote code X17.")
	for query, want := range map[string][]string{
		"money back": {"Refunds take a week."}, "X17": {"Quote code X17."}, "?": {},
	} {
		if got, err := r.Retrieve(t.Context(), query, 1); err != nil || !slices.Equal(knowledge.Texts(got), want) {
			t.Errorf("%q: got %q, %v", query, got, err)
		}
	}
}

func TestStoredPassagesAreNotPaidForAgain(t *testing.T) {
	var embedded atomic.Int64
	l := newLibrary(t, func(call llmtest.Call) llmtest.Response {
		if call.Number == 3 {
			return llmtest.Response{Status: http.StatusUnauthorized}
		}
		embedded.Add(int64(len(call.Input)))
		return llmtest.Response{}
	})
	texts := []string{"Passage 0."}
	for i := range 95 {
		texts = append(texts, fmt.Sprintf("Passage %d.", i))
	}
	caller := &call.Caller{}
	if _, err := l.open(call.WithCaller(t.Context(), caller), texts...); !eval.Halts(err) {
		t.Fatalf("a refused key: got %v", err)
	}
	if calls := caller.TakeUsage().Calls; calls < 2 {
		t.Errorf("the caller was billed for %d calls", calls)
	}
	var tasks sync.WaitGroup
	for range 3 {
		tasks.Go(func() {
			if _, err := l.open(t.Context(), texts...); err != nil {
				t.Error(err)
			}
		})
	}
	tasks.Wait()
	l.mustOpen(append(texts, "One more.")...)
	// Each of the four openings that found stored vectors checked two of them.
	if want := int64(96 + 4*2); embedded.Load() != want {
		t.Errorf("embedded %d passages, want %d", embedded.Load(), want)
	}
}

func TestEmbeddingsOfAnotherSizeAreReplaced(t *testing.T) {
	var grown atomic.Int64
	l := newLibrary(t, embedEach(func(string) []float32 { return slices.Repeat([]float32{1}, 2+int(grown.Load())) }))
	r := l.mustOpen("Tea.")
	grown.Store(1)
	if _, err := r.Retrieve(t.Context(), "tea", 1); !eval.Halts(err) {
		t.Fatalf("got %v", err)
	}
	if got, err := l.mustOpen("Tea.").Retrieve(t.Context(), "tea", 1); err != nil || len(got) != 1 {
		t.Errorf("got %q, %v", got, err)
	}
}

// BenchmarkRetrieve searches 20,000 passages whose words, like the queries', follow Zipf's law.
func BenchmarkRetrieve(b *testing.B) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 50_000)
	words := func(n int) string {
		var text strings.Builder
		for range n {
			fmt.Fprintf(&text, "w%d ", zipf.Uint64())
		}
		return text.String() + "."
	}
	texts := make([]string, 200)
	for i := range 20_000 {
		texts[i%len(texts)] += words(100) + "\n\n"
	}
	for _, dimensions := range []int{0, 768, 1536} {
		b.Run(fmt.Sprint("dimensions=", dimensions), func(b *testing.B) {
			l := newLibrary(b, embedEach(func(text string) []float32 {
				return slices.Repeat(llmtest.Embedding(text), dimensions/llmtest.Dimensions)
			}))
			if dimensions == 0 {
				l.embedder = nil
			}
			r := l.mustOpen(texts...)
			for b.Loop() {
				if _, err := r.Retrieve(b.Context(), words(12), 3); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
