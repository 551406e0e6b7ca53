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
	"assay/eval/report"
)

// caches hold what is slow to read of the tasks that people are looking at. Their values are read-only.
type caches struct {
	measures    *cache[int64, eval.Measures]
	columns     *cache[columnKey, []string]
	annotations *cache[int64, []eval.Annotation]
	searches    *cache[searchKey, []bool]
	summaries   *cache[int64, *report.Summary]
	errors      *cache[int64, []eval.CommonError]
	vectors     *cache[string, knowledge.Vectors]
	frequencies *cache[termKey, int]
	samples     *cache[int64, blindSample]
	sampledRows *cache[sampleKey, []int]
}

type columnKey struct {
	sets         string
	rows, column int
	seed         int64
}

func newCaches() caches {
	return caches{
		measures:    newCache[int64, eval.Measures](4).fleeting(),
		columns:     newCache[columnKey, []string](8).fleeting(),
		errors:      newCache[int64, []eval.CommonError](16),
		vectors:     newCache[string, knowledge.Vectors](2).fleeting(),
		annotations: newCache[int64, []eval.Annotation](4).fleeting(),
		searches:    newCache[searchKey, []bool](16).fleeting(),
		frequencies: newCache[termKey, int](10_000).fleeting(),
		samples:     newCache[int64, blindSample](32).fleeting(),
		sampledRows: newCache[sampleKey, []int](256),
		summaries:   newCache[int64, *report.Summary](64),
	}
}

// cache keeps one revision of each key's value, and loads a missing one once however many callers want it.
type cache[K comparable, V any] struct {
	entries *lru.Cache[K, revised[V]]
	loading singleflight.Group
	// expiry is nil in a cache whose values are small enough to keep.
	expiry func() *time.Timer
}

type revised[V any] struct {
	revision int64
	value    V
}

func newCache[K comparable, V any](size int) *cache[K, V] {
	entries, _ := lru.New[K, revised[V]](size) // fails only for a size below 1
	return &cache[K, V]{entries: entries}
}

// cacheLife is how long a fleeting cache outlasts its last use.
const cacheLife = 3 * time.Minute

// fleeting makes the cache give its memory back to the system once nobody uses it.
func (c *cache[K, V]) fleeting() *cache[K, V] {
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
