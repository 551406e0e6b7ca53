package app

import (
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// ToolsPath returns the file that an application's tools name, or "" if they are written out or not given.
func ToolsPath(spec eval.App) string {
	written, _ := spec.Tools.(string)
	if written = strings.TrimSpace(written); strings.ContainsAny(written, "[{\n") {
		return ""
	}
	return written
}

// checkTools makes a prompt application's tools the JSON text that is sent, or nil.
func checkTools(spec *eval.App) error {
	written := spec.ToolsText()
	if _, isText := spec.Tools.(string); spec.Tools == nil || isText && eval.Blank(written) {
		spec.Tools = nil
		return nil
	}
	if ToolsPath(*spec) != "" {
		return eval.Invalid("", "Write the tools out, as a JSON list. Only the command reads them from a file.")
	}
	if spec.Params["tools"] != nil {
		return eval.Invalid("", "The tools are among the parameters too. Remove them there.")
	}
	if written == "" {
		return eval.Invalid("", "The tools cannot be written as JSON. Put keys that are numbers in quotes.")
	}
	sent, err := toolsToSend(written)
	if err != nil {
		return eval.Invalid("", "%s", text.Sentences(text.New("The tools cannot be read."), text.Of(err)))
	}
	spec.Tools = sent
	return nil
}

// toolsToSend writes definitions, in any spelling that Assay reads, as a list in OpenAI's form.
func toolsToSend(written string) (string, error) {
	tools, err := eval.ParseTools(written)
	type entry struct {
		Type     string    `json:"type"`
		Function eval.Tool `json:"function"`
	}
	entries, seen := []entry{}, map[string]bool{}
	for _, tool := range tools {
		if seen[tool.Name] {
			return "", text.Errorf("Two tools are named %q.", eval.Shorten(tool.Name, eval.MaxNameLength))
		}
		entries, seen[tool.Name] = append(entries, entry{"function", tool}), true
	}
	return eval.JSONText(entries), err
}

// toolsColumn names the column from which a checked application takes each row's tools, or is "".
func toolsColumn(spec eval.App, header *eval.Header) string {
	if spec.Kind != eval.AppPrompt || spec.Tools != nil || spec.Params["tools"] != nil {
		return ""
	}
	return header.Roles.Tools
}

// tools returns those to send with a row. It returns "" for none, since servers refuse an empty list.
func (p *prompt) tools(row eval.Row) (tools string, err error) {
	tools = p.spec.ToolsText()
	if column := toolsColumn(p.spec, row.Header); column != "" {
		if tools, err = toolsToSend(row.Cell(column)); err != nil {
			return "", unreadableColumn(column, err)
		}
	}
	if tools == "[]" {
		return "", nil
	}
	return tools, nil
}

func unreadableColumn(column string, cause error) error {
	return text.Sentences(text.New("The column %q cannot be read in this row.", column), text.Of(cause)).Err()
}

// HasToolCalls reports whether a checked application's outputs say which tools it called.
func HasToolCalls(spec eval.App, header *eval.Header) bool {
	ownTools := spec.Tools != nil || spec.Params["tools"] != nil
	return ownTools || toolsColumn(spec, header) != "" || spec.ToolCallsPath != "" || spec.ToolCallsColumn != ""
}
