package call

import (
	"net/http"
	"time"

	"assay/eval/text"
)

// classify decides what a serverError means. Servers disagree on statuses, so the words come first.
func (c serverError) classify(isModel bool) *Failure {
	f := c.meaning(isModel)
	f.Detail, f.Param, f.wait = c.message, c.param, c.wait
	// These replies may quote the row, and a row may well be about invalid keys: a probe must confirm them.
	if f.kind == fatal && (c.status == http.StatusBadRequest || c.status == http.StatusUnprocessableEntity) {
		f.kind, f.suspectAfter = permanent, 1
	}
	return &f
}

func (c serverError) meaning(isModel bool) Failure {
	// An application's own faults may quote the errors of the model behind it, which say nothing of our settings.
	aboutOurSettings := !c.relayed && (isModel || c.status >= 400 && c.status < 500)
	missing := c.status == http.StatusNotFound || c.status == http.StatusMethodNotAllowed
	switch {
	case c.generationFailed():
		return Failure{reason: InvalidJSON, suspectAfter: manyCalls,
			cause: NewCause("%s did not write the JSON that it was asked for"),
			fix:   text.New("Raise its token limit, or use another model.")}
	case c.status == http.StatusPaymentRequired, aboutOurSettings && c.noBalance():
		return Failure{kind: fatal, cause: NewCause("%s has no balance or quota left"),
			fix: text.New("Add credit, or use another key.")}
	case c.status == http.StatusUnauthorized, aboutOurSettings && c.badKey():
		return Failure{kind: fatal, cause: NewCause("%s refused the key"), fix: text.New("Enter a valid key for it.")}
	case c.status >= 500 && c.says("context size has been exceeded"):
		// llama.cpp's slots share one cache, and every call in flight fails when it is full.
		return Failure{kind: throttled, contextFull: true, cause: NewCause("%s has too little context for its calls in flight"),
			fix: text.New("Lower its concurrency, or start its server with a larger context (--ctx-size).")}
	case c.tooLong():
		return Failure{reason: TooLong, cause: NewCause("%s cannot take this much text"),
			fix: text.New("Shorten the row or the prompt, use fewer passages, or use a model with a longer context.")}
	case c.filtered(), isModel && c.code == zhipuFiltered:
		return contentFiltered
	case c.wait > longestWait:
		return Failure{kind: fatal, cause: NewCause("%s asks for a wait of %s", c.wait.Round(time.Minute)),
			fix: text.New("Resume after that, or raise the quota with the provider.")}
	case c.status == http.StatusServiceUnavailable && c.says("loading"):
		return Failure{kind: throttled, cause: NewCause("%s is still loading"), fix: text.New("Try again once it is ready.")}
	case c.overloaded():
		return Failure{kind: throttled, cause: NewCause("%s is over its rate limit"),
			fix: text.New("Lower its concurrency or requests a minute, or raise the quota with the provider.")}
	case isModel && c.unknownModel():
		return Failure{kind: fatal, cause: NewCause("%s is not known to its server"),
			fix: text.New("Check the model name, and that the key may use it.")}
	case c.status == http.StatusForbidden:
		// A firewall in front of the server may object to one row's text.
		return Failure{suspectAfter: 1, cause: NewCause("%s denied access"),
			fix: text.New("Check that the key is valid and allowed to do this.")}
	case missing && isModel:
		return Failure{kind: fatal, cause: NewCause("%s was not found at its URL"),
			fix: text.New("Check the base URL, which usually ends in /v1, and the model name.")}
	case missing:
		return Failure{suspectAfter: 1, cause: NewCause("%s was not found at its URL"),
			fix: text.New("Check the URL and the method.")}
	case c.status >= 500 && c.status != http.StatusNotImplemented,
		c.status == http.StatusRequestTimeout, c.status == http.StatusConflict,
		c.status == 0 && isModel && !c.says("invalid_request"):
		return Failure{kind: transient, suspectAfter: fewCalls, cause: NewCause("%s failed with a server error"), fix: fixTryLater}
	case c.status == 0:
		return Failure{suspectAfter: manyCalls, cause: NewCause("%s reported an error"),
			fix: text.New("Check its settings and its logs.")}
	}
	return Failure{suspectAfter: manyCalls, cause: NewCause("%s rejected the request"),
		fix: text.New("Check its settings against that.")}
}

// zhipuFiltered is the code of Zhipu's content filter, whose message comes in several languages and wordings.
const zhipuFiltered = "1301"

var contentFiltered = Failure{
	reason: Filtered, cause: NewCause("%s blocked this row with its content filter"),
	fix: text.New("Reword the row, or change the filter with the provider."),
}

func (c serverError) says(phrases ...string) bool { return mentions(c.words, phrases...) }

func (c serverError) generationFailed() bool {
	return c.code == "json_validate_failed" || c.failedGeneration.Exists()
}

func (c serverError) badKey() bool {
	return c.says("invalid_api_key", "api key not valid", "incorrect api key", "invalid api key", "pass a valid api key",
		"api key is invalid", "api key expired", "authentication_error")
}

func (c serverError) noBalance() bool {
	// DashScope uses OpenAI's code for an empty account to mean its limit of tokens a minute.
	perMinute := c.wait > 0 || c.says("aliyun", "alibabacloud", "allocated quota", "per minute", "token-limit")
	return c.says("insufficient_quota") && !perMinute ||
		c.says("insufficient balance", "credit balance", "arrearage", "billing_hard_limit", "free allocated quota", "余额不足",
			"budget_exceeded", "budget has been exceeded", "exceededbudget")
}

func (c serverError) tooLong() bool {
	if c.status == http.StatusTooManyRequests {
		return c.says("request too large")
	}
	return c.status == http.StatusRequestEntityTooLarge ||
		c.says("context_length", "context length", "context size", "context_size", "context window", "maximum model length",
			"prompt is too long", "input is too long", "input is too large", "too large to process", "input length",
			"input token count", "string_above_max_length")
}

func (c serverError) filtered() bool {
	return c.says("content_filter", "content filter", "content management policy", "content_policy", "invalid_prompt",
		"data_inspection_failed", "datainspectionfailed", "content exists risk", "was flagged")
}

func (c serverError) overloaded() bool {
	const statusOverloaded = 529 // Anthropic's
	switch c.status {
	case http.StatusTooManyRequests, statusOverloaded:
		return true
	case http.StatusServiceUnavailable:
		return c.wait > 0 || c.says("busy", "overloaded", "queue", "high demand")
	}
	return c.status == 0 && c.says("rate_limit", "rate limit", "overloaded", "insufficient_quota")
}

func (c serverError) unknownModel() bool {
	return c.says("model_not_found", "deploymentnotfound", "model not found", "model not exist", "unknown model",
		"invalid model", "no such model", "not a valid model") ||
		c.status < 500 && c.says("model") && c.says("does not exist", "not found")
}
