package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/knowledge/docfile"
	"assay/eval/text"
	"assay/store"
)

func apiCreateKnowledgeBase(r *request) error {
	var sent struct {
		Name           string `json:"name"`
		EmbeddingModel string `json:"embedding_model"`
	}
	if err := r.bindJSON(&sent); err != nil {
		return err
	}
	models, err := r.modelNames()
	if err != nil {
		return err
	}
	if sent.EmbeddingModel != "" && !slices.Contains(models, sent.EmbeddingModel) {
		return eval.Invalid("embedding_model", "There is no model named “%s”.", sent.EmbeddingModel)
	}
	base := eval.KnowledgeBase{Name: strings.TrimSpace(sent.Name), EmbeddingModel: sent.EmbeddingModel}
	if base.ID, err = r.workspace.SaveKnowledgeBase(r.ctx, base); err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, base)
}

func (s *Server) apiUploadDocuments(r *request) error {
	if err := s.queueDocuments(r); err != nil {
		return err
	}
	return replyReading(r, http.StatusAccepted)
}

func apiShowReading(r *request) error {
	if _, err := r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
		return err
	}
	return replyReading(r, http.StatusOK)
}

func replyReading(r *request, status int) error {
	type leftOut struct {
		Name    string           `json:"name"`
		Status  store.FileStatus `json:"status"`
		Problem text.Public      `json:"problem,omitzero"`
	}
	reading, err := r.reading(docfile.MaxFiles)
	if err != nil {
		return err
	}
	files := []leftOut{}
	for _, file := range slices.Concat(reading.RefusedFiles, reading.SkippedFiles) {
		files = append(files, leftOut{file.Name, file.Status, text.Public{Message: file.Problem}})
	}
	return r.JSON(status, struct {
		store.Reading
		LeftOut []leftOut `json:"left_out"`
	}{reading.Reading, files})
}

func (s *Server) apiStopReading(r *request) error {
	if err := s.jobs.StopReading(r.ctx, r.workspace, r.id("base")); err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}

// apiDocument is a document as the API shows it. A list leaves out the text.
type apiDocument struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Size      int64     `json:"size"`
	Passages  int       `json:"passages"`
	UpdatedAt time.Time `json:"updated_at"`
	Text      string    `json:"text,omitempty"`
}

func apiDocumentOf(d store.Document) apiDocument {
	return apiDocument{d.ID, d.Name, d.Size, d.Passages, d.UpdatedAt, d.Text}
}

func apiListDocuments(r *request) error {
	base, err := r.workspace.KnowledgeBase(r.ctx, r.id("base"))
	if err != nil {
		return err
	}
	return replyPage(r, func(offset, limit int) (listed []apiDocument, total int, err error) {
		docs, err := r.workspace.Documents(r.ctx, base.ID, offset, limit)
		for _, doc := range docs {
			listed = append(listed, apiDocumentOf(doc))
		}
		return listed, base.Documents, err
	})
}

func apiShowDocument(r *request) error {
	doc, err := r.workspace.Document(r.ctx, r.id("base"), r.id("document"))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, apiDocumentOf(doc))
}

func (s *Server) apiDeleteDocument(r *request) error {
	if err := r.workspace.DeleteDocument(r.ctx, r.id("base"), r.id("document")); err != nil {
		return err
	}
	s.jobs.Purge()
	return r.NoContent(http.StatusNoContent)
}
