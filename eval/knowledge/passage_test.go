package knowledge_test

import (
	"slices"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
)

func TestPassagesKnowTheirDocumentHeadingAndPage(t *testing.T) {
	doc := knowledge.Document{Name: "help/terms.pdf", Text: knowledge.PageMark(1) + "\n\n# Terms\n\n## Refunds\n\n" +
		"Refunds take a week.\n\n" + knowledge.PageMark(2) + "\n\nCards take longer.\n\n## Delivery\n\n" +
		knowledge.PageMark(4) + "\n\nDelivery is free.\n\n" + knowledge.PageMark(5) + "\n"}
	want := []knowledge.Passage{
		{Source: eval.Source{Document: doc.Name, Heading: "Terms > Refunds", Page: 1}, Text: "Terms > Refunds\nRefunds take a week."},
		{Source: eval.Source{Document: doc.Name, Heading: "Terms > Refunds", Page: 2}, Text: "Terms > Refunds\nCards take longer."},
		{Source: eval.Source{Document: doc.Name, Heading: "Terms > Delivery", Page: 4}, Text: "Terms > Delivery\nDelivery is free."},
	}
	if got := doc.Passages(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := doc.BlankPages(); !slices.Equal(got, []int{5}) {
		t.Errorf("blank pages: %v", got)
	}
}
