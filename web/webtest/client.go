package webtest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"assay/store"
	"assay/web"
)

// Client visits a site as one person. It keeps cookies and follows redirects.
type Client struct {
	User      store.User
	Workspace store.Workspace
	// Header is sent with every request.
	Header http.Header

	t    testing.TB
	site *Site
	http http.Client
}

// Stranger returns a client that is not signed in.
func (s *Site) Stranger() *Client {
	jar, err := cookiejar.New(nil)
	Check(s.t, err)
	return &Client{t: s.t, site: s, Header: http.Header{}, http: http.Client{Jar: jar}}
}

func (c *Client) origin() *url.URL {
	origin, err := url.Parse(c.site.URL)
	Check(c.t, err)
	return origin
}

func (c *Client) setSignIn(credential string) {
	c.http.Jar.SetCookies(c.origin(), []*http.Cookie{{Name: web.SignInCookie, Value: credential}})
}

// For returns the same client, reporting to a subtest.
func (c *Client) For(t testing.TB) *Client {
	other := *c
	other.t, other.Header = t, c.Header.Clone()
	return &other
}

// With returns the same client with one more header.
func (c *Client) With(header, value string) *Client {
	other := c.For(c.t)
	other.Header.Set(header, value)
	return other
}

// HTMX returns the same client, asking as htmx does for a fragment.
func (c *Client) HTMX() *Client {
	return c.With("HX-Request", "true").With("HX-Request-Type", "partial")
}

// Staying returns the same client, not following redirects.
func (c *Client) Staying() *Client {
	other := c.For(c.t)
	other.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return other
}

// Token creates an API token for the person.
func (c *Client) Token() string {
	c.t.Helper()
	token, err := c.Workspace.CreateToken(c.t.Context(), c.User.ID, rand.Text())
	Check(c.t, err)
	return token
}

// API returns the same client, sending a new API token.
func (c *Client) API() *Client { return c.With("Authorization", "Bearer "+c.Token()) }

// Get fetches a path, such as "/w/1/models".
func (c *Client) Get(path string) *Reply {
	c.t.Helper()
	return c.Do(http.MethodGet, path, "", nil)
}

// Post sends a form, which may be nil.
func (c *Client) Post(path string, form url.Values) *Reply {
	c.t.Helper()
	return c.Do(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// JSON sends a value as JSON.
func (c *Client) JSON(method, path string, value any) *Reply {
	c.t.Helper()
	body, err := json.Marshal(value)
	Check(c.t, err)
	return c.Do(method, path, "application/json", bytes.NewReader(body))
}

// Upload posts a form, and then a file under field.
func (c *Client) Upload(path string, form url.Values, field, fileName string, content []byte) *Reply {
	c.t.Helper()
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	for name, values := range form {
		for _, value := range values {
			Check(c.t, writer.WriteField(name, value))
		}
	}
	file, err := writer.CreateFormFile(field, fileName)
	Check(c.t, err)
	_, err = file.Write(content)
	Check(c.t, err)
	Check(c.t, writer.Close())
	return c.Do(http.MethodPost, path, writer.FormDataContentType(), &body)
}

// Do sends any request.
func (c *Client) Do(method, path, contentType string, body io.Reader) *Reply {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.site.URL+path, body)
	Check(c.t, err)
	maps.Copy(request.Header, c.Header)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := c.http.Do(request)
	Check(c.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	Check(c.t, err)
	return &Reply{
		Status: response.StatusCode, Header: response.Header, Body: string(content),
		Path: response.Request.URL.RequestURI(), client: c,
	}
}
