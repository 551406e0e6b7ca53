package web

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/text"
	"assay/views/kit"
)

// SignInCookie holds the credential of a sign-in.
const SignInCookie = "assay_sign_in"

const (
	flashCookie     = "assay_flash"
	workspaceCookie = "assay_workspace"
	browserCookie   = "assay_browser"
	tripCookie      = "assay_sso"
	identityCookie  = "assay_identity"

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
func (r *request) flash(format string, args ...any) { r.flashAs(kit.Good, format, args...) }

// flashAs is flash for news that is not a success.
func (r *request) flashAs(tone kit.Tone, format string, args ...any) {
	r.flashMessage(tone, text.New(format, args...))
}

// flashMessage puts the message into words at once, since its reader is the person who sent this request.
func (r *request) flashMessage(tone kit.Tone, message text.Message) {
	r.setCookie(flashCookie, string(tone)+" "+eval.Shorten(message.In(r.ctx), 300), time.Minute)
}

func (r *request) takeFlash() (kit.Tone, string) {
	tone, message, _ := strings.Cut(r.cookie(flashCookie), " ")
	if message != "" {
		r.clearCookie(flashCookie)
	}
	return kit.Tone(tone), message
}
