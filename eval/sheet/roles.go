package sheet

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// None stands for a name in Options.Roles to say that no column has the role.
const None = "-"

// The roles, in the order of eval.Roles.Names.
const (
	query = iota
	reference
	output
	passages
	history
	conversation
	tools
	toolCalls
	expectedTools
	sourceRole
	answerable
)

var roleKeys = eval.RoleKeys

// roleNames are what messages call the roles.
var roleNames = [eval.RoleCount]text.Message{
	text.New("query"), text.New("reference"), text.New("output"), text.New("passages"), text.New("history"),
	text.New("conversation"), text.New("tools"), text.New("tool calls"), text.New("expected tools"),
	text.New("source"), text.New("answerable column"),
}

// roleHeaders has each role's usual headers, folded. Where a table has several, the earliest here wins.
var roleHeaders = [eval.RoleCount][]string{
	{"query", "question", "input", "userinput", "问题", "用户问题"},
	{"referenceoutput", "standardanswer", "reference", "groundtruth", "expected", "expectedoutput", "参考答案", "标准答案"},
	{"modelanswer", "output", "response", "actualoutput", "模型回答"},
	// Beside a column that says "retrieved", a context is the ideal text or a part of the input.
	{"recalldocs", "retrievalcontext", "retrievedcontexts", "contexts", "召回文档", "passages", "retrieverresources", "context"},
	{"history", "chathistory", "历史"},
	{"conversation", "会话"},
	{"tools", "functions", "function"},
	{"toolcalls", "toolscalled"},
	{"expectedtools", "referencetoolcalls"},
	{"source", "来源"},
	{"answerable"},
}

// answerHeaders name the output or the reference, as the other columns decide: see answerRole.
var answerHeaders = []string{"answer", "答案"}

// assign gives the roles their columns: those that the user named, and guesses for the rest.
// empty lists the columns known to be wholly blank, which take no role. The notes explain the close calls.
func assign(c *columns, given eval.Roles, empty []string) (_ eval.Roles, notes []text.Message, _ error) {
	var problems eval.Problems
	var chosen [eval.RoleCount]string
	wanted, header := given.Names(), eval.NewHeader(c.names, eval.Roles{})
	for role, name := range wanted {
		switch i := header.Index(name); {
		case name == "" || name == None:
		case i < 0:
			problems.Add("columns."+roleKeys[role], "There is no column %q. The columns are %s.",
				name, quoted(slices.Concat(c.names, c.fields)))
		case slices.Contains(chosen[:], c.names[i]):
			problems.Add("columns."+roleKeys[role], "The column %q cannot be both the %s and the %s. Give it one of the two roles.",
				c.names[i], roleNames[slices.Index(chosen[:], c.names[i])], roleNames[role])
		default:
			chosen[role] = c.names[i]
		}
	}
	for role, claimants := range candidates(c, wanted) {
		claimants = slices.DeleteFunc(claimants, func(name string) bool {
			return slices.Contains(empty, name) || slices.ContainsFunc(chosen[:], func(taken string) bool {
				return taken == name || c.holdsField(name, taken)
			})
		})
		claimants = slices.DeleteFunc(claimants, func(name string) bool {
			err := misfit(role, c.examples[name])
			// Plain words under function or tools were never meant as definitions, and need no remark.
			if err != nil && wanted[role] == "" && (role != tools || eval.IsList(c.examples[name])) {
				notes = append(notes, text.New("The column %q was not taken as the %s, because of its first cell. %s",
					name, roleNames[role], text.Of(err)))
			}
			return err != nil
		})
		if wanted[role] != "" || len(claimants) == 0 {
			continue
		}
		if chosen[role] = claimants[0]; len(claimants) > 1 {
			notes = append(notes, text.New("More than one column could be the %s. %q was taken, not %s.",
				roleNames[role], claimants[0], quoted(claimants[1:])))
		}
	}
	// The query is then likelier to be that field than the JSON around it, but only the user knows.
	if field := c.queryField(chosen[query]); wanted[query] == "" && field != "" {
		problems.Add("columns.query", "The column %q holds objects. Say whether the query is one of their fields, "+
			"such as %q, or the whole of %[1]q.", chosen[query], field)
		chosen[query] = ""
	}
	if chosen[query] == "" && !problems.Has("columns.query") {
		problems.Add("columns.query", "No column is headed query, question or input. "+
			"Say which column holds the queries: %s.", quoted(slices.Concat(c.names, c.fields)))
	}
	notes = append(notes, guessNotes(c, chosen, wanted)...)
	for role, name := range chosen {
		if slices.Contains(empty, name) {
			chosen[role] = ""
		}
	}
	return eval.RolesOf(chosen), notes, problems.Err()
}

// guessNotes points out the guesses that the user is likeliest to want changed.
func guessNotes(c *columns, chosen, wanted [eval.RoleCount]string) (notes []text.Message) {
	if wanted[output] == "" && chosen[reference] == "" && slices.Contains(answerHeaders, eval.Fold(chosen[output])) {
		notes = append(notes, text.New("The column %q was taken as the recorded output. "+
			"If it holds the right answers, choose it as the reference.", chosen[output]))
	}
	for _, role := range []int{reference, output} {
		at := slices.IndexFunc(c.fields, func(field string) bool { return c.holdsField(chosen[role], field) })
		if wanted[role] == "" && at >= 0 {
			notes = append(notes, text.New("The column %q holds objects, which are taken whole, as JSON. "+
				"To take one field, choose it: %q, for example.", chosen[role], c.fields[at]))
		}
	}
	return notes
}

// candidates lists, for each role, the columns whose headers suggest it, the likeliest first.
func candidates(c *columns, wanted [eval.RoleCount]string) [eval.RoleCount][]string {
	folded := make([]string, len(c.headers))
	for i, header := range c.headers {
		folded[i] = eval.Fold(header)
	}
	headed := func(headers []string) (names []string) {
		for _, header := range headers {
			for i := range folded {
				if folded[i] == header && header != c.superseded {
					names = append(names, c.names[i])
				}
			}
		}
		return names
	}
	var candidates [eval.RoleCount][]string
	for role, headers := range roleHeaders {
		candidates[role] = headed(headers)
	}
	if idsAreConversations(c, candidates) {
		candidates[conversation] = append(candidates[conversation], headed(idHeaders)...)
	}
	answerIs := answerRole(candidates, wanted)
	candidates[answerIs] = append(candidates[answerIs], headed(answerHeaders)...)
	for _, role := range []int{output, passages} {
		if i := exportedColumn(c.headers, roleKeys[role]); i >= 0 {
			candidates[role] = []string{c.names[i]}
		}
	}
	return candidates
}

// answerRole says what a column headed answer is. Beside a reference it is the output. Beside passages it is too,
// since such a table is the record of a run, unless the output is accounted for. Otherwise it is the reference.
func answerRole(candidates [eval.RoleCount][]string, wanted [eval.RoleCount]string) int {
	has := func(role int) bool { return len(candidates[role]) > 0 || wanted[role] != "" && wanted[role] != None }
	if has(reference) || has(passages) && !has(output) && wanted[output] != None {
		return output
	}
	return reference
}
