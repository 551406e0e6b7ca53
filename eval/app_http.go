package eval

// HTTP is the part of an App that describes the user's own service.
type HTTP struct {
	URL    string `json:"url,omitempty" yaml:"url"`
	Preset string `json:"preset,omitempty" yaml:"preset"`
	// ChatID names the assistant that the RAGFlow preset talks to.
	ChatID string `json:"chat_id,omitempty" yaml:"chat_id"`
	Method string `json:"method,omitempty" yaml:"method"`
	// Headers are stored with the task and shown. Credentials belong in Secrets.
	Headers map[string]string `json:"headers,omitempty" yaml:"headers"`
	// APIKeyEnv and SecretHeadersEnv name environment variables, on the command line only.
	APIKeyEnv        string            `json:"api_key_env,omitempty" yaml:"api_key_env"`
	SecretHeadersEnv map[string]string `json:"secret_headers_env,omitempty" yaml:"secret_headers_env"`
	Body             string            `json:"body,omitempty" yaml:"body"`
	AnswerPath       string            `json:"answer_path,omitempty" yaml:"answer_path"`
	PassagesPath     string            `json:"passages_path,omitempty" yaml:"passages_path"`
	UsagePath        string            `json:"usage_path,omitempty" yaml:"usage_path"`
	// Events says how the answers in a stream's events add up: "append" or "replace". Empty lets the stream show.
	Events string `json:"events,omitempty" yaml:"events"`
	// EndMarker is text that a stream's last event holds. A stream without it was cut off.
	EndMarker string `json:"end_marker,omitempty" yaml:"end_marker"`
	Limits    `yaml:",inline"`
}

// Connection returns h without what describes one product's requests and replies, which no other would understand.
func (h HTTP) Connection() HTTP {
	return HTTP{URL: h.URL, Headers: h.Headers, APIKeyEnv: h.APIKeyEnv, SecretHeadersEnv: h.SecretHeadersEnv, Limits: h.Limits}
}
