package call

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// smallReply is how much of a reply may be held without asking for room. Few replies are larger.
	smallReply = 256 << 10
	// largeReplyRoom is how many bytes of larger replies may be held at once. Reading and storing one takes
	// several times its size.
	largeReplyRoom = 16 << 20
)

// Memory bounds the bytes of large replies that a process holds, from when they are read until their rows are done.
// A reply that finds no room waits on disk, so its call ends on time and is never made again.
//
// The row that asked first never waits. So a row that holds one reply and needs room for another cannot deadlock.
type Memory struct {
	// dir is where replies wait.
	dir string

	mu   sync.Mutex
	used int
	// rows has the rows that hold room or wait for it, oldest first.
	rows []*rowMemory
	// changed is closed, and replaced, whenever room is taken or given back.
	changed chan struct{}
}

// NewMemory returns a Memory whose replies wait in temporary files in dir. A process needs one, and must have dir
// to itself.
func NewMemory(dir string) *Memory {
	removeAbandonedSpools(dir)
	return &Memory{dir: dir, changed: make(chan struct{})}
}

// rowMemory is one row's part of a Memory.
type rowMemory struct {
	memory *Memory
	// asked says that the row is in memory.rows.
	asked atomic.Bool
	bytes atomic.Int64
}

type rowMemoryKey struct{}

// ForRow returns the context for one row's calls. Call release once they have ended and the row's text is let go.
func (m *Memory) ForRow(ctx context.Context) (_ context.Context, release func()) {
	s := &rowMemory{memory: m}
	return context.WithValue(ctx, rowMemoryKey{}, s), s.release
}

// rowMemoryOf returns the context's rowMemory, or nil if its replies are not bounded.
func rowMemoryOf(ctx context.Context) *rowMemory {
	s, _ := ctx.Value(rowMemoryKey{}).(*rowMemory)
	return s
}

// holdsRoom reports whether others may be waiting for this row to end.
func (s *rowMemory) holdsRoom() bool { return s != nil && s.bytes.Load() > 0 }

// take takes room and returns nil, or else returns a channel that is closed when it is worth asking again.
func (s *rowMemory) take(bytes int) (later <-chan struct{}) {
	m := s.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if !s.asked.Swap(true) {
		m.rows = append(m.rows, s)
	}
	if m.rows[0] != s && m.used+bytes > largeReplyRoom {
		return m.changed
	}
	s.add(bytes)
	return nil
}

// giveBack returns room. A row that is left with none loses its place: it cannot borrow a slot for its next call,
// so as the oldest it would hold up for good the rows whose replies have the slots.
func (s *rowMemory) giveBack(bytes int) {
	m := s.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.add(-bytes); s.bytes.Load() == 0 {
		s.asked.Store(false)
		m.rows = slices.DeleteFunc(m.rows, func(other *rowMemory) bool { return other == s })
	}
}

func (s *rowMemory) release() {
	if s.asked.Load() {
		s.giveBack(int(s.bytes.Load()))
	}
}

// add needs the memory's lock held.
func (s *rowMemory) add(bytes int) {
	s.bytes.Add(int64(bytes))
	s.memory.used += bytes
	close(s.memory.changed)
	s.memory.changed = make(chan struct{})
}
