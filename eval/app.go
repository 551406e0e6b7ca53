package eval

import (
	"reflect"
	"slices"
	"strings"
)

// AppKind says how an application gives its outputs.
type AppKind string

// The kinds of application.
const (
	AppPrompt   AppKind = "prompt"
	AppHTTP     AppKind = "http"
	AppRecorded AppKind = "recorded"
)

// App is an application: what a task tests.
type App struct {
	// ID is that of the saved application that this is, or is a changed copy of. It is 0 otherwise.
	ID int64 `json:"id,omitempty" yaml:"-"`
	// Name picks a saved application. Any other field given with it replaces the saved one's.
	Name string `json:"name,omitempty" yaml:"name"`
	// HasSecrets says that a key or secret headers were saved with the application.
	HasSecrets bool    `json:"has_secrets,omitempty" yaml:"-"`
	Kind       AppKind `json:"kind,omitempty" yaml:"kind"`

	// A prompt application.
	Model     string     `json:"model,omitempty" yaml:"model"`
	Params    Params     `json:"params,omitempty" yaml:"params"`
	System    string     `json:"system,omitempty" yaml:"system"`
	Prompt    string     `json:"prompt,omitempty" yaml:"prompt"`
	Knowledge *Knowledge `json:"knowledge,omitempty" yaml:"knowledge"`
	// Tools defines what the model may call: a list, its JSON text or, on the command line only, the path of a file.
	// Once checked, it is JSON text. If it is nil, each row's tools column is used.
	Tools any `json:"tools,omitempty" yaml:"tools"`

	// A recorded application. The columns default to the roles of output, passages and tool calls.
	Column          string `json:"column,omitempty" yaml:"column"`
	PassagesColumn  string `json:"passages_column,omitempty" yaml:"passages_column"`
	ToolCallsColumn string `json:"tool_calls_column,omitempty" yaml:"tool_calls_column"`

	HTTP `yaml:",inline"`
}

// ToolsText returns the application's own tools as text, or "".
func (a App) ToolsText() string {
	if written, isText := a.Tools.(string); isText || a.Tools == nil {
		return written
	}
	return JSONText(a.Tools)
}

// Knowledge says where a prompt application retrieves its passages.
type Knowledge struct {
	// Name picks a saved knowledge base; Path, on the command line only, a file or folder of documents.
	Name string `json:"name,omitempty" yaml:"name"`
	Path string `json:"path,omitempty" yaml:"path"`
	TopK int    `json:"top_k,omitempty" yaml:"top_k"`
	// EmbeddingModel names a model whose ranking is fused with BM25's. A saved knowledge base has its own.
	EmbeddingModel string `json:"embedding_model,omitempty" yaml:"embedding_model"`
	// Version is the pinned version of the knowledge base, in a frozen spec.
	Version int64 `json:"version,omitempty" yaml:"-"`
}

// DefaultTopK is how many passages are retrieved unless top_k says otherwise.
const DefaultTopK = 3

// With returns a copy of a in which each field that changes gives replaces a's, whole,
// and each field that emptied names by its key is emptied.
func (a App) With(changes App, emptied []string) App {
	from, to := reflect.ValueOf(changes), reflect.ValueOf(&a).Elem()
	for _, field := range reflect.VisibleFields(to.Type()) {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		value := from.FieldByIndex(field.Index)
		if !field.Anonymous && (!value.IsZero() || slices.Contains(emptied, key)) {
			to.FieldByIndex(field.Index).Set(value)
		}
	}
	return a
}
