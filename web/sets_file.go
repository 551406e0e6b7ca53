package web

import (
	"net/http"

	"assay/eval"
	"assay/eval/sheet"
	"assay/jobs"
	"assay/jobs/setedit"
	"assay/views"
)

// setFile returns the set that the address names, and whether a file is to replace its rows or to follow them.
func (r *request) setFile() (file views.SetFile, err error) {
	file.Set, err = r.workspace.Set(r.ctx, r.id("set"))
	file.Replace = r.QueryParam("mode") == "replace"
	return file, err
}

func fileOf(upload jobs.Upload, replace bool) setedit.File {
	return setedit.File{Path: upload.Path, Name: upload.FileName, Options: upload.Options, Replace: replace}
}

func setFileForm(r *request) error {
	file, err := r.setFile()
	if err != nil {
		return err
	}
	return r.render(views.ChooseSetFilePage(file))
}

func (s *Server) receiveSetFile(r *request) error {
	file, err := r.setFile()
	if err != nil {
		return err
	}
	upload, err := s.stageFile(r)
	if err != nil {
		return err
	}
	return r.redirect(r.url("/sets/%d/file/%d?mode=%s", file.Set.ID, upload.ID, file.Mode()))
}

func previewSetFile(r *request, upload *jobs.Staged) error {
	if r.Request().Method == http.MethodPost {
		if err := r.bindChoices(upload); err != nil {
			return err
		}
	}
	return showSetFile(r, upload, nil)
}

// showSetFile replies with what an upload would do to the set's newest version, and why it has just been refused.
func showSetFile(r *request, upload *jobs.Staged, refused eval.Problems) error {
	file, err := r.setFile()
	if err != nil {
		return err
	}
	if file.Upload.StagedState = upload.State(); file.Upload.Imported != nil {
		return errUploadGone
	}
	file.Upload.ID = upload.ID
	file.Change, err = setedit.Preview(r.ctx, r.workspace, file.Set, fileOf(file.Upload.Upload, file.Replace))
	if file.Upload.Problems = eval.ProblemsIn(err); err != nil && file.Upload.Problems == nil {
		return err
	}
	if file.Upload.Unreadable = err != nil; err == nil {
		file.Upload.Problems = refused
	}
	// This gives the choices for reading the file. Its problems have been met above.
	file.Upload.Preview, err = sheet.ReadPreview(r.ctx, file.Upload.Path, file.Upload.FileName, file.Change.Options)
	if err != nil && eval.ProblemsIn(err) == nil {
		return err
	}
	if refused != nil {
		return r.renderStatus(http.StatusUnprocessableEntity, views.SetFilePage(file))
	}
	return r.renderEither(views.SetFilePage(file), views.SetFileChanges(file))
}

func saveSetFile(r *request, upload *jobs.Staged) error {
	file, err := r.setFile()
	if err != nil {
		return err
	}
	if err := r.bindChoices(upload); err != nil {
		return err
	}
	seen := parseIndex(r.FormValue("version"))
	change, err := setedit.ApplyFile(r.ctx, r.asAuthor(), file.Set.ID, &seen, fileOf(upload.State().Upload, file.Replace))
	if problems := eval.ProblemsIn(formProblems(err)); problems != nil {
		return showSetFile(r, upload, problems)
	} else if err != nil {
		return err
	}
	upload.Discard()
	r.flashSaved(change.Set, seen)
	return r.redirect(r.url("/sets/%d", file.Set.ID))
}
