package web

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/jobs/setedit"
	"assay/store"
	"assay/views"
)

// asAuthor returns the workspace in which a set's new version is put down to the sender.
func (r *request) asAuthor() store.Workspace {
	return r.workspace.Editing(store.Edit{UserID: r.user.ID})
}

// formProblems turns a conflict into a problem, so that the form is shown again with what was typed.
func formProblems(err error) error {
	if conflict, ok := errors.AsType[eval.Conflict](err); ok {
		return eval.Problems{{Message: text.Sentences(conflict.Words(), text.New("Check it, then save again."))}}
	}
	return err
}

// flashSaved says what a save has done to a set that was at a version.
func (r *request) flashSaved(set eval.Set, version int) {
	if set.Version == version || set.Change == nil {
		r.flash("Nothing was different, so no version was saved.")
	} else {
		r.flash("Saved as version %d of “%s” (%s).", set.Version, set.Name, set.Change.Words())
	}
}

func emptySetForm(r *request) error { return r.render(views.EmptySetPage("", nil)) }

func createEmptySet(r *request) error {
	var form struct {
		Name string `form:"name"`
	}
	if err := r.bind(&form); err != nil {
		return err
	}
	set, err := setedit.Create(r.ctx, r.asAuthor(), form.Name, nil, eval.Roles{})
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component { return views.EmptySetPage(form.Name, problems) })
	}
	return r.redirect(r.url("/sets/%d", set.ID))
}

// editSet takes an edit as JSON, from the editor or the API.
func editSet(r *request) error {
	before, err := r.workspace.Set(r.ctx, r.id("set"))
	if err != nil {
		return err
	}
	var edit setedit.Edit
	if err := r.bindJSON(&edit); err != nil {
		return err
	}
	set, err := setedit.Apply(r.ctx, r.asAuthor(), before.ID, edit)
	if err != nil {
		return err
	}
	if !r.api() {
		r.flashSaved(set, before.Version)
	}
	return r.JSON(http.StatusOK, set)
}

// readPaste gives the editor the rows that some pasted text holds. It saves nothing.
func readPaste(r *request) error {
	set, err := r.setVersion()
	if err != nil {
		return err
	}
	var edit setedit.Edit
	if err := r.bindJSON(&edit); err != nil {
		return err
	}
	header := set.ChosenHeader()
	pasted, err := sheet.ReadPaste(edit.Paste, header)
	if err != nil {
		return err
	}
	rows := make([]setedit.Cells, len(pasted))
	for i, cells := range pasted {
		rows[i] = setedit.CellsOf(eval.Row{Header: header, Cells: cells})
	}
	return r.JSON(http.StatusOK, rows)
}

// rebaseEdit gives the editor its unsaved edit as one of the version that the page shows. It saves nothing.
func rebaseEdit(r *request) error {
	set, err := r.setVersion()
	if err != nil {
		return err
	}
	var edit setedit.Edit
	if err := r.bindJSON(&edit); err != nil {
		return err
	}
	edit, notes, err := setedit.Rebase(r.ctx, r.workspace, set, edit)
	if err != nil {
		return err
	}
	first := text.New("This set has changed since you began. Your edits are shown on its newest version: check them, then save.")
	return r.JSON(http.StatusOK, map[string]any{"edit": edit, "notes": text.Lines(first, text.Lines(notes...)).In(r.ctx)})
}

func setSettingsForm(r *request) error {
	set, err := r.workspace.Set(r.ctx, r.id("set"))
	if err != nil {
		return err
	}
	return r.render(views.SetSettingsPage(set, views.SetSettings{Name: set.Name, ReferenceList: set.ReferenceList}, nil))
}

func saveSetSettings(r *request) error {
	set, err := r.workspace.Set(r.ctx, r.id("set"))
	if err != nil {
		return err
	}
	var form views.SetSettings
	if err := r.bind(&form); err != nil {
		return err
	}
	edit := setedit.Edit{Version: &form.Version, Name: &form.Name, Roles: form.Roles, ReferenceList: form.ReferenceList}
	if form.Column != "" {
		edit.AddColumns = []string{form.Column}
	}
	if form.Renamed+form.NewName != "" {
		edit.RenameColumns = map[string]string{form.Renamed: form.NewName}
	}
	saved, err := setedit.Apply(r.ctx, r.asAuthor(), set.ID, edit)
	if err != nil {
		return r.renderProblems(formProblems(err), func(problems eval.Problems) templ.Component {
			return views.SetSettingsPage(set, form, problems)
		})
	}
	r.flashSaved(saved, set.Version)
	return r.redirect(r.url("/sets/%d", set.ID))
}
