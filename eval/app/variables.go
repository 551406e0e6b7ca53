package app

import (
	"slices"

	"assay/eval"
)

// variablesIn lists the variables of some templates, each once, but for those that the application supplies itself.
func variablesIn(templates []string, supplied ...string) []string {
	var names []string
	for _, text := range templates {
		for _, name := range eval.VariablesIn(text) {
			if i := indexFolded(rowVariables, name); i >= 0 {
				name = rowVariables[i]
			}
			if indexFolded(names, name) < 0 && indexFolded(supplied, name) < 0 {
				names = append(names, name)
			}
		}
	}
	return names
}

var rowVariables = []string{eval.VarQuery, eval.VarReference, eval.VarPassages}

func indexFolded(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return eval.Fold(other) == eval.Fold(name) })
}

// headerOr returns header or, while no set is known, one that has every column that the templates ask for.
func headerOr(header *eval.Header, templates []string) *eval.Header {
	if header != nil {
		return header
	}
	roles := eval.Roles{Query: eval.VarQuery, Reference: eval.VarReference, Passages: eval.VarPassages}
	return eval.NewHeader(slices.Concat(rowVariables, variablesIn(templates, rowVariables...)), roles)
}

// parse returns a template, or an empty one after recording why the text is not valid.
func parse(problems *eval.Problems, key, text string, scope eval.Scope) *eval.Template {
	template, err := eval.ParseTemplate(text, scope)
	if err != nil {
		problems.Nest(key, err)
		template, _ = eval.ParseTemplate("", scope)
	}
	return template
}
