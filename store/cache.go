package store

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
)

// Cache keeps one revision of each key's value. Callers that miss the same value at the same time share one load.
type Cache[K comparable, V any] struct {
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

// NewCache returns a cache of the size keys that were used last.
func NewCache[K comparable, V any](size int) *Cache[K, V] {
	entries, _ := lru.New[K, revised[V]](size) // fails only for a size below 1
	return &Cache[K, V]{entries: entries}
}

// cacheLife is how long an expiring cache outlasts its last use.
const cacheLife = 3 * time.Minute

// expiring makes the cache give its memory back to the system once nobody uses it.
func (c *Cache[K, V]) expiring() *Cache[K, V] {
	c.expiry = sync.OnceValue(func() *time.Timer {
		return time.AfterFunc(cacheLife, func() {
			c.entries.Purge()
			debug.FreeOSMemory()
		})
	})
	return c
}

// last returns whichever revision of a key's value the cache has.
func (c *Cache[K, V]) last(key K) (revised[V], bool) {
	if c.expiry != nil {
		c.expiry().Reset(cacheLife)
	}
	return c.entries.Get(key)
}

// Get returns that revision of a key's value, and calls load unless the cache has it.
func (c *Cache[K, V]) Get(ctx context.Context, key K, revision int64, load func(context.Context) (V, error)) (V, error) {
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
