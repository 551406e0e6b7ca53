package web

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// pendingLifetime leaves time to find a phone for a second factor.
	pendingLifetime = 15 * time.Minute
	// maxPending bounds the memory that strangers can take.
	maxPending = 10_000
)

// pending keeps values in memory between the steps of a sign-in. After a restart, the person starts again.
type pending[T any] struct {
	entries *lru.Cache[string, pendingEntry[T]]
}

type pendingEntry[T any] struct {
	value   T
	expires time.Time
}

func newPending[T any]() pending[T] {
	entries, _ := lru.New[string, pendingEntry[T]](maxPending) // fails only for a size below 1
	return pending[T]{entries}
}

func (p pending[T]) put(key string, value T) {
	p.entries.Add(key, pendingEntry[T]{value, time.Now().Add(pendingLifetime)})
}

func (p pending[T]) get(key string) (value T, ok bool) {
	entry, ok := p.entries.Peek(key)
	if !ok || time.Now().After(entry.expires) {
		return value, false
	}
	return entry.value, true
}

// take is get for a value that can be used once.
func (p pending[T]) take(key string) (T, bool) {
	value, ok := p.get(key)
	return value, p.entries.Remove(key) && ok
}
