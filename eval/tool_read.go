package eval

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval/text"
)

// The keys under which calls and definitions keep their parts, the likeliest first.
var (
	wrapperKeys   = []string{"function", "functionCall"}
	toolNameKeys  = []string{"name", "tool", "tool_name", "toolName"}
	argumentsKeys = []string{"arguments", "args", "input", "input_parameters", "inputParameters", "kwargs", "parameters", "tool_input"}
	schemaKeys    = []string{"parameters", "input_schema", "inputSchema"}
)

// Tool is the definition of a tool that an application may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is the JSON Schema of the arguments.
	Parameters json.RawMessage `json:"parameters,omitempty"`
	Strict     bool            `json:"strict,omitempty"`
}

// ParseToolCalls reads a call or a list of calls, made or expected, in JSON or as Python prints it.
// A call that is given by its name alone has no Arguments. A blank cell gives nil, and [] an empty list.
func ParseToolCalls(cell string) ([]ToolCall, error) {
	if Blank(cell) {
		return nil, nil
	}
	items, ok := parseObjects(cell)
	calls := make([]ToolCall, len(items))
	for i, item := range items {
		if item.Type == gjson.String {
			calls[i].Name, ok = item.Str, ok && item.Str != ""
		} else if ok {
			calls[i], ok = readToolCall(fieldsOf(item))
		}
	}
	if !ok {
		return nil, text.Errorf(`It is not a list of tool calls such as [{"name": "track", "arguments": {"order": 7}}].`)
	}
	return calls, nil
}

// readToolCall reports false if the object names no tool.
func readToolCall(object fields) (ToolCall, bool) {
	call := ToolCall{ID: object.first([]string{"call_id", "id"}).String()}
	object = unwrapTool(object)
	name := object.first(toolNameKeys)
	call.Name, call.Arguments = name.Str, object.first(argumentsKeys).String()
	return call, name.Type == gjson.String
}

// ParseTools reads a tool's definition or a list of them, as OpenAI, Anthropic or MCP write them.
func ParseTools(cell string) ([]Tool, error) {
	if Blank(cell) {
		return nil, nil
	}
	items, ok := parseObjects(cell)
	if !ok {
		return nil, text.Errorf(`It is not a list of tool definitions such as [{"name": "track", "parameters": {…}}].`)
	}
	tools := make([]Tool, len(items))
	for i, item := range items {
		object := unwrapTool(fieldsOf(item))
		tools[i] = Tool{Name: object["name"].Str, Description: object["description"].Str, Strict: object["strict"].Bool()}
		schema := object.first(schemaKeys)
		switch parameters := schema.String(); {
		case tools[i].Name == "":
			return nil, text.Errorf("Tool %d has no name.", i+1)
		case !schema.Exists():
		case !strings.HasPrefix(parameters, "{") || !gjson.Valid(parameters):
			return nil, text.Errorf("The parameters of the tool %q are not a JSON object.", Shorten(tools[i].Name, MaxNameLength))
		default:
			tools[i].Parameters = json.RawMessage(parameters)
		}
	}
	return tools, nil
}

// unwrapTool returns the object under "function", if there is one.
func unwrapTool(object fields) fields {
	if inner := object.first(wrapperKeys); inner.IsObject() {
		return fieldsOf(inner)
	}
	return object
}

// parseObjects returns the items of a list, or an object as the only item.
func parseObjects(cell string) ([]gjson.Result, bool) {
	if cell = strings.TrimFunc(cell, Invisible); strings.HasPrefix(cell, "{") {
		cell = "[" + cell + "]"
	}
	return parseList(cell)
}
