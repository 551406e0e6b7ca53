package web

import (
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs"
	"assay/web/api"
)

var errNoFilePart = eval.Invalid("file", "Send one whole file as the part “file” of a multipart/form-data body.")

func apiListSets(r *request) error {
	return replyPage(r, func(offset, limit int) ([]eval.Set, int, error) { return r.workspace.SetsPage(r.ctx, offset, limit) })
}

func (s *Server) apiCreateSet(r *request) error {
	if strings.HasPrefix(r.Request().Header.Get("Content-Type"), "application/json") {
		return apiCreateEmptySet(r)
	}
	return s.withSentFile(r, s.replyImport)
}

// withSentFile streams the body's file to disk, for handle to read. The choices may come before or after it.
func (s *Server) withSentFile(r *request, handle func(*request, jobs.Upload) error) error {
	form, err := r.Request().MultipartReader()
	if err != nil {
		return errNoFilePart
	}
	var upload jobs.Upload
	for {
		part, err := form.NextPart()
		switch {
		case err == io.EOF && upload.Path != "": //nolint:errorlint // a wrapped EOF means that the form was cut off
			return handle(r, upload)
		case err != nil || part.FormName() == "file" && (upload.Path != "" || part.FileName() == ""):
			return errNoFilePart
		case part.FormName() == "file":
			staged, err := s.stagePart(r, part)
			if err != nil {
				return err
			}
			defer staged.Discard()
			file := staged.State()
			upload.Path, upload.FileName = file.Path, file.FileName
		default:
			if err := readChoice(part, &upload); err != nil {
				return err
			}
		}
	}
}

func readChoice(part *multipart.Part, upload *jobs.Upload) error {
	name := part.FormName()
	value, err := io.ReadAll(io.LimitReader(part, envelopeBytes+1))
	if err != nil || len(value) > envelopeBytes {
		return eval.Invalid(name, "This field is too long, or did not arrive whole.")
	}
	if choice := api.TextChoices(upload)[name]; choice != nil {
		*choice = string(value)
		return nil
	}
	if name != "header_row" {
		known := append([]string{"file", "header_row"}, slices.Sorted(maps.Keys(api.TextChoices(upload)))...)
		return eval.Invalid(name, "Unknown field. The fields are %s.", text.And(known))
	}
	if upload.Options.HeaderRow, err = strconv.Atoi(string(value)); err != nil {
		return eval.Invalid(name, "The header row must be a whole number.")
	}
	return nil
}

func (s *Server) replyImport(r *request, upload jobs.Upload) error {
	imported, err := s.jobs.Imports.FromFile(r.ctx, r.asAuthor(), upload)
	switch {
	case err != nil:
		return err
	case imported.Existed:
		return r.JSON(http.StatusOK, imported)
	}
	return r.JSON(http.StatusCreated, imported)
}
