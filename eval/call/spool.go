package call

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/eval/text"
)

const spoolPrefix = "reply-"

// spool takes in a reply as fast as the server sends it, and stores it in a temporary file. It is then read like the
// reply itself: first what was stored, then whatever is still to come.
type spool struct {
	file *os.File
	// incoming brings the reply's pieces. It is closed after the last, and err then says why: io.EOF, or a failure.
	incoming chan piece
	err      error
	ended    bool

	// size counts the bytes in the file, and offset those that have been read from it.
	size, offset int
	// arrivals says when each part of the file came, so that the time spent waiting for room is in no latency.
	arrivals []arrival
	// stalled is for how long the server was kept from sending more.
	stalled time.Duration
	// arrived is when the bytes that were last read came.
	arrived time.Time
	unread  []byte
}

type piece struct {
	data []byte
	at   time.Time
}

type arrival struct {
	end int
	at  time.Time
}

func newSpool(ctx context.Context, reply io.Reader, dir string) (*spool, error) {
	file, err := os.CreateTemp(dir, spoolPrefix)
	if err != nil {
		return nil, cannotSpool(err)
	}
	// Without a name, it is gone even after a crash. Windows refuses this while the file is open.
	_ = os.Remove(file.Name())
	s := &spool{file: file, incoming: make(chan piece), arrived: time.Now()}
	go s.receive(ctx, reply)
	return s, nil
}

// removeAbandonedSpools removes the files that a killed process leaves on Windows.
func removeAbandonedSpools(dir string) {
	names, _ := fs.Glob(os.DirFS(dir), spoolPrefix+"?*") // fails only for a bad pattern
	for _, name := range names {
		// The rest of the name is CreateTemp's number, so that a user's own file is left alone.
		if strings.Trim(strings.TrimPrefix(name, spoolPrefix), "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir, name)) // the next start tries again
		}
	}
}

func cannotSpool(err error) error {
	return &Failure{kind: fatal, cause: NewCause("%s sent a large reply that could not be written to disk"), Detail: err.Error(),
		fix: text.New("Free some space in the data directory.")}
}

// receive fills two buffers in turn: whoever takes a piece has finished with the one before.
func (s *spool) receive(ctx context.Context, reply io.Reader) {
	defer close(s.incoming)
	buffer, spare := make([]byte, 32<<10), make([]byte, 32<<10)
	for s.err == nil {
		var n int
		if n, s.err = reply.Read(buffer); n == 0 {
			continue
		}
		select {
		case s.incoming <- piece{buffer[:n], time.Now()}:
			buffer, spare = spare, buffer
		case <-ctx.Done():
			s.err = ctx.Err()
		}
	}
}

// receiving reports whether there may be more to store.
func (s *spool) receiving() bool { return !s.ended && s.size < maxSpoolBytes }

// store takes what was received from incoming.
func (s *spool) store(p piece, ok bool) error {
	if s.ended = !ok; s.ended {
		return nil
	}
	if _, err := s.file.Write(p.data); err != nil {
		return cannotSpool(err)
	}
	s.size += len(p.data)
	if last := len(s.arrivals) - 1; last >= 0 && p.at.Sub(s.arrivals[last].at) < time.Millisecond {
		s.arrivals[last].end = s.size
	} else {
		s.arrivals = append(s.arrivals, arrival{s.size, p.at})
	}
	return nil
}

func (s *spool) Read(p []byte) (int, error) {
	if len(s.arrivals) > 0 {
		next := s.arrivals[0]
		n, err := s.file.ReadAt(p[:min(len(p), next.end-s.offset)], int64(s.offset))
		if s.offset, s.arrived = s.offset+n, next.at; s.offset == next.end {
			s.arrivals = s.arrivals[1:]
		}
		return n, err
	}
	if len(s.unread) == 0 {
		live, ok := <-s.incoming
		if !ok {
			return 0, s.err
		}
		s.unread = live.data
		if at := live.at.Add(-s.stalled); at.After(s.arrived) {
			s.arrived = at
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *spool) remove() {
	// Nothing in the file is needed again.
	_, _ = s.file.Close(), os.Remove(s.file.Name())
}
