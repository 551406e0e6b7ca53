package jobs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
)

// Export asks for a file of a task's results as they stand, and returns the export's id at once.
// A person has one export of a task in each format, which is written again only if the task has changed.
func (s *Scheduler) Export(ctx context.Context, w store.Workspace, taskID, userID int64, format report.Format) (int64, error) {
	task, err := w.Task(ctx, taskID)
	if err != nil {
		return 0, err
	}
	if task.Status == eval.Draft {
		return 0, eval.Conflict("This task is a draft, so it has no results to download.")
	}
	id, err := w.RequestExport(ctx, task, userID, format, s.HasFile)
	wake(s.wakeExports)
	return id, err
}

// WaitExport returns an export once it is ready or has failed. If ctx ends first, it returns that error.
func (s *Scheduler) WaitExport(ctx context.Context, w store.Workspace, id int64) (store.Export, error) {
	for {
		s.mu.Lock()
		ended := s.ended
		s.mu.Unlock()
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
func (s *Scheduler) HasFile(export store.Export) bool {
	info, err := os.Stat(s.exportPath(export))
	return export.Status == store.ExportReady && err == nil && info.Size() == export.Size
}

// OpenExport opens an export's file. If there is none, the error is a Conflict that says why.
func (s *Scheduler) OpenExport(export store.Export) (*os.File, error) {
	switch {
	case export.Status == store.ExportPreparing:
		return nil, eval.Conflict("This file is still being prepared.")
	case export.Status == store.ExportFailed:
		return nil, eval.Conflict(export.Cause)
	case !s.HasFile(export):
		return nil, eval.Conflict("This file is no longer kept. Download the task again to make a new one.")
	}
	return os.Open(s.exportPath(export))
}

// maxFileNameBytes leaves room for the suffixes within the 255 bytes that file systems allow.
const maxFileNameBytes = 200

// FileName returns the name under which an export is saved: its task's, as far as every system can take it.
func FileName(export store.Export) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, export.TaskName)
	name = strings.ToValidUTF8(name[:min(len(name), maxFileNameBytes)], "")
	name = strings.TrimLeft(strings.Join(strings.Fields(name), " ")+" results", ". ")
	if export.Partial {
		name += " (partial)"
	}
	return name + "." + string(export.Format)
}

func (s *Scheduler) exportDir() string { return filepath.Join(s.db.Dir(), "exports") }

func (s *Scheduler) exportPath(export store.Export) string {
	return filepath.Join(s.exportDir(), fmt.Sprintf("%d.%s", export.ID, export.Format))
}

// unfinished ends the name of a file until it is whole.
const unfinished = ".part"

// makeExport writes an export's file and records the outcome. If ctx ends, the export stays as preparing.
func (s *Scheduler) makeExport(ctx context.Context, export store.Export) error {
	w := s.db.In(export.WorkspaceID)
	var task eval.Task
	results, err := w.TaskResults(ctx, export.TaskID)
	if err == nil {
		task = results.Task()
		export.Size, err = writeExport(ctx, results, export.Format, s.exportPath(export))
	}
	export.Status, export.Partial = store.ExportReady, !task.Finished()
	if err != nil && ctx.Err() == nil && !errors.Is(err, eval.ErrNotFound) {
		s.log.Error("write an export", "export", export.ID, "task", export.TaskID, "error", err)
	}
	if err != nil {
		export.Status, export.Cause = store.ExportFailed, s.exportFailure(err)
	}
	if err := w.EndExport(ctx, export, task.Revision); ctx.Err() == nil && !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	return nil
}

func writeExport(ctx context.Context, results *store.Results, format report.Format, path string) (size int64, err error) {
	summary, err := results.Summary(ctx)
	if err != nil {
		return 0, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.Create(path + unfinished)
	if err != nil {
		return 0, err
	}
	defer os.Remove(file.Name())
	err = report.Export(ctx, file, format, results.Task(), summary, results)
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return info.Size(), os.Rename(file.Name(), path)
}

// exportFailure explains an error without showing the server's paths.
func (s *Scheduler) exportFailure(err error) string {
	if problems := eval.ProblemsIn(err); problems != nil {
		return problems[0].Message
	}
	if conflict, ok := errors.AsType[eval.Conflict](err); ok {
		return string(conflict)
	}
	if fault, ok := store.DiskFaultIn(err, s.db.Dir()); ok {
		return fault.Error()
	}
	if disk, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Sprintf("The file could not be written (%v). Check the server's disk, then try again.", disk.Err)
	}
	return "The file could not be made. Try again; if it keeps failing, the server's log has the cause."
}
