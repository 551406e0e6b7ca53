package web

import (
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/jobs"
	"assay/views"
	"assay/views/kit"
)

const (
	// importWait is how long a reply waits for an import, so that a small one shows no progress bar.
	importWait = 500 * time.Millisecond
	// envelopeBytes is room for what a form wraps around its one file.
	envelopeBytes  = 16 << 10
	fileNameLength = 255
)

var (
	errNoFile     = eval.Invalid("", "No whole file arrived. Choose the file and send it again.")
	errUploadGone = refusal{http.StatusNotFound,
		text.New("This upload is no longer here: it was discarded, or the server has restarted. Upload the file again.")}
)

// inDialog reports whether the request comes from views.SetUploader, whose page must not be left.
func (r *request) inDialog() bool { return r.QueryParam("in") == "dialog" }

func (s *Server) newSetForm(r *request) error { return r.render(views.NewSetPage(nil)) }

func (s *Server) receiveUpload(r *request) error {
	upload, err := s.stageFile(r)
	switch {
	case err != nil && r.sentByScript():
		return err
	case err != nil:
		return r.renderProblems(err, func(problems eval.Problems) templ.Component { return views.NewSetPage(problems) })
	case r.inDialog():
		return showUpload(r, upload)
	}
	return r.redirect(r.url("/sets/uploads/%d", upload.ID))
}

// stageFile streams the form's file to disk.
func (s *Server) stageFile(r *request) (*jobs.Staged, error) {
	if r.Request().ContentLength > eval.MaxSetBytes+envelopeBytes {
		r.Response().Header().Set("Connection", "close") // or net/http would read on before it replies
		return nil, &http.MaxBytesError{Limit: eval.MaxSetBytes + defaultBodyLimit}
	}
	form, err := r.Request().MultipartReader()
	if err != nil {
		return nil, errNoFile
	}
	file, err := form.NextPart()
	for err == nil && file.FileName() == "" {
		file, err = form.NextPart()
	}
	if err != nil {
		return nil, errNoFile
	}
	return s.stagePart(r, file)
}

func (s *Server) stagePart(r *request, file *multipart.Part) (*jobs.Staged, error) {
	name := strings.Join(strings.Fields(strings.ToValidUTF8(file.FileName(), "\uFFFD")), " ")
	upload, err := s.jobs.Imports.Stage(r.asAuthor(), eval.Shorten(name, fileNameLength), file)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errNoFile
	}
	return upload, err
}

// withUpload gives a handler the upload that the address names.
func (s *Server) withUpload(handle func(*request, *jobs.Staged) error) func(*request) error {
	return func(r *request) error {
		upload, err := s.jobs.Imports.Staged(r.workspace, r.id("upload"))
		switch {
		case err == nil:
			return handle(r, upload)
		case r.inDialog():
			return r.renderStatus(http.StatusConflict, kit.ProblemList(eval.Problems{{Message: errUploadGone.message}}))
		case r.sentByScript():
			return r.redirect(r.url("/sets/uploads/%d", r.id("upload")))
		}
		return errUploadGone
	}
}

// showUpload replies with the step that an upload has reached: its preview, its progress or its end.
func showUpload(r *request, upload *jobs.Staged) error {
	view := views.SetUpload{ID: upload.ID, StagedState: upload.State(), InDialog: r.inDialog()}
	switch {
	case view.Imported != nil && !view.InDialog && !view.HasNews() && r.isImportStep():
		r.flashMessage(kit.Good, text.Plural(view.Imported.Rows, "%d row imported.", "%d rows imported."))
		return r.redirect(r.url("/sets/%d", view.Imported.ID))
	case view.Imported == nil && !view.Importing:
		preview, err := upload.Preview(r.ctx)
		if err != nil && eval.ProblemsIn(err) == nil {
			return err
		}
		if view.Preview, view.Unreadable = preview, err != nil; view.Unreadable {
			view.Problems = eval.ProblemsIn(err)
		}
	}
	return r.renderEither(views.SetUploadPage(view), views.SetUploadStep(view))
}

// isImportStep is false on a later visit to the page of an import. Redirecting that visit would break Back.
func (r *request) isImportStep() bool {
	return r.sentByScript() || r.Request().Method == http.MethodPost
}

func (r *request) bindChoices(upload *jobs.Staged) error {
	var form struct {
		Name      string     `form:"name"`
		Sheet     string     `form:"sheet"`
		HeaderRow int        `form:"header_row"`
		Encoding  string     `form:"encoding"`
		Columns   eval.Roles `form:"columns"`

		RowsKey          string             `form:"rows_key"`
		PassageSeparator string             `form:"passage_separator"`
		Turns            string             `form:"turns"`
		ReferenceList    eval.ReferenceList `form:"reference_list"`
	}
	if err := r.bind(&form); err != nil {
		return err
	}
	upload.Choose(form.Name, sheet.Options{
		Sheet: form.Sheet, HeaderRow: form.HeaderRow, Encoding: form.Encoding, Roles: form.Columns,
		RowsKey: form.RowsKey, PassageSeparator: form.PassageSeparator, ReferenceList: form.ReferenceList, Turns: form.Turns,
	})
	return nil
}

func previewUpload(r *request, upload *jobs.Staged) error {
	if err := r.bindChoices(upload); err != nil {
		return err
	}
	return showUpload(r, upload)
}

func importUpload(r *request, upload *jobs.Staged) error {
	if err := r.bindChoices(upload); err != nil {
		return err
	}
	select {
	case <-upload.Import():
	case <-time.After(importWait):
	}
	return showUpload(r, upload)
}

func cancelImport(r *request, upload *jobs.Staged) error {
	upload.Cancel()
	return showUpload(r, upload)
}

func discardUpload(r *request, upload *jobs.Staged) error {
	upload.Discard()
	if r.inDialog() {
		return r.render(templ.NopComponent)
	}
	return r.redirect(r.url("/sets/new"))
}
