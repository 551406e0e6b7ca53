package app

import (
	"context"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
)

// byWords ranks first the passages whose first word is in the query.
type byWords []string

func (b byWords) Retrieve(_ context.Context, query string, k int) ([]knowledge.Passage, error) {
	var found, rest []knowledge.Passage
	for _, passage := range b {
		if strings.Contains(query, strings.Fields(passage)[0]) {
			found = append(found, knowledge.Passage{Text: passage})
		} else {
			rest = append(rest, knowledge.Passage{Text: passage})
		}
	}
	return append(found, rest...)[:k], nil
}

func TestRetrievalServesAFollowUpAndANewSubject(t *testing.T) {
	t.Parallel()
	passages := byWords{"Holidays are in May", "Team costs 9", "Team has ten seats", "Refunds take a week"}
	header := eval.NewHeader([]string{"query"}, eval.Roles{Query: "query"})
	history := []eval.Message{{Role: eval.RoleUser, Content: "Which plan suits us?"}, {Role: eval.RoleAssistant, Content: "Team."}}
	for _, c := range []struct {
		query string
		k     int
		want  string
	}{{"And how much is that?", 1, passages[1]}, {"And how much is that?", 2, passages[1]}, {"Refunds?", 2, passages[3]}} {
		p := &prompt{spec: eval.App{Knowledge: &eval.Knowledge{TopK: c.k}}, retriever: passages}
		got, err := p.retrieve(t.Context(), eval.Row{Header: header, Cells: []string{c.query}}.After(history))
		if err != nil || len(got) != c.k || !slices.Contains(knowledge.Texts(got), c.want) {
			t.Errorf("%q finds %v, %v", c.query, got, err)
		}
	}
}
