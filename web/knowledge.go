package web

import (
	"slices"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

const (
	documentsPerPage = 50
	searchResults    = 10
)

func (s *Server) listKnowledgeBases(r *request) error {
	bases, err := r.workspace.KnowledgeBases(r.ctx)
	if err != nil {
		return err
	}
	apps, err := r.workspace.Applications(r.ctx)
	if err != nil {
		return err
	}
	return r.render(views.KnowledgeBasesPage(bases, apps))
}

func (s *Server) showKnowledgeBase(r *request) error {
	page, err := r.knowledgeBasePage()
	if err != nil {
		return err
	}
	return r.render(views.KnowledgeBasePage(page))
}

func (r *request) knowledgeBasePage() (page views.KnowledgeBase, err error) {
	// This comes first, so that a page which says that all is read lists every document.
	if page.Reading, err = r.reading(filesShown); err != nil {
		return page, err
	}
	if page.KnowledgeBase, err = r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
		return page, err
	}
	if page.Applications, err = r.workspace.Applications(r.ctx); err != nil {
		return page, err
	}
	page.Paging = r.paging(documentsPerPage)
	page.Paging.Total, page.Paging.URL.Path = page.Documents, r.url("/knowledge/%d", page.ID)
	page.Listed, err = r.workspace.Documents(r.ctx, page.ID, page.Paging.Offset(), documentsPerPage)
	return page, err
}

// editedKnowledgeBase returns the form for the knowledge base that the address names, or for a new one.
func (r *request) editedKnowledgeBase() (form views.KnowledgeBaseForm, err error) {
	if err := r.guardEdit(store.KnowledgeBaseRecord, r.id("base")); err != nil {
		return form, err
	}
	if r.Param("base") != "" {
		if form.KnowledgeBase, err = r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
			return form, err
		}
	}
	form.Models, err = r.modelNames()
	return form, err
}

func (s *Server) knowledgeBaseForm(r *request) error {
	form, err := r.editedKnowledgeBase()
	if err != nil {
		return err
	}
	return r.render(views.KnowledgeBaseFormPage(form))
}

func (s *Server) saveKnowledgeBase(r *request) error {
	form, err := r.editedKnowledgeBase()
	if err != nil {
		return err
	}
	saved := form.KnowledgeBase
	var entered eval.KnowledgeBase
	err = r.bind(&entered)
	form.Name, form.EmbeddingModel = strings.TrimSpace(entered.Name), entered.EmbeddingModel
	if form.EmbeddingModel != "" && !slices.Contains(form.Models, form.EmbeddingModel) {
		err = eval.Invalid("embedding_model", "That model no longer exists. Choose another, or none.")
	}
	var id int64
	if err == nil {
		r.compareEdit(saved, form.KnowledgeBase)
		id, err = r.workspace.SaveKnowledgeBase(r.ctx, form.KnowledgeBase)
	}
	if err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			form.Problems = problems
			return views.KnowledgeBaseFormPage(form)
		})
	}
	r.flash("The knowledge base “%s” has been saved.", form.Name)
	return r.redirect(r.url("/knowledge/%d", id))
}

func (s *Server) deleteKnowledgeBase(r *request) error {
	base, err := r.workspace.KnowledgeBase(r.ctx, r.id("base"))
	if err != nil {
		return err
	}
	if err := r.workspace.DeleteKnowledgeBase(r.ctx, base.ID); err != nil {
		return err
	}
	s.jobs.Purge()
	r.flash("The knowledge base “%s” has been deleted.", base.Name)
	return r.redirect(r.url("/knowledge"))
}

// searchKnowledgeBase is a POST because it may pay for embeddings.
func (s *Server) searchKnowledgeBase(r *request) error {
	base, err := r.workspace.KnowledgeBase(r.ctx, r.id("base"))
	if err != nil {
		return err
	}
	var form struct {
		Query string `form:"query"`
	}
	if err := r.bind(&form); err != nil {
		return err
	}
	passages, err := s.jobs.Runner.Search(r.ctx, r.workspace, base.Name, form.Query, searchResults)
	if err != nil {
		return r.renderProblems(err, kit.ProblemList)
	}
	return r.render(views.KnowledgeResults(passages))
}
