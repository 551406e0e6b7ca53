package store

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// changes remembers which pages of pageRows rows the commits of the running tasks have written to, so that whoever
// holds a task's measures need read only those again.
type changes struct {
	mu     sync.Mutex
	byTask *simplelru.LRU[int64, *taskChanges]
}

// taskChanges covers, without a gap, a task's results revisions after from and up to to.
type taskChanges struct {
	from, to int64
	// pages has the last revision that wrote to each page.
	pages map[int]int64
}

func newChanges() *changes {
	byTask, _ := simplelru.NewLRU[int64, *taskChanges](32, nil) // fails only for a size below 1
	return &changes{byTask: byTask}
}

// note must be called before the commit, so that no reader sees a revision that is not covered yet.
// If the commit fails, its revision comes again, which starts the record afresh.
func (c *changes) note(taskID, revision int64, positions []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, ok := c.byTask.Get(taskID)
	if !ok || t.to != revision-1 {
		t = &taskChanges{from: revision - 1, pages: map[int]int64{}}
		c.byTask.Add(taskID, t)
	}
	t.to = revision
	for _, position := range positions {
		t.pages[position/pageRows] = revision
	}
}

// between marks at least the pages written after one revision and up to another. ok is false if that is not known.
func (c *changes) between(taskID, from, to int64) (pages map[int]bool, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, ok := c.byTask.Get(taskID)
	if !ok || from < t.from || t.to < to {
		return nil, false
	}
	pages = make(map[int]bool, len(t.pages))
	for page, revision := range t.pages {
		pages[page] = revision > from
	}
	return pages, true
}
