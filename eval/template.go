package eval

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/eval/text"
)

// The variables that are not columns. A column of the same name never stands in for one.
const (
	VarQuery     = "query"
	VarReference = "reference"
	VarOutput    = "output"
	VarPassages  = "passages"
	VarOutputA   = "output_a"
	VarOutputB   = "output_b"
)

// The variables about tools. Each gives way to a column of its name, unless that column has the role of its name.
const (
	VarTools     = "tools"
	VarToolCalls = "tool_calls"
)

var (
	builtInVariables = []string{VarQuery, VarReference, VarOutput, VarPassages, VarOutputA, VarOutputB}
	variablePattern  = regexp.MustCompile(`\{\{([^{}\n]+)\}\}`)
)

// literalMark keeps braces as text: {{!name}} is written out as {{name}}.
const literalMark = "!"

// Scope says which variables a template may use.
type Scope struct {
	Header    *Header
	Output    bool // {{output}}
	Passages  bool // {{passages}}: every variant has a source of them
	Sources   bool // every variant's passages can say where they are from
	Pair      bool // {{output_a}} and {{output_b}}
	Latency   bool // every variant is called, and so has a latency
	ToolCalls bool // {{tool_calls}} and {{tools}}: every variant says which tools it called
	Service   bool // {{messages}}, {{history}} and {{conversation_id}}: the template is part of a request
}

// Variables lists the names that exist in the scope, the built-in ones first.
func (s Scope) Variables() []string {
	var names []string
	for _, name := range builtInVariables {
		if s.has(name) {
			names = append(names, name)
		}
	}
	for _, name := range []string{VarTools, VarToolCalls} {
		if s.toolVariable(name) != "" && s.Header.Index(name) < 0 {
			names = append(names, name)
		}
	}
	for _, name := range conversationVariables {
		if s.conversationVariable(name) != "" && s.Header.Index(name) < 0 {
			names = append(names, name)
		}
	}
	for _, column := range s.Header.Columns {
		if builtIn(column) == "" {
			names = append(names, column)
		}
	}
	return names
}

func (s Scope) has(variable string) bool {
	switch variable {
	case VarReference:
		return s.Header.Roles.Reference != ""
	case VarOutput:
		return s.Output
	case VarPassages:
		return s.Passages
	case VarOutputA, VarOutputB:
		return s.Pair
	}
	return true
}

// toolVariable returns VarTools or VarToolCalls if that is what a name means in the scope, or else "".
func (s Scope) toolVariable(name string) string {
	column := s.Header.Index(name)
	for variable, role := range map[string]string{VarTools: s.Header.Roles.Tools, VarToolCalls: s.Header.Roles.ToolCalls} {
		if s.ToolCalls && s.Output && Fold(name) == Fold(variable) && (column < 0 || column == s.Header.Index(role)) {
			return variable
		}
	}
	return ""
}

func builtIn(name string) string {
	folded := Fold(name)
	for _, variable := range builtInVariables {
		if Fold(variable) == folded {
			return variable
		}
	}
	return ""
}

// Case is what a template is filled from, and what a scorer scores: a row and one variant's answer to it.
type Case struct {
	Row      Row
	Output   string
	Passages []string
	// Sources is empty, or says for each of Passages where it is from.
	Sources []Source
	// Documents is set for the retrieval scorer, if the passages are from a knowledge base.
	Documents DocumentNames
	Latency   time.Duration
	// ToolCalls are the output's. Tools are the application's own, if it does not take the row's.
	ToolCalls []ToolCall
	Tools     string
	// OutputA and OutputB are set for the pairwise judge alone.
	OutputA, OutputB string
	// HistoryB is what OutputB follows in a played conversation. The row's own history is OutputA's.
	HistoryB []Message
	// ConversationID is set for a request to a service.
	ConversationID string
}

// Template is text with {{variables}}.
type Template struct {
	// texts has one more entry than variables: they alternate.
	texts     []string
	variables []variable
}

// variable is a built-in name, or else the index of a column.
type variable struct {
	name   string
	column int
}

