package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

const (
	passagesPerPage = 100
	// documentFormBytes is the largest document as a form sends it, with each byte escaped as three.
	documentFormBytes = 3 * knowledge.MaxDocumentBytes
)

// namedDocument returns the document that the address names, or a blank one, with its knowledge base.
func (r *request) namedDocument() (doc views.Document, err error) {
	if doc.Base, err = r.workspace.KnowledgeBase(r.ctx, r.id("base")); err == nil && r.Param("document") != "" {
		doc.Document, err = r.workspace.Document(r.ctx, doc.Base.ID, r.id("document"))
	}
	return doc, err
}

func (s *Server) showDocument(r *request) error {
	doc, err := r.namedDocument()
	if err != nil {
		return err
	}
	passages, paging := doc.Document.Document.Passages(), r.paging(passagesPerPage)
	paging.Total = len(passages)
	return r.render(views.DocumentPage(doc, pageOf(passages, paging), paging))
}

func (s *Server) documentForm(r *request) error {
	if err := r.guardEdit(store.DocumentRecord, r.id("document")); err != nil {
		return err
	}
	doc, err := r.namedDocument()
	if err != nil {
		return err
	}
	return r.render(views.DocumentFormPage(doc, nil))
}

func (s *Server) saveDocument(r *request) error {
	if err := r.guardEdit(store.DocumentRecord, r.id("document")); err != nil {
		return err
	}
	var form struct {
		Name string `json:"name"`
		Text string `json:"text"`
	}
	if err := r.bind(&form); err != nil {
		return err
	}
	doc, err := r.namedDocument()
	saved := form
	saved.Name, saved.Text = doc.Name, doc.Text
	doc.Name, doc.Text = strings.TrimSpace(form.Name), form.Text
	if errors.Is(err, eval.ErrNotFound) && doc.Base.ID != 0 {
		r.viewer.Edit = nil
		return r.renderStatus(http.StatusConflict, views.DocumentFormPage(doc, eval.Problems{{
			Message: text.New("This document was deleted while you were editing. Save again to keep your text as a new document."),
		}}))
	}
	if err != nil {
		return err
	}
	r.compareEdit(saved, form)
	id, err := r.workspace.SaveDocument(r.ctx, doc.Base.ID, doc.ID, doc.Document.Document)
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			return views.DocumentFormPage(doc, problems)
		})
	}
	s.jobs.Purge()
	r.flash("The document “%s” has been saved.", doc.Name)
	return r.redirect(r.url("/knowledge/%d/documents/%d", doc.Base.ID, id))
}

func (s *Server) deleteDocument(r *request) error {
	doc, err := r.namedDocument()
	if err != nil {
		return err
	}
	if err := r.workspace.DeleteDocument(r.ctx, doc.Base.ID, doc.ID); err != nil {
		return err
	}
	s.jobs.Purge()
	r.flash("The document “%s” has been deleted.", doc.Name)
	return r.redirect(r.url("/knowledge/%d", doc.Base.ID))
}
