package eval

// HTTP is the part of an App that describes the user's own service.
type HTTP struct {
	URL    string `json:"url,omitempty" yaml:"url"`
	Preset string `json:"preset,omitempty" yaml:"preset"`
	// ChatID names the assistant that the RAGFlow preset talks to.
	ChatID string `json:"chat_id,omitempty" yaml:"chat_id"`
	// AppID names the app that the FastGPT preset talks to, where the key does not.
	AppID  string `json:"app_id,omitempty" yaml:"app_id"`
	Method string `json:"method,omitempty" yaml:"method"`
	// Headers are stored with the task and shown. Credentials belong in Secrets.
	Headers map[string]string `json:"headers,omitempty" yaml:"headers"`
	// APIKeyEnv and SecretHeadersEnv name environment variables, on the command line only.
	APIKeyEnv        string            `json:"api_key_env,omitempty" yaml:"api_key_env"`
	SecretHeadersEnv map[string]string `json:"secret_headers_env,omitempty" yaml:"secret_headers_env"`
	Body             string            `json:"body,omitempty" yaml:"body"`
	AnswerPath       string            `json:"answer_path,omitempty" yaml:"answer_path"`
	PassagesPath     string            `json:"passages_path,omitempty" yaml:"passages_path"`
	SourcesPath      string            `json:"sources_path,omitempty" yaml:"sources_path"`
	ToolCallsPath    string            `json:"tool_calls_path,omitempty" yaml:"tool_calls_path"`
	UsagePath        string            `json:"usage_path,omitempty" yaml:"usage_path"`
	// ConversationIDPath is where the first reply of a conversation has the ID that the service has given it.
	ConversationIDPath string `json:"conversation_id_path,omitempty" yaml:"conversation_id_path"`
	// Events is EventsAppend or EventsReplace. If it is empty, the service's streams must show which.
	Events string `json:"events,omitempty" yaml:"events"`
	// AnswerEvents lists, with commas between them, the names or types of the events that hold the answer.
	AnswerEvents string `json:"answer_events,omitempty" yaml:"answer_events"`
	// EndMarker is text that a stream's last event holds. A stream without it was cut off.
	EndMarker string `json:"end_marker,omitempty" yaml:"end_marker"`
	Limits    `yaml:",inline"`
}

// Connection returns h without what describes one product's requests and replies, which no other would understand.
func (h HTTP) Connection() HTTP {
	return HTTP{URL: h.URL, Headers: h.Headers, APIKeyEnv: h.APIKeyEnv, SecretHeadersEnv: h.SecretHeadersEnv, Limits: h.Limits}
}

// The ways in which the texts of a stream's events make an answer.
const (
	EventsAppend  = "append"  // each event holds the next piece
	EventsReplace = "replace" // the last event holds the whole answer
)

// StreamShape is what a service's streams have shown of themselves. A field is empty until they have shown it.
type StreamShape struct {
	// Events is EventsAppend or EventsReplace.
	Events string `json:"events,omitempty"`
	// Ends is EndsMarked or EndsUnmarked.
	Ends string `json:"ends,omitempty"`
}

// The ways in which a service ends a whole stream.
const (
	EndsMarked   = "marked"   // with an event that says so: a stream without one was cut off
	EndsUnmarked = "unmarked" // by closing it
)
