package score

import (
	"regexp"
	"strings"

	"assay/eval"
)

var (
	// pythonEntry matches the start of the function that Assay calls, with the name that it gives the row.
	pythonEntry = regexp.MustCompile(`(?m)^def score\(\s*(\w+)`)
	// pythonLookup matches what follows the row's name where the code takes one key from it, written out in full.
	pythonLookup = regexp.MustCompile(`^(?:\[|\.get\()(?:"([^"\\\n]*)"|'([^'\\\n]*)')[\],)]`)
	// pythonComment matches a line that is all comment. With braces, it could be part of an f-string instead.
	pythonComment = regexp.MustCompile(`(?m)^[ \t]*#[^{}\n]*$`)
	// pythonIndirect matches the ways to reach the row without its name: a decorator, a score that is bound again,
	// and the interpreter's own tables.
	pythonIndirect = regexp.MustCompile(`(?m)^@|^score\b|\b(?:locals|globals|vars|eval|exec|inspect|_getframe|f_locals)\b`)
)

// pythonColumns lists the columns that the code looks up by name. Code that uses its row in any other way, such as
// handing it to a function, may read them all.
func pythonColumns(spec eval.Scorer, header *eval.Header) []string {
	code := pythonComment.ReplaceAllString(spec.Code, "")
	entries := pythonEntry.FindAllStringSubmatchIndex(code, -1)
	if len(entries) != 1 || pythonIndirect.MatchString(code) {
		return header.Columns
	}
	from, to := entries[0][2], entries[0][3]
	var columns []string
	for _, use := range regexp.MustCompile(`\b`+code[from:to]+`\b`).FindAllStringIndex(code[to:], -1) {
		lookup := pythonLookup.FindStringSubmatch(code[to+use[1]:])
		if lookup == nil {
			return header.Columns
		}
		columns = append(columns, columnsBehind(strings.Join(lookup[1:], ""), header)...)
	}
	return columns
}

// columnsBehind lists the columns from which pythonRow may fill a key.
func columnsBehind(key string, header *eval.Header) []string {
	switch key {
	case eval.VarQuery:
		return header.InputColumns()
	case eval.VarReference:
		return []string{header.Roles.Reference}
	case eval.VarOutput, eval.VarPassages:
		return nil
	}
	var columns []string
	if header.Roles.HasConversations() && header.ConversationVariable(key) != "" {
		columns = header.InputColumns()
	}
	if key == pythonAnswers {
		columns = append(columns, header.Roles.Reference)
	}
	if i := header.Index(key); i >= 0 {
		columns = append(columns, header.Columns[i])
	}
	return columns
}
