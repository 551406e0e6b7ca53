package sheet

import (
	"fmt"
	"slices"

	"assay/eval"
)

// None stands for a name in Options.Roles to say that no column has the role.
const None = "-"

// The roles, in the order of eval.Roles.Names.
const (
	query = iota
	reference
	output
	passages
)

var roleKeys = [4]string{"query", "reference", "output", "passages"}

// roleHeaders has each role's usual headers, folded. Where a table has several, the earliest here wins.
var roleHeaders = [4][]string{
	{"query", "question", "input", "userinput", "问题", "用户问题"},
	{"referenceoutput", "standardanswer", "reference", "groundtruth", "expected", "expectedoutput", "参考答案", "标准答案"},
	{"modelanswer", "output", "response", "actualoutput", "模型回答"},
	{"recalldocs", "contexts", "context", "retrievedcontexts", "召回文档", "passages"},
}

// answerHeaders name the output in a table that has a reference column, and otherwise the reference.
var answerHeaders = []string{"answer", "答案"}

// assign gives the roles their columns: those that the user named, and guesses for the rest.
// empty lists the columns known to be wholly blank, which take no role. The notes explain the close calls.
func assign(c *columns, given eval.Roles, empty []string) (_ eval.Roles, notes []string, _ error) {
	var problems eval.Problems
	var chosen [4]string
	wanted, header := given.Names(), eval.NewHeader(c.names, eval.Roles{})
	for role, name := range wanted {
		if i := header.Index(name); i >= 0 && name != None {
			chosen[role] = c.names[i]
		} else if name != "" && name != None {
			problems.Add("columns."+roleKeys[role], "There is no column %q. The columns are %s.", name, quoted(c.names))
		}
	}
	for role, claimants := range claims(c, chosen) {
		claimants = slices.DeleteFunc(claimants, func(name string) bool {
			return slices.Contains(chosen[:], name) || slices.Contains(empty, name)
		})
		if wanted[role] != "" || len(claimants) == 0 {
			continue
		}
		if chosen[role] = claimants[0]; len(claimants) > 1 {
			notes = append(notes, fmt.Sprintf("More than one column could be the %s. %q was taken, not %s.",
				roleKeys[role], claimants[0], quoted(claimants[1:])))
		}
	}
	if chosen[query] == "" && problems.For("columns.query") == "" {
		problems.Add("columns.query", "No column is headed query, question or input. "+
			"Say which column holds the queries: %s.", quoted(c.names))
	}
	for role, name := range chosen {
		if slices.Contains(empty, name) {
			chosen[role] = ""
		}
	}
	return eval.Roles{
		Query: chosen[query], Reference: chosen[reference], Output: chosen[output], Passages: chosen[passages],
	}, notes, problems.Err()
}

// claims lists, for each role, the columns whose headers claim it, the strongest first.
func claims(c *columns, chosen [4]string) [4][]string {
	folded := make([]string, len(c.headers))
	for i, header := range c.headers {
		folded[i] = eval.Fold(header)
	}
	headed := func(headers []string) (names []string) {
		for _, header := range headers {
			for i := range folded {
				if folded[i] == header {
					names = append(names, c.names[i])
				}
			}
		}
		return names
	}
	var claims [4][]string
	for role, headers := range roleHeaders {
		claims[role] = headed(headers)
	}
	answerIs := reference
	if len(claims[reference]) > 0 || chosen[reference] != "" {
		answerIs = output
	}
	claims[answerIs] = append(claims[answerIs], headed(answerHeaders)...)
	for _, role := range []int{output, passages} {
		if i := exportedColumn(c.headers, roleKeys[role]); i >= 0 {
			claims[role] = []string{c.names[i]}
		}
	}
	return claims
}
