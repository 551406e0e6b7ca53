package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"assay/eval"
	"assay/eval/export"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
)

// Exports writes tasks' results to files in the background, and keeps the files for a week.
type Exports struct {
	db    *store.DB
	log   *slog.Logger
	queue *queue
	// ended is sent whenever the writing of an export ends.
	ended broadcast
	// folder is held to create a file and to clean up, so that no file is removed as it is made.
	folder sync.Mutex
}

// exportPlaces are few, because a big workbook takes a core and much memory.
var exportPlaces = places{all: 4, big: 2}

// Request asks for a file of a task's results as they stand, in the language of ctx, and returns the export's id at once.
// A person has one export of a task in each format, which is written again only if the task or the language has changed.
func (e *Exports) Request(ctx context.Context, w store.Workspace, taskID, userID int64, format eval.Format) (int64, error) {
	task, err := w.Task(ctx, taskID)
	if err != nil {
		return 0, err
	}
	if task.Status == eval.Draft {
		return 0, eval.Conflict(text.New("This task is a draft, so it has no results to download."))
	}
	id, err := w.RequestExport(ctx, task, userID, format, e.HasFile)
	e.queue.changed.send()
	return id, err
}

// Wait returns an export once it is ready or has failed. If ctx ends first, it returns that error.
func (e *Exports) Wait(ctx context.Context, w store.Workspace, id int64) (store.Export, error) {
	for {
		ended := e.ended.next()
		export, err := w.Export(ctx, id)
		if err != nil || export.Status != store.ExportPreparing {
			return export, err
		}
		select {
		case <-ctx.Done():
			return export, ctx.Err()
		case <-ended:
		}
	}
}

// HasFile reports whether an export is ready and its file has not been cleaned up since.
func (e *Exports) HasFile(export store.Export) bool {
	info, err := os.Stat(e.path(export))
	return export.Status == store.ExportReady && err == nil && info.Size() == export.Size
}

// Open opens an export's file. If there is none, the error is a Conflict that says why.
func (e *Exports) Open(export store.Export) (*os.File, error) {
	switch {
	case export.Status == store.ExportPreparing:
		return nil, eval.Conflict(text.New("This file is still being prepared."))
	case export.Status == store.ExportFailed:
		return nil, eval.Conflict(export.Cause)
	case !e.HasFile(export):
		return nil, eval.Conflict(text.New("This file is no longer kept. Download the task again to make a new one."))
	}
	return os.Open(e.path(export))
}

// maxFileNameBytes leaves room for the suffixes within the 255 bytes that file systems allow.
const maxFileNameBytes = 200

// FileName returns the name under which an export is saved: its task's, as far as every system can take it.
func FileName(ctx context.Context, export store.Export) string {
	ctx = text.WithLanguage(ctx, text.LanguageOrEnglish(export.Language))
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, export.TaskName)
	name = strings.ToValidUTF8(name[:min(len(name), maxFileNameBytes)], "")
	name = strings.Join(strings.Fields(name), " ")
	switch {
	case export.Format.IsSummary() && export.Partial:
		name = text.T(ctx, "%s report (partial)", name)
	case export.Format.IsSummary():
		name = text.T(ctx, "%s report", name)
	case export.Partial:
		name = text.T(ctx, "%s results (partial)", name)
	default:
		name = text.T(ctx, "%s results", name)
	}
	return strings.TrimLeft(name, ". ") + "." + string(export.Format)
}

func (e *Exports) dir() string { return filepath.Join(e.db.Dir(), "exports") }

func (e *Exports) path(export store.Export) string {
	return filepath.Join(e.dir(), fmt.Sprintf("%d.%s", export.ID, export.Format))
}

// unfinished ends the name of a file until it is whole.
const unfinished = ".part"

// write is the job that writes an export's file and records the outcome. If ctx ends, the export stays as preparing.
func (e *Exports) write(ctx context.Context, job store.Job) (time.Time, error) {
	defer e.ended.send()
	export, err := e.db.Export(ctx, job.Subject)
	if err == nil && export.Status == store.ExportPreparing {
		err = e.writeAndRecord(ctx, export, job.Restarts)
	}
	// Not found means that the task has been deleted, or that another revision or language was asked for and the job will
	// run again.
	if err == nil || errors.Is(err, eval.ErrNotFound) {
		err = e.queue.add(store.Job{Kind: exportCleanupJob})
	}
	return time.Time{}, err
}

func (e *Exports) writeAndRecord(ctx context.Context, export store.Export, restarts int) error {
	w := e.db.In(export.WorkspaceID)
	if restarts >= maxRestarts {
		export.Status = store.ExportFailed
		export.Cause = text.New("The server stopped several times while it made this file. " +
			"Try again, or choose CSV, which needs less memory.")
		return w.EndExport(ctx, export, 0)
	}
	var task eval.Task
	results, err := w.TaskResults(ctx, export.TaskID)
	if err == nil {
		task = results.Task()
		export.Size, err = e.writeFile(ctx, results, export)
	}
	export.Status, export.Partial = store.ExportReady, !task.Finished()
	if err != nil && ctx.Err() == nil && !errors.Is(err, eval.ErrNotFound) {
		e.log.Error("write an export", "export", export.ID, "task", export.TaskID, "error", err)
	}
	if err != nil {
		export.Status, export.Cause = store.ExportFailed, e.explain(err)
	}
	return w.EndExport(ctx, export, task.Revision)
}

func (e *Exports) writeFile(ctx context.Context, results *store.Results, asked store.Export) (size int64, err error) {
	tempDir, err := makeTempDir(e.db)
	if err := errors.Join(err, os.MkdirAll(e.dir(), 0o700)); err != nil {
		return 0, err
	}
	e.folder.Lock()
	file, err := os.Create(e.path(asked) + unfinished)
	e.folder.Unlock()
	if err != nil {
		return 0, err
	}
	defer os.Remove(file.Name())
	err = WriteResults(text.WithLanguage(ctx, text.LanguageOrEnglish(asked.Language)), file, asked.Format, results, tempDir)
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return info.Size(), os.Rename(file.Name(), e.path(asked))
}

// WriteResults writes a task in any format, with the gates that it was run with. For tempDir, see export.Write.
func WriteResults(ctx context.Context, w io.Writer, format eval.Format, results *store.Results, tempDir string) error {
	task := results.Task()
	summary, err := report.Summarize(ctx, task, results)
	if err != nil {
		return err
	}
	if !format.IsSummary() {
		return export.Write(ctx, w, format, task, summary, results, tempDir)
	}
	common, err := results.CommonErrors(ctx)
	if err != nil {
		return err
	}
	return export.WriteSummary(ctx, w, format, export.Report{Summary: summary, Gates: report.Gates(task.Gates), Errors: common})
}

// explain words an error for the user, without showing the server's paths.
func (e *Exports) explain(err error) text.Message {
	if problems := eval.ProblemsIn(err); problems != nil {
		return problems[0].Message
	}
	if conflict, ok := errors.AsType[eval.Conflict](err); ok {
		return conflict.Words()
	}
	if fault, ok := store.DiskFaultIn(err, e.db.Dir()); ok {
		return text.Of(fault)
	}
	if disk, ok := errors.AsType[*fs.PathError](err); ok {
		return text.New("The file could not be written (%v). Check the server's disk, then try again.", disk.Err)
	}
	return text.New("The file could not be made. Try again; if it keeps failing, the server's log has the cause.")
}
