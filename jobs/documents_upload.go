package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/knowledge/docfile"
	"assay/eval/text"
	"assay/store"
)

// DocumentUpload gathers the files of one upload to a knowledge base, end to end in one file on disk.
type DocumentUpload struct {
	s     *Scheduler
	spool *os.File
	size  int64
	files []store.DocumentFile
	names map[string]bool
}

// NewDocumentUpload starts an upload, which must be closed.
func (s *Scheduler) NewDocumentUpload() (*DocumentUpload, error) {
	dir, err := s.TempDir()
	if err != nil {
		return nil, err
	}
	spool, err := os.OpenFile(filepath.Join(dir, rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	return &DocumentUpload{s: s, spool: spool, names: map[string]bool{}}, err
}

// Close discards the upload, unless it has been queued.
func (u *DocumentUpload) Close() {
	// Both fail once it is queued. What else is left goes at the next start.
	_, _ = u.spool.Close(), os.Remove(u.spool.Name())
}

// Add takes a file or a zip. What is wrong with a single file is recorded with it, and is not an error.
func (u *DocumentUpload) Add(name string, content io.Reader) error {
	file := docfile.File{Name: name}
	if docfile.IsZip(name) && !inFolder(name) {
		return u.addZip(name, content)
	}
	if !file.IsKnown() || file.IsHidden() && inFolder(name) {
		content = strings.NewReader("") // it will not be read, so it is not kept
	}
	stored, err := u.store(io.LimitReader(content, docfile.MaxFileBytes+1))
	if err != nil {
		return err
	}
	file.Size = stored.Size
	return u.list(file, store.DocumentFile{Bytes: stored})
}

func inFolder(name string) bool { return strings.Contains(name, "/") }

func (u *DocumentUpload) store(content io.Reader) (store.UploadedBytes, error) {
	size, err := io.Copy(u.spool, content)
	u.size += size
	return store.UploadedBytes{Upload: filepath.Base(u.spool.Name()), Start: u.size - size, Size: size}, err
}

func (u *DocumentUpload) addZip(name string, content io.Reader) error {
	stored, err := u.store(content)
	if err != nil {
		return err
	}
	files, err := docfile.ListZip(io.NewSectionReader(u.spool, stored.Start, stored.Size), name)
	before := len(u.files)
	for i, file := range files {
		if err := u.list(file, store.DocumentFile{Bytes: stored, Entry: i + 1}); err != nil {
			return err
		}
	}
	if len(u.files) == before {
		return u.append(store.DocumentFile{Name: name}, cmp.Or(err, eval.Invalid("", "“%s” holds no files.", name)))
	}
	return nil
}

// list records a file, and at once refuses one whose name or size rules it out.
func (u *DocumentUpload) list(file docfile.File, listed store.DocumentFile) error {
	listed.Name, listed.Status = eval.Shorten(file.Name, knowledge.MaxNameLength), store.FileWaiting
	chosen := listed.Entry == 0 && !inFolder(file.Name) // by itself, not as one of many
	switch {
	case !chosen && file.IsHidden():
		return nil
	case !chosen && !file.IsKnown():
		listed.Status = store.FileSkipped
		return u.append(listed, nil)
	case u.names[file.Name]:
		return u.append(listed, eval.Invalid("", "Two files in this upload are named “%s”, and only the first was taken. "+
			"Rename the other, and upload it again.", listed.Name))
	}
	u.names[file.Name] = true
	return u.append(listed, cmp.Or(leftOut(listed.Name, knowledge.CheckName(file.Name)), file.Check()))
}

func (u *DocumentUpload) append(file store.DocumentFile, refusal error) error {
	if problems := eval.ProblemsIn(refusal); problems != nil {
		file.Status, file.Problem = store.FileRefused, problems[0].Message
	}
	if u.files = append(u.files, file); len(u.files) > docfile.MaxFiles {
		return eval.Invalid("", "An upload can hold at most %d files. Send them in several.", text.Count(docfile.MaxFiles))
	}
	return nil
}

// leftOut puts a file's name before a problem that lacks it. Other errors pass through.
func leftOut(name string, err error) error {
	if problems := eval.ProblemsIn(err); problems != nil {
		return eval.Invalid("", "“%s” was left out. %s", name, problems[0].Message)
	}
	return err
}

// Queue has the files read in the background, which goes on after a restart.
// With replace, each may replace a document of its name.
func (u *DocumentUpload) Queue(ctx context.Context, w store.Workspace, baseID, userID int64, replace bool) error {
	if len(u.files) == 0 {
		return eval.Invalid("files", "Choose one or more files, or a folder.")
	}
	for i := range u.files {
		u.files[i].UserID, u.files[i].Replaces = userID, replace
	}
	// After a power cut, the job must not find only a part of the file.
	if err := cmp.Or(u.spool.Sync(), u.spool.Close(), os.MkdirAll(u.s.unreadDir(), 0o700)); err != nil {
		return err
	}
	u.s.unread.Lock()
	defer u.s.unread.Unlock()
	path := filepath.Join(u.s.unreadDir(), filepath.Base(u.spool.Name()))
	if err := os.Rename(u.spool.Name(), path); err != nil {
		return err
	}
	if err := w.AddDocumentFiles(ctx, baseID, u.files); err != nil {
		return cmp.Or(os.Remove(path), err)
	}
	u.s.queue.changed.send()
	return nil
}
