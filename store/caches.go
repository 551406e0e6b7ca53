package store

import (
	"context"
	"fmt"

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
	errors      *cache[int64, []report.CommonError]
	vectors     *cache[string, knowledge.Vectors]
}

type columnKey struct {
	sets         string
	rows, column int
	seed         int64
}

func newCaches() caches {
	return caches{
		measures:    newCache[int64, eval.Measures](4),
		columns:     newCache[columnKey, []string](8),
		errors:      newCache[int64, []report.CommonError](16),
		vectors:     newCache[string, knowledge.Vectors](2),
		annotations: newCache[int64, []eval.Annotation](4),
		searches:    newCache[searchKey, []bool](16),
		summaries:   newCache[int64, *report.Summary](64),
	}
}

// cache keeps one revision of each key's value, and loads a missing one once however many callers want it.
type cache[K comparable, V any] struct {
	entries *lru.Cache[K, revised[V]]
	loading singleflight.Group
}

type revised[V any] struct {
	revision int64
	value    V
}

func newCache[K comparable, V any](size int) *cache[K, V] {
	entries, _ := lru.New[K, revised[V]](size) // fails only for a size below 1
	return &cache[K, V]{entries: entries}
}

func (c *cache[K, V]) get(ctx context.Context, key K, revision int64, load func(context.Context) (V, error)) (V, error) {
	if entry, ok := c.entries.Get(key); ok && entry.revision == revision {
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
