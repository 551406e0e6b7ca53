package eval

import (
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Params are extra keys of a request's body, such as temperature or seed.
type Params map[string]any

// With returns p with the entries of other laid over it.
func (p Params) With(other Params) Params {
	merged := make(Params, len(p)+len(other))
	maps.Copy(merged, p)
	maps.Copy(merged, other)
	return merged
}

// ForEmbedding returns the parameters that go with an embedding request: all but those of writing a reply.
func (p Params) ForEmbedding() Params {
	params := p.With(nil)
	maps.DeleteFunc(params, func(name string, value any) bool {
		return value == nil || slices.Contains([]string{"temperature", "top_p", "max_tokens", "max_completion_tokens"}, name)
	})
	return params
}

// Limits bound the load on a model or an HTTP application. Zero means the default: no rate limit,
// DefaultConcurrency and DefaultTimeoutSeconds.
type Limits struct {
	Concurrency       int     `json:"concurrency,omitempty" yaml:"concurrency"`
	RequestsPerMinute int     `json:"requests_per_minute,omitempty" yaml:"requests_per_minute"`
	TokensPerMinute   int     `json:"tokens_per_minute,omitempty" yaml:"tokens_per_minute"`
	TimeoutSeconds    float64 `json:"timeout_seconds,omitempty" yaml:"timeout_seconds"`
}

// The limits that apply where none is given.
const (
	DefaultConcurrency    = 4
	DefaultTimeoutSeconds = 300
)

// Slots returns how many calls may be in flight at once.
func (l Limits) Slots() int {
	if l.Concurrency == 0 {
		return DefaultConcurrency
	}
	return l.Concurrency
}

// Check reports limits that are out of range.
func (l Limits) Check() error {
	var problems Problems
	if l.Concurrency < 0 || l.Concurrency > MaxConcurrency {
		problems.Add("concurrency", "Concurrency must be between 1 and %d.", MaxConcurrency)
	}
	if l.RequestsPerMinute < 0 {
		problems.Add("requests_per_minute", "A limit cannot be negative.")
	}
	if l.TokensPerMinute < 0 {
		problems.Add("tokens_per_minute", "A limit cannot be negative.")
	}
	if !(l.TimeoutSeconds >= 0 && l.TimeoutSeconds <= 86400) {
		problems.Add("timeout_seconds", "The time limit must be between 0 and 86400 seconds.")
	}
	return problems.Err()
}

// Model is an OpenAI-compatible endpoint. Its key is kept apart, in Secrets.
type Model struct {
	// ID is 0 for a model that a task file defines.
	ID   int64  `json:"id,omitempty" yaml:"-"`
	Name string `json:"name,omitempty" yaml:"-"`
	// HasKey says that a key was saved with the model.
	HasKey bool `json:"has_key,omitempty" yaml:"-"`

	BaseURL     string   `json:"base_url" yaml:"base_url"`
	Model       string   `json:"model" yaml:"model"`
	APIKeyEnv   string   `json:"api_key_env,omitempty" yaml:"api_key_env"`
	Temperature *float64 `json:"temperature,omitempty" yaml:"temperature"`
	TopP        *float64 `json:"top_p,omitempty" yaml:"top_p"`
	MaxTokens   int      `json:"max_tokens,omitempty" yaml:"max_tokens"`
	Params      Params   `json:"params,omitempty" yaml:"params"`
	Limits      `yaml:",inline"`
	// An embedding model gets QueryPrefix before each query, and PassagePrefix before each passage.
	QueryPrefix   string `json:"query_prefix,omitempty" yaml:"query_prefix"`
	PassagePrefix string `json:"passage_prefix,omitempty" yaml:"passage_prefix"`
	// Prices are for a million tokens. Without them, cost is unknown rather than 0.
	InputPrice  *float64 `json:"input_price,omitempty" yaml:"input_price"`
	OutputPrice *float64 `json:"output_price,omitempty" yaml:"output_price"`
	// CachedInputPrice is for the input tokens that the server had in its prompt cache. nil means InputPrice.
	CachedInputPrice *float64 `json:"cached_input_price,omitempty" yaml:"cached_input_price"`
}

// Parameters returns everything that the model adds to a request.
func (m Model) Parameters() Params {
	params := Params{}
	if m.Temperature != nil {
		params["temperature"] = *m.Temperature
	}
	if m.TopP != nil {
		params["top_p"] = *m.TopP
	}
	if m.MaxTokens != 0 {
		params["max_tokens"] = m.MaxTokens
	}
	return params.With(m.Params)
}

// Priced reports whether the cost of the model's calls can be known.
func (m Model) Priced() bool { return m.InputPrice != nil && m.OutputPrice != nil }

// BytesPerToken turns the size of a text into an estimate of its tokens.
const BytesPerToken = 4

// Cost prices tokens on a model that is Priced.
func (m Model) Cost(input, output int64) float64 {
	return (float64(input)**m.InputPrice + float64(output)**m.OutputPrice) / 1e6
}

// Origin returns the scheme, host and port of a URL: the only place that a secret saved with it may go.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Scheme + "://" + u.Host)
}

// Secret is a key. It prints, logs and encodes as a mask; string(s) gives its value.
type Secret string

const mask = "[hidden]"

func (Secret) String() string { return mask }

// GoString masks the secret under %#v.
func (Secret) GoString() string { return mask }

// LogValue masks the secret in logs.
func (Secret) LogValue() slog.Value { return slog.StringValue(mask) }

// MarshalText masks the secret in JSON and YAML.
func (Secret) MarshalText() ([]byte, error) { return []byte(mask), nil }

// Secrets are the credentials of a model or an HTTP application. They never enter a spec.
type Secrets struct {
	Key     Secret
	Headers map[string]Secret
}

// Empty reports whether there is nothing to keep secret.
func (s Secrets) Empty() bool { return s.Key == "" && len(s.Headers) == 0 }

// Access is what is read live for each call, not frozen with the task.
type Access struct {
	Secrets
	Limits
}

// AccessFunc returns an endpoint's current Access. It is cheap, and safe for concurrent use.
type AccessFunc func() (Access, error)
