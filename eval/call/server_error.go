package call

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/text"

	"github.com/tidwall/gjson"
)

// serverError is the error in a server's reply, whichever shape that has.
type serverError struct {
	status               int
	message, param, code string
	// relayed says that a router passes on the error of a provider that it called with a key of its own.
	relayed bool
	// failedGeneration is the reply that Groq rejected for not being the JSON asked for.
	failedGeneration gjson.Result
	// words is the message with the error's codes, in lower case.
	words string
	wait  time.Duration
}

func parseServerError(status int, body string) serverError {
	c := serverError{status: status, message: body}
	if gjson.Valid(body) {
		// Gemini wraps its error in an array. Older vLLM and most applications do not nest theirs.
		root := gjson.Parse(body)
		root = firstOf(root, "0.error", "error", "@this")
		c.message = cmp.Or(firstOf(root, "message", "msg", "detail", "data.error").String(), root.String())
		c.param, c.code = root.Get("param").Str, root.Get("code").String()
		c.failedGeneration = root.Get("failed_generation")
		c.words = root.Get("[code,type,status,innererror.code]").Raw
		c.wait, _ = time.ParseDuration(root.Get("details.#.retryDelay|0").Str)
		if code := int(firstOf(root, "status_code", "status", "code").Num); status == 0 && code >= 400 && code < 600 {
			c.status = code
		}
		// OpenRouter says only "Provider returned error", and keeps the provider's own error here.
		if raw := root.Get("metadata.raw").String(); raw != "" {
			inner := parseServerError(c.status, raw)
			inner.message, inner.words = c.message+": "+inner.message, strings.ToLower(c.words+" "+c.message+" ")+inner.words
			inner.relayed = !root.Get("metadata.is_byok").Bool()
			return inner
		}
	} else if strings.HasPrefix(strings.TrimSpace(body), "<") {
		c.message = http.StatusText(status)
	}
	c.words = strings.ToLower(c.words + " " + c.message)
	return c
}

func firstOf(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null && found.Type != gjson.True && found.Type != gjson.False {
			return found
		}
	}
	return gjson.Result{}
}

// statedWait reads how long a server asks its client to wait. It is 0 if the server does not say.
func statedWait(header http.Header) time.Duration {
	for _, form := range [][2]string{{"Retry-After-Ms", "ms"}, {"Retry-After", "s"}} {
		if wait, err := time.ParseDuration(header.Get(form[0]) + form[1]); err == nil {
			return max(wait, 0)
		}
	}
	until, err := http.ParseTime(header.Get("Retry-After"))
	if err != nil {
		return 0
	}
	// The server's own clock is the one that its date is true by.
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return max(until.Sub(now), 0)
	}
	return max(time.Until(until), 0)
}

// OnRefusal has Send ask explain first about a response whose status is not success. explain returns an error from
// Unusable, Misconfigured or Reported, or nil to leave the response to the usual rules.
func (a *Attempt) OnRefusal(explain func(status int, body string) error) { a.explainRefusal = explain }

// refusal names the failure behind a response whose status is not success.
func (a *Attempt) refusal(response *http.Response, body []byte) *Failure {
	if target, err := response.Location(); err == nil && response.StatusCode < http.StatusBadRequest {
		target.RawQuery, target.User = "", nil
		return &Failure{
			kind: fatal, Status: response.StatusCode, cause: NewCause("%s redirects its calls elsewhere"), Detail: target.String(),
			fix: text.New("If you trust that address, enter it as the URL."),
		}
	}
	if a.explainRefusal != nil {
		if f, ok := errors.AsType[*Failure](a.explainRefusal(response.StatusCode, string(body))); ok {
			f.Status = response.StatusCode
			return f
		}
	}
	c := parseServerError(response.StatusCode, string(body))
	c.wait = cmp.Or(statedWait(response.Header), c.wait)
	if strings.HasSuffix(response.Request.URL.Hostname(), ".aliyuncs.com") {
		c.words += " aliyun"
	}
	f := c.classify(a.call.isModel)
	f.Status = response.StatusCode
	if f.reason == InvalidJSON {
		a.billed = true
		a.written = int64(len(c.failedGeneration.Str) / eval.BytesPerToken)
	}
	return f
}

// Reported returns the attempt's error for one that the server reported inside a successful response.
// status is the HTTP status that it amounts to, or 0 to go by the body.
// The call counts as billed only if the server had started on its answer.
func (a *Attempt) Reported(status int, body string, started bool) error {
	a.billed = started
	return parseServerError(status, body).classify(a.call.isModel)
}

// IsError reports whether the value of an "error" key tells of one: it is not missing, null, false or empty.
func IsError(value gjson.Result) bool {
	switch value.Type {
	case gjson.JSON:
		return len(value.Map()) > 0 || value.Get("#").Int() > 0
	case gjson.String:
		return value.Str != ""
	}
	return value.Bool()
}
