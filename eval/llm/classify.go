package llm

import (
	"net/http"
	"time"
)

// classify decides what a complaint means. Servers disagree on statuses, so the words come first.
func (c complaint) classify(isModel bool) *failure {
	f := &failure{said: c.message, param: c.param, wait: c.wait}
	set := func(kind kind, suspectAfter int, cause, fix string) *failure {
		f.kind, f.suspectAfter, f.cause, f.fix = kind, suspectAfter, cause, fix
		return f
	}
	// An application's own faults may quote the errors of the model behind it, which say nothing of our settings.
	ours := isModel || c.status >= 400 && c.status < 500
	switch {
	case c.status == http.StatusUnauthorized, ours && c.badKey():
		return set(fatal, 0, "refused the key", "Enter a valid key for it.")
	case c.status == http.StatusPaymentRequired, ours && c.noBalance():
		return set(fatal, 0, "has no balance or quota left", "Add credit with the provider, or use another key.")
	case c.tooLong():
		return set(final, 0, "cannot take this much text",
			"Shorten the row or the prompt, use fewer passages, or use a model with a longer context.")
	case c.filtered():
		return set(final, 0, causeFiltered, fixFiltered)
	case c.wait > longestWait:
		return set(fatal, 0, "asks for a wait of "+c.wait.Round(time.Minute).String(),
			"Resume after that, or raise the quota with the provider.")
	case c.status == http.StatusServiceUnavailable && c.says("loading"):
		return set(throttled, 0, "is still loading", "Try again once it is ready.")
	case c.overloaded():
		return set(throttled, 0, "is over its rate limit",
			"Lower its concurrency or requests a minute, or raise the quota with the provider.")
	case isModel && c.unknownModel():
		return set(fatal, 0, "is not known to its server", "Check the model name, and that the key may use it.")
	case c.status == http.StatusForbidden:
		// A firewall in front of the server may object to one row's text.
		return set(final, 1, "denied access", "Check that the key is valid and has the rights for this.")
	case c.status == http.StatusNotFound, c.status == http.StatusMethodNotAllowed:
		if isModel {
			return set(fatal, 0, "was not found at its URL", "Check the base URL, which usually ends in /v1, and the model name.")
		}
		return set(final, 1, "was not found at its URL", "Check the URL and the method.")
	case c.status >= 500, c.status == http.StatusRequestTimeout, c.status == http.StatusConflict,
		c.status == 0 && isModel && !c.says("invalid_request"):
		return set(passing, fewCalls, "failed with a server error", fixTryLater)
	case c.status == 0:
		return set(final, manyCalls, "reported an error", "Check its settings and its logs.")
	}
	return set(final, manyCalls, "rejected the request", "Check its settings against what the server says.")
}

const (
	causeFiltered = "blocked this row with its content filter"
	fixFiltered   = "Reword the row, or change the filter with the provider."
)

func (c complaint) says(phrases ...string) bool { return mentions(c.words, phrases...) }

func (c complaint) badKey() bool {
	return c.says("invalid_api_key", "api key not valid", "incorrect api key", "invalid api key", "pass a valid api key",
		"api key is invalid", "api key expired", "authentication_error")
}

func (c complaint) noBalance() bool {
	// DashScope uses OpenAI's code for an empty account to mean its limit of tokens a minute.
	perMinute := c.wait > 0 || c.says("aliyun", "alibabacloud", "allocated quota", "per minute", "token-limit")
	return c.says("insufficient_quota") && !perMinute ||
		c.says("insufficient balance", "credit balance", "arrearage", "billing_hard_limit", "free allocated quota", "余额不足")
}

func (c complaint) tooLong() bool {
	if c.status == http.StatusTooManyRequests {
		return c.says("request too large")
	}
	return c.status == http.StatusRequestEntityTooLarge ||
		c.says("context_length", "context length", "context size", "context_size", "context window", "maximum model length",
			"prompt is too long", "input is too long", "input is too large", "input length", "input token count",
			"string_above_max_length")
}

func (c complaint) filtered() bool {
	return c.says("content_filter", "content filter", "content management policy", "content_policy", "invalid_prompt",
		"data_inspection_failed", "datainspectionfailed", "content exists risk", "was flagged")
}

func (c complaint) overloaded() bool {
	const statusOverloaded = 529 // Anthropic's
	switch c.status {
	case http.StatusTooManyRequests, statusOverloaded:
		return true
	case http.StatusServiceUnavailable:
		return c.wait > 0 || c.says("busy", "overloaded", "queue")
	}
	return c.status == 0 && c.says("rate_limit", "rate limit", "overloaded", "insufficient_quota")
}

func (c complaint) unknownModel() bool {
	return c.says("model_not_found", "deploymentnotfound", "model not found", "model not exist", "unknown model",
		"invalid model", "no such model", "not a valid model") ||
		c.status < 500 && c.says("model") && c.says("does not exist", "not found")
}
