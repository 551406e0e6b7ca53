package eval

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// Roles names the columns that have a meaning to Assay. An empty name means that the set has no such column.
type Roles struct {
	Query     string `json:"query,omitempty" yaml:"query"`
	Reference string `json:"reference,omitempty" yaml:"reference"`
	Output    string `json:"output,omitempty" yaml:"output"`
	Passages  string `json:"passages,omitempty" yaml:"passages"`
	// History's cells hold the messages before the query, which ParseMessages reads.
	History string `json:"history,omitempty" yaml:"history"`
	// Rows with one value under Conversation are the turns of one conversation.
	Conversation string `json:"conversation,omitempty" yaml:"conversation"`
	// Tools holds definitions, which ParseTools reads. The next two hold calls, which ParseToolCalls reads.
	Tools         string `json:"tools,omitempty" yaml:"tools"`
	ToolCalls     string `json:"tool_calls,omitempty" yaml:"tool_calls"`
	ExpectedTools string `json:"expected_tools,omitempty" yaml:"expected_tools"`
	// Source names the documents that hold the answer. Answerable is false where none does.
	Source     string `json:"source,omitempty" yaml:"source"`
	Answerable string `json:"answerable,omitempty" yaml:"answerable"`
}

// RoleCount is how many roles there are. The first BasicRoles of them are those that every set is asked about.
const (
	RoleCount  = 11
	BasicRoles = 4
)

// RoleKeys names the roles in task files, forms and the API. Every list of roles has this order.
var RoleKeys = [RoleCount]string{
	"query", "reference", "output", "passages", "history", "conversation", "tools", "tool_calls", "expected_tools",
	"source", "answerable",
}

// Slots points at each role's column.
func (r *Roles) Slots() [RoleCount]*string {
	return [...]*string{
		&r.Query, &r.Reference, &r.Output, &r.Passages, &r.History, &r.Conversation, &r.Tools, &r.ToolCalls, &r.ExpectedTools,
		&r.Source, &r.Answerable,
	}
}

// Names lists each role's column.
func (r Roles) Names() (names [RoleCount]string) {
	for role, slot := range r.Slots() {
		names[role] = *slot
	}
	return names
}

// RolesOf is the reverse of Names.
func RolesOf(names [RoleCount]string) (roles Roles) {
	for role, slot := range roles.Slots() {
		*slot = names[role]
	}
	return roles
}

// Set is one version of a table. A version never changes.
type Set struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Version is 0 for the table as it was uploaded, and rises with each saved edit.
	Version  int    `json:"version"`
	FileName string `json:"file_name"`
	Size     int64  `json:"size"`
	// Hash covers the first version's file and the choices that it was read with. Size is that file's too.
	Hash    string   `json:"hash"`
	Columns []string `json:"columns"`
	Roles   Roles    `json:"roles"`
	// FormerNames has the names that columns had before they were renamed.
	FormerNames FormerNames `json:"former_names,omitempty"`
	// BlankRoles has the roles whose column is blank in every row. Each takes effect once a row has text there.
	BlankRoles Roles `json:"blank_roles,omitzero"`
	Rows       int   `json:"rows"`
	// LastNumber is the highest number that edits have given a row, even one that has since been deleted.
	LastNumber int `json:"last_number,omitempty"`
	// Change is nil in version 0.
	Change *SetChange `json:"change,omitempty"`
	// ListReferences counts the rows whose reference is a list, and ReferenceList says what such a list means.
	ListReferences int           `json:"list_references"`
	ReferenceList  ReferenceList `json:"reference_list,omitempty"`
	// WithoutReference lists the rows whose reference is blank, in a set that has a reference column.
	WithoutReference RowNumbers `json:"without_reference,omitzero"`
	// Skipped lists the rows that were left out for their empty query.
	Skipped   RowNumbers `json:"skipped,omitzero"`
	CreatedAt time.Time  `json:"created_at"`
}

// Fold reduces a header to what matters when two are compared: no case, spaces or underscores.
// It does not use FoldRune, under which two columns of a stored set, such as kır and kir, could become one.
func Fold(header string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, header)
}

// Header is the columns that a task's rows share, with their roles.
type Header struct {
	Columns []string
	Roles   Roles
	// ReferenceList says what a reference that is a list means.
	ReferenceList ReferenceList
	// FormerNames is set by WithFormerNames.
	FormerNames FormerNames
	index       map[string]int
}

// NewHeader indexes columns by name.
func NewHeader(columns []string, roles Roles) *Header {
	index := make(map[string]int, 2*len(columns))
	for i := len(columns) - 1; i >= 0; i-- {
		index[Fold(columns[i])] = i
	}
	for i, column := range columns {
		index[column] = i
	}
	delete(index, "")
	return &Header{Columns: columns, Roles: roles, index: index}
}

// Index finds a column by its exact name, or else by its folded one. It returns -1 if there is none.
func (h *Header) Index(name string) int {
	if i, ok := h.index[name]; ok {
		return i
	}
	if i, ok := h.index[Fold(name)]; ok {
		return i
	}
	return -1
}

// Custom lists the columns that have no role, and those whose role only labels a row. Rows are filtered by any of them.
func (h *Header) Custom() []string {
	var custom []string
	roles, labels := h.Roles.Names(), []string{h.Roles.Conversation, h.Roles.Source, h.Roles.Answerable}
	for _, column := range h.Columns {
		if !slices.Contains(roles[:], column) || slices.Contains(labels, column) {
			custom = append(custom, column)
		}
	}
	return custom
}

// Row is one line of a set.
type Row struct {
	// Position counts a task's rows from 0, without gaps.
	Position int
	// Set names the file that the row came from, and Number is the row's number in that file.
	Set    string
	Number int
	Header *Header
	// Cells has one entry for each of Header.Columns.
	Cells []string
	// Turn is set in a task's rows, and played by After.
	Turn   Turn
	played []Message
}

// Cell returns the text under a column, or "" if there is no such column.
func (r Row) Cell(column string) string {
	if i := r.Header.Index(column); i >= 0 {
		return r.Cells[i]
	}
	return ""
}

// Query returns the row's question.
func (r Row) Query() string { return r.Cell(r.Header.Roles.Query) }

// Reference returns the row's reference answer, or "". An empty list of acceptable answers is no reference.
func (r Row) Reference() string {
	cell := r.Cell(r.Header.Roles.Reference)
	if r.Header.ReferenceList == ReferenceAny {
		if items, ok := ListItems(cell); ok && items == nil {
			return ""
		}
	}
	return cell
}

// Passages returns the passages recorded in the row.
func (r Row) Passages() []string { return ParsePassages(r.Cell(r.Header.Roles.Passages)) }
