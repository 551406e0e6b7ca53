package store

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"assay/eval"
	"assay/eval/knowledge"
)

// caches hold what is too slow to read for each request. Their values are read-only.
//
// Each is here because a page misses its target in docs/performance.md without it. The figures are the CPU time of
// one request, without the cache and with it, on a task of 100,000 rows x 3 variants x 5 metrics.
type caches struct {
	// The grid's figures take 132 ms against 7. The report and most filters read the measures too.
	measures *cache[int64, eval.Measures]
	// A report with a breakdown takes 224 ms against 64.
	columns *cache[columnKey, []string]
	// With 6,000 annotations, opening the next unreviewed row takes 46 ms against 8. Twenty annotators each do
	// that once a second, and the report would pass 100 ms.
	annotations *cache[int64, []eval.Annotation]
	// Each page and each row of a search's results takes about 55 ms against 8.
	searches *cache[searchKey, []bool]
	// The report takes 42 ms more for every 30,000 failed outputs.
	errors *cache[int64, []eval.CommonError]
	// While a blind review is open, a grid page of a task whose results have changed takes 144 ms against 15.
	samples *cache[int64, blindSample]
	// While a blind review is open, a grid page takes 351 ms against 7 if outputs repeat, as "Yes" and "No" do.
	sampledRows *cache[sampleKey, []int]
	// A search of 20,000 passages with embeddings of 768 dimensions takes 142 ms more.
	vectors *cache[string, knowledge.Vectors]
	// A search of 20,000 passages for a Chinese question takes 23 ms against 17.
	frequencies *cache[termKey, int]
}

type columnKey struct {
	sets         string
	rows, column int
	seed         int64
}

func newCaches() caches {
	return caches{
		measures:    newCache[int64, eval.Measures](4).expiring(),
		columns:     newCache[columnKey, []string](8).expiring(),
		errors:      newCache[int64, []eval.CommonError](16),
		vectors:     newCache[string, knowledge.Vectors](2).expiring(),
		annotations: newCache[int64, []eval.Annotation](4).expiring(),
		searches:    newCache[searchKey, []bool](16).expiring(),
		frequencies: newCache[termKey, int](10_000).expiring(),
		samples:     newCache[int64, blindSample](32).expiring(),
		sampledRows: newCache[sampleKey, []int](256),
	}
}

// cache keeps one revision of each key's value. Callers that miss the same value at the same time share one load.
type cache[K comparable, V any] struct {
	entries *lru.Cache[K, revised[V]]
	loading singleflight.Group
	// expiry is nil in a cache whose values are small enough to keep.
	expiry func() *time.Timer
}

// revised is a value with the revision of the data that it was read from.
type revised[V any] struct {
	revision int64
	value    V
}

func newCache[K comparable, V any](size int) *cache[K, V] {
	entries, _ := lru.New[K, revised[V]](size) // fails only for a size below 1
	return &cache[K, V]{entries: entries}
}

// cacheLife is how long an expiring cache outlasts its last use.
const cacheLife = 3 * time.Minute

// expiring makes the cache give its memory back to the system once nobody uses it.
func (c *cache[K, V]) expiring() *cache[K, V] {
	c.expiry = sync.OnceValue(func() *time.Timer {
		return time.AfterFunc(cacheLife, func() {
			c.entries.Purge()
			debug.FreeOSMemory()
		})
	})
	return c
}

// last returns whichever revision of a key's value the cache has.
func (c *cache[K, V]) last(key K) (revised[V], bool) {
	if c.expiry != nil {
		c.expiry().Reset(cacheLife)
	}
	return c.entries.Get(key)
}

// get returns that revision of a key's value, and calls load unless the cache has it.
func (c *cache[K, V]) get(ctx context.Context, key K, revision int64, load func(context.Context) (V, error)) (V, error) {
	if entry, ok := c.last(key); ok && entry.revision == revision {
		return entry.value, nil
	}
	loaded, err, _ := c.loading.Do(fmt.Sprint(key, "@", revision), func() (any, error) {
		// Others may be waiting for the same value, so one caller's leaving must not cancel it.
		value, err := load(context.WithoutCancel(ctx))
		if err == nil {
			c.entries.Add(key, revised[V]{revision, value})
		}
		return value, err
	})
	return loaded.(V), err
}
