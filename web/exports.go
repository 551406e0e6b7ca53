package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"assay/eval"
	"assay/jobs"
	"assay/store"
	"assay/views/kit"
)

// How long a request waits for its export. The bell's script goes on waiting by itself; a plain form cannot.
const (
	scriptPatience = 400 * time.Millisecond
	formPatience   = 10 * time.Second
)

// startExport gives the bell's script the export's id, and a plain form the file if that is soon ready.
func (s *Server) startExport(r *request) error {
	format, err := eval.ParseFormat(cmp.Or(r.FormValue("format"), string(eval.XLSX)))
	if err != nil {
		return err
	}
	id, err := s.jobs.Exports.Request(r.ctx, r.workspace, r.id("task"), r.user.ID, format)
	if err != nil {
		return err
	}
	patience := formPatience
	if r.sentByScript() {
		patience = scriptPatience
	}
	ctx, cancel := context.WithTimeout(r.ctx, patience)
	defer cancel()
	_, err = s.jobs.Exports.Wait(ctx, r.workspace, id)
	switch {
	case err != nil && !errors.Is(ctx.Err(), context.DeadlineExceeded):
		return err
	case r.sentByScript():
		return r.String(http.StatusAccepted, strconv.FormatInt(id, 10))
	case err == nil:
		return r.redirect(r.url("/exports/%d", id))
	}
	r.flashAs(kit.Info, "The file is being prepared. It will be under the bell at the top right.")
	return r.redirect(r.cameFrom())
}

func (s *Server) downloadExport(r *request) error {
	export, err := r.workspace.Export(r.ctx, r.id("export"))
	if err != nil {
		return err
	}
	return s.sendExport(r, export)
}

// sendExport replies with an export's file, or a part of it if a broken download is being continued.
func (s *Server) sendExport(r *request, export store.Export) error {
	file, err := s.jobs.Exports.Open(export)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := r.revealRows(export.TaskID); err != nil {
		return err
	}
	// A full disk must not keep a finished file from its reader.
	if err := r.workspace.MarkExportRead(r.ctx, r.user.ID, export.ID); err != nil {
		s.log.Warn("mark an export as read", "export", export.ID, "error", err)
	}
	r.offerFile(jobs.FileName(r.ctx, export), export.Size)
	header := r.Response().Header()
	header.Set("Content-Type", export.Format.ContentType())
	// Last-Modified counts in seconds, and a file can be replaced within one.
	header.Set("ETag", strconv.Quote(strconv.FormatInt(export.FinishedAt.UnixMilli(), 36)))
	http.ServeContent(r.Response(), r.Request(), "", time.Time{}, file)
	return nil
}
