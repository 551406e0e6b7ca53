package jobs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/knowledge/docfile"
	"assay/eval/knowledge/extract"
	"assay/eval/text"
	"assay/store"
)

// One file is read at a time, since a parser may take half a gigabyte. Knowledge bases take turns of readingTurn.
var readingPlaces = places{all: 1}

const readingTurn = 3 * time.Second

// DocumentReader returns a reader that keeps its files in the data directory.
func (s *Scheduler) DocumentReader() (docfile.Reader, error) {
	temp, err := s.TempDir()
	return docfile.Reader{Sandbox: extract.Sandbox{CacheDir: filepath.Join(s.db.Dir(), "cache")}, TempDir: temp}, err
}

// StopReading forgets a knowledge base's uploads, and so the files that have not been read. Its documents stay.
func (s *Scheduler) StopReading(ctx context.Context, w store.Workspace, baseID int64) error {
	if _, err := w.KnowledgeBase(ctx, baseID); err != nil {
		return err
	}
	if err := w.ForgetDocumentFiles(ctx, baseID); err != nil {
		return err
	}
	// The job is queued again, to remove the uploads from the disk and to read any that has arrived meanwhile.
	return cmp.Or(s.queue.cancel(store.ReadingJob, baseID), s.queue.add(store.Job{Kind: store.ReadingJob, Subject: baseID}))
}

// readDocuments is the job.
func (s *Scheduler) readDocuments(ctx context.Context, job store.Job) (next time.Time, err error) {
	defer s.removeReadUploads(ctx)
	turn := reading{s: s, baseID: job.Subject, givingUp: job.Restarts >= maxRestarts}
	defer turn.closeUpload()
	if turn.w, err = s.db.WorkspaceOfKnowledgeBase(ctx, job.Subject); errors.Is(err, eval.ErrNotFound) {
		return next, nil
	} else if err != nil {
		return next, err
	}
	for end := time.Now().Add(readingTurn); time.Now().Before(end); turn.givingUp = false {
		waiting, err := turn.w.DocumentFiles(ctx, job.Subject, store.FileWaiting, 1)
		if err != nil || len(waiting) == 0 {
			s.Purge() // of the text that was replaced
			return next, err
		}
		err = turn.read(ctx, waiting[0])
		if problems := eval.ProblemsIn(err); problems != nil {
			err = turn.w.RefuseDocumentFile(ctx, waiting[0], problems[0].Message)
		}
		if err != nil && !errors.Is(err, eval.ErrNotFound) { // what was deleted meanwhile needs nothing more
			return next, err
		}
	}
	return time.Now(), nil
}

// reading is one turn at a knowledge base's files.
type reading struct {
	s      *Scheduler
	w      store.Workspace
	baseID int64
	// givingUp refuses the next file, which may be what keeps stopping the server.
	givingUp bool

	// opened says which bytes upload was opened for. If they are a zip, entries has its files.
	opened  store.UploadedBytes
	upload  *os.File
	entries []docfile.File
}

func (r *reading) read(ctx context.Context, waiting store.DocumentFile) error {
	if r.givingUp {
		return eval.Invalid("", "The server stopped several times while it read “%s”. Try again, or split it into several.", waiting.Name)
	}
	id, err := r.w.DocumentID(ctx, r.baseID, waiting.Name)
	if err != nil && !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	if id != 0 && !waiting.Replaces {
		return eval.Invalid("", "“%s” is here already. To replace it, upload it again and ask for that.", waiting.Name)
	}
	file, err := r.find(waiting)
	if err != nil { // as after restoring a backup, which holds no uploads
		return eval.Invalid("", "“%s” is no longer on the server. Upload it again.", waiting.Name)
	}
	reader, err := r.s.DocumentReader()
	if err != nil {
		return err
	}
	doc, err := reader.Read(ctx, file)
	if _, unstarted := errors.AsType[extract.StartError](err); unstarted {
		// Trying again in the background would hold up the other files, and tell nobody.
		return eval.Invalid("", "“%s” cannot be read. %s", waiting.Name, text.Of(err))
	}
	if err = cmp.Or(err, doc.Check()); err != nil {
		return err
	}
	return leftOut(doc.Name, r.w.SaveReadDocument(ctx, r.baseID, id, waiting, doc))
}

func (r *reading) find(waiting store.DocumentFile) (file docfile.File, err error) {
	at := waiting.Bytes
	if r.opened != at {
		r.closeUpload()
		if r.upload, err = os.Open(filepath.Join(r.s.unreadDir(), at.Upload)); err != nil {
			return file, err
		}
		r.opened = at
	}
	content := io.NewSectionReader(r.upload, at.Start, at.Size)
	if waiting.Entry == 0 {
		return docfile.File{Name: waiting.Name, Size: at.Size, Open: func() (io.ReadCloser, error) { return io.NopCloser(content), nil }}, nil
	}
	if r.entries == nil {
		r.entries, err = docfile.ListZip(content, at.Upload)
	}
	if waiting.Entry > len(r.entries) {
		return file, cmp.Or(err, os.ErrNotExist)
	}
	return r.entries[waiting.Entry-1], nil
}

func (r *reading) closeUpload() {
	_ = r.upload.Close() // it was only read, or is nil
	r.opened, r.upload, r.entries = store.UploadedBytes{}, nil, nil
}

// unreadDir holds the uploads that are being read. Unlike the folder of temporary files, it outlasts a restart.
func (s *Scheduler) unreadDir() string { return filepath.Join(s.db.Dir(), "unread") }

// removeReadUploads removes the uploads of which no file is waiting.
func (s *Scheduler) removeReadUploads(ctx context.Context) {
	s.unread.Lock()
	defer s.unread.Unlock()
	uploads, _ := os.ReadDir(s.unreadDir()) // there is no folder before the first upload
	if len(uploads) == 0 {
		return
	}
	waiting, err := s.db.WaitingUploads(ctx)
	for _, upload := range uploads {
		if err == nil && !slices.Contains(waiting, upload.Name()) {
			err = os.Remove(filepath.Join(s.unreadDir(), upload.Name()))
		}
	}
	if err != nil && ctx.Err() == nil {
		s.log.Error("remove the uploads that have been read", "error", err)
	}
}
