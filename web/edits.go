package web

import (
	"crypto/rand"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views/kit"
)

// A form that edits a record carries the revision that it was opened on, in kit.EditGuard. Its handlers call
// guardEdit before they read the record, and compareEdit before they save it.

// maxFormNameLength bounds what a sender can have stored as its form's name.
const maxFormNameLength = 64

// guardEdit makes the request's workspace refuse a save that would overwrite one which the form has not seen.
// A request that names no revision starts from the present one.
func (r *request) guardEdit(kind store.RecordKind, id int64) error {
	var sent struct {
		Seen *int64 `form:"seen_revision"`
		Form string `form:"form_name"`
		// Replace is the revision that the person has been shown, and has agreed to replace.
		Replace int64 `form:"replace_revision"`
	}
	if id <= 0 {
		return nil // the record is new
	}
	if err := r.bind(&sent); err != nil {
		return err
	}
	last, err := r.workspace.LastSave(r.ctx, kind, id)
	if err != nil {
		return err
	}
	edit := store.Edit{UserID: r.user.ID, Seen: sent.Seen, Form: eval.Shorten(sent.Form, maxFormNameLength)}
	guard := &kit.Edit{Seen: last.Revision, Form: edit.Form, Last: last, Missed: edit.Missed(last)}
	if sent.Seen == nil {
		guard.Form = rand.Text()
	}
	if guard.Missed {
		guard.Seen, guard.Replacing = *sent.Seen, sent.Replace == last.Revision
	}
	if guard.Replacing {
		edit.Seen = &last.Revision
	}
	r.viewer.Edit, r.workspace = guard, r.workspace.Editing(edit)
	return nil
}

// missedSave reports whether the record has been saved since the request's form was opened.
func (r *request) missedSave() bool { return r.viewer.Edit != nil && r.viewer.Edit.Missed }

// compareEdit has the form show, if it has missed a save, where the saved record differs from the entered one.
func (r *request) compareEdit(saved, entered any) {
	if r.missedSave() {
		r.viewer.Edit.Compared, r.viewer.Edit.Differences = true, differences(saved, entered)
	}
}

// problemsOfStaleSave is what a form lists when its save is stale: nothing, if EditGuard already explains it.
// EditGuard shows nothing if the other save came in while this request was being handled.
func (r *request) problemsOfStaleSave() eval.Problems {
	if r.missedSave() && !r.viewer.Edit.Replacing {
		return nil
	}
	return eval.Problems{{Message: text.New("Someone else has just saved a change to this, so yours was not saved. " +
		"Save again to see the two side by side.")}}
}
