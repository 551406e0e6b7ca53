package alert

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/text"
)

const (
	timeout       = 15 * time.Second
	maxReplyBytes = 64 << 10
	quotedLength  = 200
)

// Target is where an alert goes.
type Target struct {
	Kind string
	eval.WebhookAccess
	// Site begins the link in the alert, as in "https://assay.example.com".
	Site string
}

// request is one attempt to send an alert, with the alert put into words.
type request struct {
	alert                  eval.Alert
	heading, verdict, link string
	url                    *url.URL
	secret                 string
	now                    time.Time
}

// setQuery leaves the other parameters as they are spelled, since a service may have signed them.
func (r *request) setQuery(name, value string) {
	others := slices.DeleteFunc(strings.Split(r.url.RawQuery, "&"), func(pair string) bool {
		return pair == "" || strings.HasPrefix(pair, name+"=")
	})
	r.url.RawQuery = strings.Join(append(others, name+"="+url.QueryEscape(value)), "&")
}

// Send makes one attempt to deliver an alert. Its error is written for users, and holds no secret.
func Send(ctx context.Context, client *http.Client, to Target, alert eval.Alert) error {
	kind, known := KindNamed(to.Kind)
	address, err := url.Parse(string(to.URL))
	if !known || err != nil || address.Host == "" {
		return text.Errorf("The webhook has no URL. Edit it, and enter the URL again.")
	}
	r := &request{
		alert: alert, heading: heading(alert).In(ctx), verdict: alert.Verdict.In(ctx), link: to.Site + alert.Path,
		url: address, secret: string(to.Secret), now: time.Now(),
	}
	status, reply, err := r.post(ctx, client, kind)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the outer error quotes the URL
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return text.Errorf("The service did not answer within %d seconds.", int(timeout.Seconds()))
	case err != nil:
		return text.Errorf("The service could not be reached: %s", r.quote(err.Error()))
	case status/100 == 2 && kind.accepted(status, reply):
		return nil
	case reply == "":
		return text.Errorf("The service did not take the message. It answered with status %d.", status)
	}
	return text.Errorf("The service did not take the message. It answered with status %d: %s", status, r.quote(reply))
}

// heading always has the word Assay, for a bot that takes only messages with a keyword.
func heading(alert eval.Alert) text.Message {
	if alert.Result == "" {
		return text.New("Assay: a test")
	}
	return text.New("Assay: “%s” · %s", alert.Name, alert.Result.Label())
}

func (r *request) post(ctx context.Context, client *http.Client, kind Kind) (status int, reply string, err error) {
	body, err := json.Marshal(kind.body(r))
	if err != nil {
		return 0, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url.String(), bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	post.Header.Set("Content-Type", "application/json")
	if kind.Name == JSON {
		r.signJSON(post.Header, body)
	}
	response, err := client.Do(post)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	read, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return response.StatusCode, strings.TrimSpace(string(read)), err
}

// quote returns a service's words on one short line, without secrets. Error pages often repeat the address that was
// asked for.
func (r *request) quote(words string) string {
	secrets := r.secrets()
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		words = strings.ReplaceAll(words, secret, eval.Secret(secret).String())
	}
	return eval.Shorten(strings.Join(strings.Fields(strings.ToValidUTF8(words, "\uFFFD")), " "), quotedLength)
}

// secrets lists every part of the address that could be a token, as an error page might spell it. Some services put the
// token in the host. The names of parameters are no secret, and an error such as "invalid timestamp" needs them.
func (r *request) secrets() (spellings []string) {
	const shortestToken = 6
	password, _ := r.url.User.Password()
	parts := append(strings.Split(r.url.EscapedPath(), "/"), r.url.Hostname(), password, r.secret)
	for pair := range strings.SplitSeq(r.url.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		parts = append(parts, cmp.Or(strings.Trim(value, "="), name))
	}
	for _, part := range parts {
		if len(part) >= shortestToken {
			plain, _ := url.PathUnescape(part)
			plain = cmp.Or(plain, part)
			spellings = append(spellings, part, plain, url.QueryEscape(part), url.QueryEscape(plain), strings.ReplaceAll(plain, "/", `\/`))
		}
	}
	return spellings
}
