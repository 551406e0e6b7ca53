package web

import (
	"cmp"
	"net/http"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/jobs/themes"
	"assay/store"
	"assay/views/kit"
	reportview "assay/views/report"
	rowsview "assay/views/rows"
)

// withThemes opens the themes of the task in the address, for the variant in ?variant=.
func withThemes(handle func(*request, *themes.Session) error) func(*request) error {
	return func(r *request) error {
		session, err := themes.Open(r.ctx, r.workspace, r.id("task"), r.user.ID, r.QueryParam("variant"))
		if err != nil {
			return err
		}
		r.forbidCaching()
		return handle(r, session)
	}
}

// themesPage prices a form. If the form has problems, they are the page's, and the rest of the page is still whole.
func themesPage(r *request, session *themes.Session, form themes.Request) (page reportview.Themes, err error) {
	page = reportview.Themes{Task: session.Results.Task(), Models: session.Models, Cap: form.Cap}
	page.Overview, err = session.Overview(r.ctx, form)
	if page.Problems = eval.ProblemsIn(err); page.Problems != nil {
		err = nil
	}
	return page, err
}

// showThemes shows the page. A script asks for its body while a model reads, or for the price as the form changes.
func showThemes(r *request, session *themes.Session) error {
	form := themes.Request{Cap: session.LastCap()}
	misfits := eval.ProblemsIn(r.bind(&form))
	page, err := themesPage(r, session, form)
	if err != nil {
		return err
	}
	if page.Problems = append(misfits, page.Problems...); r.wantsFragment() && r.QueryParams().Has("model") {
		return r.render(page.Price())
	}
	return r.renderEither(page.Draw(), page.Body())
}

func (s *Server) startThemes(r *request, session *themes.Session) error {
	var form themes.Request
	refused := cmp.Or(r.bindEither(&form), r.checkTypedCap())
	if refused == nil {
		refused = s.jobs.StartThemes(r.ctx, session, form)
	}
	if refused == nil || r.api() {
		return r.afterThemeChange(session, refused)
	}
	page, err := themesPage(r, session, form)
	if err != nil {
		return err
	}
	return r.renderProblems(refused, func(problems eval.Problems) templ.Component {
		page.Problems = problems
		return page.Draw()
	})
}

func (s *Server) stopThemes(r *request, session *themes.Session) error {
	return r.afterThemeChange(session, s.jobs.StopThemes(r.ctx, session))
}

func (s *Server) discardThemes(r *request, session *themes.Session) error {
	return r.afterThemeChange(session, s.jobs.DiscardThemes(r.ctx, session))
}

func renameTheme(r *request, session *themes.Session) error {
	var form struct {
		Theme string `json:"theme"`
		Name  string `json:"name"`
	}
	if err := r.bindEither(&form); err != nil {
		return err
	}
	err := session.Results.RenameTheme(r.ctx, session.Variant, form.Theme, form.Name)
	if problems := eval.ProblemsIn(err); problems != nil && !r.api() {
		r.flashMessage(kit.Bad, problems[0].Message)
		err = nil
	}
	return r.afterThemeChange(session, err)
}

// afterThemeChange gives a program the themes as they now stand, and leads a person back to their page.
func (r *request) afterThemeChange(session *themes.Session, err error) error {
	if err != nil {
		return err
	}
	if task := session.Results.Task(); !r.api() {
		return r.redirect(reportview.ThemesURL(kit.WithViewer(r.ctx, r.viewer), task.ID, "", task.Frozen.Variants[session.Variant].Name))
	}
	if err := session.Refresh(r.ctx); err != nil {
		return err
	}
	return answerThemes(r, session, themes.Request{})
}

func apiShowThemes(r *request, session *themes.Session) error {
	var asked themes.Request
	if err := r.bind(&asked); err != nil {
		return err
	}
	return answerThemes(r, session, asked)
}

func answerThemes(r *request, session *themes.Session, asked themes.Request) error {
	overview, err := session.Overview(r.ctx, asked)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, overview)
}

// readThemes fills in the themes of the rows at some positions. A person with a blind review to finish gets none,
// since the names were drawn from its rows too.
func (r *request) readThemes(rows *rowsview.Rows, results *store.Results, positions ...int) (err error) {
	if rows.Person.SeesAll() {
		rows.Themes, err = results.ThemeSearchesAt(r.ctx, positions...)
	}
	return err
}

// correctTheme moves one row to another theme. Annotators may, so it answers with nothing about the other rows.
func correctTheme(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	variant, err := themes.VariantFor(r.ctx, results, r.user.ID, r.QueryParam("variant"))
	if err != nil {
		return err
	}
	var form struct {
		Theme string `json:"theme"`
	}
	if err := r.bindEither(&form); err != nil {
		return err
	}
	if err := results.CorrectTheme(r.ctx, variant, parseIndex(r.Param("position")), form.Theme); err != nil {
		return err
	}
	if r.api() {
		return r.NoContent(http.StatusNoContent)
	}
	return r.render(rowsview.ThemeSaved())
}
