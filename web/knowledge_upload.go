package web

import (
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strings"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/knowledge/docfile"
	"assay/eval/text"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

const documentsUploadBytes = knowledge.MaxBytes

var errNoDocuments = eval.Invalid("", "Choose one or more files.")

// uploadDocuments keeps each file that it can read, and says what is wrong with the others.
func (s *Server) uploadDocuments(r *request) error {
	if _, err := r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
		return err
	}
	tempDir, err := s.jobs.TempDir()
	if err != nil {
		return err
	}
	added, err := r.takeDocuments(tempDir)
	s.jobs.Purge()
	if err == nil {
		r.flashMessage(kit.Good, text.Plural(added, "%d document added.", "%d documents added."))
		return r.redirect(r.url("/knowledge/%d", r.id("base")))
	}
	problems := eval.ProblemsIn(err)
	if problems == nil {
		return err
	}
	page, err := r.knowledgeBasePage()
	if err != nil {
		return err
	}
	page.Added, page.Problems = added, problems
	return r.renderStatus(http.StatusUnprocessableEntity, views.KnowledgeBasePage(page))
}

// takeDocuments reads the form part by part, so the field "replace" applies to the files after it.
func (r *request) takeDocuments(tempDir string) (added int, err error) {
	parts, err := r.Request().MultipartReader()
	if err != nil {
		return 0, errNoDocuments
	}
	var problems eval.Problems
	var replace bool
	taken := map[string]bool{}
	for added+len(problems) <= knowledge.MaxDocuments {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the form was cut off
			break
		}
		if err != nil {
			return added, err
		}
		if replace = replace || part.FormName() == "replace"; part.FileName() == "" {
			continue
		}
		name := documentName(part)
		if taken[name] {
			problems.Add("", "Two files in this upload are named “%s”, and only the first was added. "+
				"Rename the other, and upload it again.", name)
		} else if err := r.takeDocument(part, name, tempDir, replace); err == nil {
			added, taken[name] = added+1, true
		} else if eval.ProblemsIn(err) != nil {
			problems = append(problems, eval.Problem{Message: eval.ProblemsIn(err)[0].Message})
		} else {
			return added, err
		}
	}
	if added+len(problems) == 0 {
		return 0, errNoDocuments
	}
	return added, problems.Err()
}

// documentName keeps the folders that were sent with a file's name, since they tell billing/README.md from
// shipping/README.md. The name is only a label: no file is ever opened by it.
func documentName(part *multipart.Part) string {
	name := part.FileName()
	_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName has parsed it too
	if path := params["filename"]; fs.ValidPath(path) && eval.CheckName(path) == nil {
		name = path
	}
	return strings.ToValidUTF8(name, "\uFFFD")
}

// takeDocument saves one file. Its problem names the file, since it is listed among those of the others.
func (r *request) takeDocument(part *multipart.Part, name, tempDir string, replace bool) error {
	id, err := r.workspace.DocumentID(r.ctx, r.id("base"), name)
	if err != nil && !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	if id != 0 && !replace {
		return eval.Invalid("", "“%s” is here already. To replace it, tick the box and upload it again.", name)
	}
	file, err := os.CreateTemp(tempDir, "document-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, part)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	doc, err := docfile.ReadFile(r.ctx, file.Name(), name)
	if err == nil {
		err = doc.Check()
	}
	if err != nil {
		return err
	}
	_, err = r.workspace.Editing(store.Edit{UserID: r.user.ID}).SaveDocument(r.ctx, r.id("base"), id, doc)
	if problems := eval.ProblemsIn(err); problems != nil {
		return eval.Invalid("", "“%s” was left out. %s", name, problems[0].Message)
	}
	return err
}
