package web

import (
	"fmt"
	"net/http"
	"net/url"
	"time"

	"assay/eval"
)

// SignInCookie holds the credential of a sign-in.
const SignInCookie = "assay_sign_in"

const (
	flashCookie     = "assay_flash"
	workspaceCookie = "assay_workspace"
	browserCookie   = "assay_browser"

	year = 365 * 24 * time.Hour
)

func (r *request) cookie(name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(cookie.Value)
	return value
}

func (r *request) setCookie(name, value string, lifetime time.Duration) {
	r.SetCookie(&http.Cookie{
		Name: name, Value: url.QueryEscape(value), Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: r.secure(), SameSite: http.SameSiteLaxMode,
	})
}

func (r *request) clearCookie(name string) { r.setCookie(name, "", -time.Second) }

// flash leaves a message for the top of the next page, to say that an action worked.
func (r *request) flash(format string, args ...any) {
	r.setCookie(flashCookie, eval.Shorten(fmt.Sprintf(format, args...), 300), time.Minute)
}

func (r *request) takeFlash() string {
	message := r.cookie(flashCookie)
	if message != "" {
		r.clearCookie(flashCookie)
	}
	return message
}
