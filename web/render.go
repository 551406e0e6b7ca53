package web

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views/kit"
	"assay/web/api"
)

// render replies with a page or a fragment.
func (r *request) render(view templ.Component) error { return r.renderStatus(http.StatusOK, view) }

// renderEither replies with the fragment if htmx asked for a part of the page, else with the page.
func (r *request) renderEither(page, fragment templ.Component) error {
	if r.wantsFragment() {
		return r.render(fragment)
	}
	return r.render(page)
}

// renderProblems shows a form again with the problems in err, or after a stale save.
// Any other error is returned as it is.
func (r *request) renderProblems(err error, form func(eval.Problems) templ.Component) error {
	if errors.Is(err, store.ErrStale) {
		return r.renderStatus(http.StatusConflict, form(r.problemsOfStaleSave()))
	}
	problems := eval.ProblemsIn(err)
	if problems == nil {
		return err
	}
	return r.renderStatus(http.StatusUnprocessableEntity, form(problems))
}

// renderCredential replies with a page that shows a new credential, which no cache may keep.
func (r *request) renderCredential(view templ.Component) error {
	r.forbidCaching()
	return r.render(view)
}

// renderStatus renders to memory first, so that a failure halfway gives an error page and not half of another.
func (r *request) renderStatus(status int, view templ.Component) error {
	if !r.wantsFragment() {
		r.viewer.FlashTone, r.viewer.Flash = r.takeFlash()
		r.loadBell()
	}
	var page bytes.Buffer
	if err := view.Render(kit.WithViewer(r.ctx, r.viewer), &page); err != nil {
		return err
	}
	// Because the reply varies by Cookie, Back after signing out cannot take the page from the browser's cache.
	r.Response().Header().Add("Vary", "HX-Request, HX-Request-Type, Cookie, Accept-Language")
	return r.HTMLBlob(status, page.Bytes())
}

// forbidCaching makes Back ask for the page again, so that it never shows what has since been changed or spent.
func (r *request) forbidCaching() { r.Response().Header().Set("Cache-Control", "no-store") }

// offerFile makes the reply a download.
func (r *request) offerFile(name string, size int64) {
	header := r.Response().Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	header.Set("Content-Length", strconv.FormatInt(size, 10))
}

// redirect sends the browser to another page, also from an htmx request.
func (r *request) redirect(address string) error {
	if r.sentByScript() {
		r.Response().Header().Set("HX-Redirect", address)
		return r.NoContent(http.StatusNoContent)
	}
	return r.Redirect(http.StatusSeeOther, address)
}

// JSON replies with a value. Assay's own command may ask for its messages unworded, to show them in another language.
func (r *request) JSON(status int, value any) error {
	if r.Request().Header.Get(api.UnwordedHeader) != "" {
		value = text.Unworded(value)
	}
	return r.Context.JSON(status, value)
}