// VariablesIn lists the names that text uses, as written, each once.
func VariablesIn(text string) []string {
	var names []string
	for _, match := range variablePattern.FindAllStringSubmatch(text, -1) {
		if name := strings.TrimSpace(match[1]); !strings.HasPrefix(match[1], literalMark) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// ColumnsIn lists the columns that some templates take from a row. An output and its passages are not columns.
func (h *Header) ColumnsIn(templates ...string) []string {
	var columns []string
	for _, name := range VariablesIn(strings.Join(templates, "\n")) {
		switch builtIn(name) {
		case VarQuery:
			columns = append(columns, h.InputColumns()...)
		case VarReference:
			columns = append(columns, h.Roles.Reference)
		case "":
			if h.ConversationVariable(name) != "" {
				columns = append(columns, h.InputColumns()...)
			}
			if i := h.Index(name); i >= 0 {
				columns = append(columns, h.Columns[i])
			} else if Fold(name) == VarTools {
				columns = append(columns, h.Roles.Tools)
			}
		}
	}
	return columns
}

// InBraces writes names as a template holds them: {{name}}.
func InBraces(names []string) []string {
	written := make([]string, len(names))
	for i, name := range names {
		written[i] = "{{" + name + "}}"
	}
	return written
}

// ParseTemplate fails on a variable that the scope lacks, naming the ones that it has.
func ParseTemplate(source string, scope Scope) (*Template, error) {
	t, start := &Template{}, 0
	var before strings.Builder
	for _, match := range variablePattern.FindAllStringSubmatchIndex(source, -1) {
		if strings.HasPrefix(source[match[2]:], literalMark) {
			before.WriteString(source[start:match[2]])
			start = match[2] + len(literalMark)
			continue
		}
		written := strings.TrimSpace(source[match[2]:match[3]])
		v := variable{name: cmp.Or(builtIn(written), scope.toolVariable(written), scope.conversationVariable(written)), column: scope.Header.Index(written)}
		if v.name == VarReference && !scope.has(v.name) {
			return nil, Invalid("", "There is no variable {{%s}} here, because the set has no reference column. Upload it again "+
				"with the right answers as its reference (in a task file, columns: {reference: NAME}).", written)
		}
		if v.name == "" && v.column < 0 || !scope.has(v.name) {
			return nil, Invalid("", "There is no variable {{%s}} here. You can use %s. To keep it as text, write {{!%s}}.",
				written, text.Commas(InBraces(scope.Variables())), source[match[2]:match[3]])
		}
		if v.name == "" && v.column == scope.Header.Index(scope.Header.Roles.Reference) {
			v.name = VarReference
		}
		t.texts, t.variables = append(t.texts, before.String()+source[start:match[0]]), append(t.variables, v)
		before.Reset()
		start = match[1]
	}
	t.texts = append(t.texts, before.String()+source[start:])
	return t, nil
}

// Uses reports whether the template holds a built-in variable. The reference column's header counts as VarReference.
func (t *Template) Uses(name string) bool {
	return slices.ContainsFunc(t.variables, func(v variable) bool { return v.name == name })
}

// Holes returns, for each use of a variable in order, the text before it and its built-in name ("" for a column).
func (t *Template) Holes() (before, names []string) {
	for _, v := range t.variables {
		names = append(names, v.name)
	}
	return t.texts[:len(names)], names
}

// Constant reports whether the template holds no variable.
func (t *Template) Constant() bool { return len(t.variables) == 0 }

// Render fills the template in one pass, so braces in a value stay text. escape, if not nil, is applied to each value.
func (t *Template) Render(c Case, escape func(string) string) string {
	var b strings.Builder
	for i, v := range t.variables {
		value := v.value(c)
		if escape != nil {
			value = escape(value)
		}
		b.WriteString(t.texts[i])
		b.WriteString(value)
	}
	b.WriteString(t.texts[len(t.variables)])
	return b.String()
}

func (v variable) value(c Case) string {
	switch v.name {
	case VarQuery:
		return c.Row.Query()
	case VarReference:
		return c.Row.Reference()
	case VarOutput:
		return c.Output
	case VarPassages:
		return NumberPassages(c.Passages)
	case VarOutputA:
		return c.OutputA
	case VarOutputB:
		return c.OutputB
	case VarHistory, VarMessages, VarConversationID, VarTranscript:
		return c.conversationValue(v.name)
	case VarToolCalls:
		return cmp.Or(CallsText(c.ToolCalls), "No tool was called.")
	case VarTools:
		return cmp.Or(c.Tools, c.Row.Cell(c.Row.Header.Roles.Tools), "The tools are not listed.")
	}
	return c.Row.Cells[v.column]
}

// NumberPassages writes passages as a model reads them: "[1] …", with a blank line between them.
func NumberPassages(passages []string) string {
	numbered := make([]string, len(passages))
	for i, passage := range passages {
		numbered[i] = "[" + strconv.Itoa(i+1) + "] " + passage
	}
	return strings.Join(numbered, "\n\n")
}
