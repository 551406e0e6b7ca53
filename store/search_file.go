package store

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// searchFileLife is how long a task's copy of its text outlasts its last search.
const searchFileLife = 30 * time.Minute

// searchFiles holds the searched text of the tasks that people are looking at.
type searchFiles struct {
	dir    string
	byTask sync.Map
}

// searchFile is one task's blocks. One search has it at a time.
type searchFile struct {
	sync.Mutex
	file   *os.File
	size   atomic.Int64
	blocks []block
	expiry *time.Timer
}

// take returns a task's file, with room for so many blocks. The caller must release it.
func (s *searchFiles) take(taskID int64, blocks int) (*searchFile, error) {
	entry, _ := s.byTask.LoadOrStore(taskID, &searchFile{})
	f := entry.(*searchFile)
	f.Lock()
	if f.file != nil {
		return f, nil
	}
	file, err := os.CreateTemp(s.dir, "search-")
	if err != nil {
		f.Unlock()
		return nil, err
	}
	// Without a name, it is gone even after a crash. Windows refuses this while the file is open.
	_ = os.Remove(file.Name())
	f.file, f.blocks, f.expiry = file, make([]block, blocks), time.AfterFunc(searchFileLife, f.discard)
	f.size.Store(0)
	return f, nil
}

// discard removes a task's file, if it has one.
func (s *searchFiles) discard(taskID int64) {
	if entry, ok := s.byTask.Load(taskID); ok {
		entry.(*searchFile).discard()
	}
}

func (s *searchFiles) discardAll() {
	for _, entry := range s.byTask.Range {
		entry.(*searchFile).discard()
	}
}

func (f *searchFile) release() {
	f.expiry.Reset(searchFileLife)
	f.Unlock()
}

func (f *searchFile) discard() {
	f.Lock()
	defer f.Unlock()
	if f.file != nil {
		f.expiry.Stop()
		// Nothing in the file is needed again.
		_, _ = f.file.Close(), os.Remove(f.file.Name())
		f.file, f.blocks = nil, nil
	}
}

func (f *searchFile) append(text []byte) (offset int64, err error) {
	offset = f.size.Add(int64(len(text))) - int64(len(text))
	_, err = f.file.WriteAt(text, offset)
	return offset, err
}

// read returns a part's text, in buffer if that has room.
func (f *searchFile) read(p part, buffer []byte) ([]byte, error) {
	size := p.ends[len(p.ends)-1]
	text := slices.Grow(buffer[:0], size)[:size]
	_, err := f.file.ReadAt(text, p.offset)
	return text, err
}
