package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"

	"assay/eval"
	"assay/eval/plan"
	"assay/store"
	"assay/web/api"
)

// earlierFileBytes is more than a set may have, since a file of results repeats each row beside its outputs.
const earlierFileBytes = eval.MaxUnpackedBytes

var errEarlierParts = eval.Invalid("", "Send a multipart/form-data body with two whole parts: first “spec”, then “file”.")

// apiUploadEarlier stores a JSONL file of results. The spec of the task to come says what its scores mean.
func (s *Server) apiUploadEarlier(r *request) error {
	form, err := r.Request().MultipartReader()
	if err != nil {
		return errEarlierParts
	}
	part, err := form.NextPart()
	if err != nil || part.FormName() != "spec" {
		return errEarlierParts
	}
	frozen, err := s.checkSpecPart(r, part)
	if err != nil {
		return err
	}
	if part, err = form.NextPart(); err != nil || part.FormName() != "file" {
		return errEarlierParts
	}
	dir, err := s.jobs.TempDir()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "earlier-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := io.Copy(file, part); errors.Is(err, io.ErrUnexpectedEOF) {
		return errEarlierParts
	} else if err != nil {
		return err
	}
	id, err := s.jobs.Imports.EarlierResults(r.ctx, r.workspace, cmp.Or(part.FileName(), "results.jsonl"), file, frozen)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, api.EarlierFile{ID: id})
}

func (s *Server) checkSpecPart(r *request, part io.Reader) (*eval.Frozen, error) {
	body, err := io.ReadAll(io.LimitReader(part, defaultBodyLimit+1))
	if err != nil || len(body) > defaultBodyLimit {
		return nil, eval.Invalid("spec", "This field is too long, or did not arrive whole.")
	}
	file, err := plan.Parse(body)
	if err != nil {
		return nil, err
	}
	return s.jobs.Runner.Check(r.ctx, r.workspace, store.Submission{Spec: file.Spec})
}

func pinTask(ctx context.Context, w store.Workspace, id int64) error { return w.Pin(ctx, id) }

func unpinTask(ctx context.Context, w store.Workspace, id int64) error { return w.Unpin(ctx, id) }
