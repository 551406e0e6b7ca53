package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/static"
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
func (s *Server) chooseLanguage(r *request) error {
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
	if page := s.nearestPage(from.Path); page != from.Path {
		from = &url.URL{Path: page}
	}
	return r.redirect(localAddress(from.RequestURI()))
}

// nearestPage shortens a path until it can be opened. The reply to a form may have a path that takes only posts.
func (s *Server) nearestPage(path string) string {
	routes, parts := s.routes(), strings.Split(path, "/")
	fits := func(pattern, part string) bool { return pattern == part || strings.HasPrefix(pattern, ":") }
	for ; len(parts) > 1; parts = parts[:len(parts)-1] {
		for _, route := range routes {
			if route.method == http.MethodGet && slices.EqualFunc(strings.Split(route.path, "/"), parts, fits) {
				return strings.Join(parts, "/")
			}
		}
	}
	return "/"
}
