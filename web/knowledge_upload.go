package web

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

const (
	documentsUploadBytes = 1 << 30
	// filesShown is how many of the refused files, and of the skipped ones, a page names.
	filesShown = 200
)

var errNoDocuments = eval.Invalid("files", "Send the files as the parts “files” of a multipart/form-data body.")

func (s *Server) uploadDocuments(r *request) error {
	err := s.queueDocuments(r)
	if err == nil {
		return r.redirect(r.url("/knowledge/%d", r.id("base")))
	}
	page, pageErr := r.knowledgeBasePage()
	if pageErr != nil {
		return pageErr
	}
	return r.renderProblems(err, func(problems eval.Problems) templ.Component {
		page.Problems = problems
		return views.KnowledgeBasePage(page)
	})
}

// queueDocuments saves the form's files, to be read in the background. Of a form that is cut off it takes none.
func (s *Server) queueDocuments(r *request) error {
	if _, err := r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
		return err
	}
	parts, err := r.Request().MultipartReader()
	if err != nil {
		return errNoDocuments
	}
	upload, err := s.jobs.NewDocumentUpload()
	if err != nil {
		return err
	}
	defer upload.Close()
	var replace bool
	for {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF means that the form was cut off
			return upload.Queue(r.ctx, r.workspace, r.id("base"), r.user.ID, replace)
		case err != nil:
			if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
				err = errNoDocuments
			}
		case part.FormName() == "replace":
			replace, err = readSwitch(part)
		case part.FileName() != "":
			err = upload.Add(documentName(part), part)
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return refusal{http.StatusBadRequest, text.New("The request did not arrive whole. Send it again.")}
		} else if err != nil {
			return err
		}
	}
}

func readSwitch(part *multipart.Part) (bool, error) {
	value, err := io.ReadAll(io.LimitReader(part, 8))
	on, notBool := strconv.ParseBool(string(value))
	if notBool != nil {
		return false, cmp.Or(err, eval.Invalid(part.FormName(), "%s must be true or false.", part.FormName()))
	}
	return on, err
}

// documentName keeps the folders that were sent with a file's name, since they tell billing/README.md from
// shipping/README.md. The name is only a label: no file is ever opened by it.
func documentName(part *multipart.Part) string {
	name := part.FileName()
	_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName has parsed it too
	if path := params["filename"]; fs.ValidPath(path) {
		name = path
	}
	return strings.ToValidUTF8(name, "\uFFFD")
}

// reading returns how far the knowledge base's uploads are, with up to limit of the files that were left out.
func (r *request) reading(limit int) (reading views.Reading, err error) {
	reading.BaseID = r.id("base")
	if reading.Reading, err = r.workspace.Reading(r.ctx, reading.BaseID); err != nil || reading.Reading == (store.Reading{}) {
		return reading, err
	}
	list := func(status store.FileStatus, limit int) []store.DocumentFile {
		files, listErr := r.workspace.DocumentFiles(r.ctx, reading.BaseID, status, limit)
		err = cmp.Or(err, listErr)
		return files
	}
	reading.Next, reading.RefusedFiles, reading.SkippedFiles = list(store.FileWaiting, 1), list(store.FileRefused, limit), list(store.FileSkipped, limit)
	return reading, err
}

// showReading answers the poll of a knowledge base's page, and has the page loaded again when the last file is read.
func showReading(r *request) error {
	if _, err := r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
		return err
	}
	reading, err := r.reading(filesShown)
	if err != nil {
		return err
	}
	if reading.Waiting == 0 || !r.wantsFragment() {
		return r.redirect(r.url("/knowledge/%d", reading.BaseID))
	}
	return r.render(views.KnowledgeReading(reading))
}

func (s *Server) stopReading(r *request) error {
	if err := s.jobs.StopReading(r.ctx, r.workspace, r.id("base")); err != nil {
		return err
	}
	return r.redirect(r.url("/knowledge/%d", r.id("base")))
}

// dismissReading leaves alone an upload that someone has started since the page was loaded.
func (s *Server) dismissReading(r *request) error {
	reading, err := r.workspace.Reading(r.ctx, r.id("base"))
	if err != nil {
		return err
	}
	if reading.Waiting > 0 {
		return r.redirect(r.url("/knowledge/%d", r.id("base")))
	}
	return s.stopReading(r)
}
