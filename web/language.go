package web

import (
	"net/url"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/static"
	"assay/web/api"
)

// languageCookie holds a person's own choice. It is a cookie so that it also holds before they sign in.
const languageCookie = "assay_language"

// language returns the one in which to answer. The API is English whatever the sender prefers, since many HTTP
// libraries send the system's language unasked.
func (r *request) language() *text.Language {
	if r.api() || strings.HasPrefix(r.Path(), static.Prefix) {
		return text.English
	}
	if tag := r.cookie(languageCookie); tag != "" {
		if chosen, err := text.FindLanguage(tag); err == nil {
			return chosen
		}
	}
	return r.browserLanguage()
}

func (r *request) browserLanguage() *text.Language {
	return text.Preferred(r.Request().Header.Get("Accept-Language"))
}

// chooseLanguage overrides the browser's language. Choosing the browser's own ends the override.
func chooseLanguage(r *request) error {
	chosen, err := eval.FindLanguage(r.FormValue("language"))
	if err != nil {
		return err
	}
	if chosen == r.browserLanguage() {
		r.clearCookie(languageCookie)
	} else {
		r.setCookie(languageCookie, chosen.Tag, year)
	}
	from, err := url.Parse(r.Request().Referer())
	if err != nil {
		return r.redirect("/")
	}
	return r.redirect(localAddress(from.RequestURI()))
}

// JSON replies with a value. Assay's own command may ask for its messages unworded, to show them in another language.
func (r *request) JSON(status int, value any) error {
	if r.Request().Header.Get(api.UnwordedHeader) != "" {
		value = text.Unworded(value)
	}
	return r.Context.JSON(status, value)
}
