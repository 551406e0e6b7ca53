package eval_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"assay/eval"
)

func TestRecordedPassagesKeepTheirSources(t *testing.T) {
	guide := eval.Source{Document: "guide.pdf"}
	for cell, want := range map[string][]eval.Source{
		`["a", "b"]`:        nil,
		`[{"text": "a"}]`:   nil,
		"guide.pdf\n\nText": nil,
		`[{"text": "a", "document": "guide.pdf", "heading": "Fees", "page": 3}]`:        {{Document: "guide.pdf", Heading: "Fees", Page: 3}},
		`[{"text": " ", "file": "blank.pdf"}, "a", {"text": "b", "file": "guide.pdf"}]`: {{}, guide},
		// LangChain's page counts from 0 or from 1, as its loader likes.
		`[{"page_content": "a", "metadata": {"title": "Guide", "source": "guide.pdf", "page": 2}}]`:                {guide},
		`[(Document(metadata={'source': 'guide.pdf', 'page_number': 2, 'box': (1, 2)}, page_content='a'), 0.5)]`:   {{Document: "guide.pdf", Page: 2}},
		`[Document(page_content='a', metadata={'source': 'guide.pdf', 'made': datetime.date(2020, 1, 2)})]`:        {guide},
		`[Document(page_content='a', metadata={'x': <Thing>}), Document(page_content='b', metadata={'url': 'u'})]`: {{}, {Document: "u"}},
	} {
		passages, sources := eval.ParseSourcedPassages(cell)
		if !slices.Equal(sources, want) || want != nil && len(passages) != len(want) {
			t.Errorf("%s gives %q from %+v, want %+v", cell, passages, sources, want)
		}
		again, sourcesAgain := eval.ParseSourcedPassages(eval.PassagesCell(passages, sources))
		if !slices.Equal(again, passages) || !slices.Equal(sourcesAgain, sources) {
			t.Errorf("%s, written and read again, gives %q from %+v", cell, again, sourcesAgain)
		}
	}
}

func TestSourceCells(t *testing.T) {
	third := eval.Source{Document: "a.pdf", Page: 3}
	for cell, want := range map[string][]eval.Source{
		" ": nil, "[]": nil, "a.pdf p. 3": {third}, "a.pdf#page=3": {third}, "a.pdf，第3页": {third},
		`{"document": "a.pdf", "page": 3}`: {third},
		"Terms, 2024.pdf":                  {{Document: "Terms, 2024.pdf"}},
		"[draft] a.md":                     {{Document: "[draft] a.md"}},
		"a.pdf, Page 3\r\nb.md":            {third, {Document: "b.md"}},
		`['a.pdf, page 3', 17]`:            {third, {Document: "17"}},
	} {
		if got := eval.ParseSourceCell(cell); !slices.Equal(got, want) {
			t.Errorf("%q gives %+v, want %+v", cell, got, want)
		}
	}
}

func TestASourceCellIsReadAsItWasWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a.pdf", "help/退款.md", `say "hi", twice.docx`, "[1] notes.txt", "https://example.com/a?b=1#c"}
	for range 200 {
		var sources []eval.Source
		for _, i := range random.Perm(len(names))[:1+random.IntN(3)] {
			sources = append(sources, eval.Source{Document: names[i], Page: random.IntN(2) * random.IntN(2000)})
		}
		if got := eval.ParseSourceCell(eval.SourceCell(sources...)); !slices.Equal(got, sources) {
			t.Fatalf("%+v came back as %+v", sources, got)
		}
	}
}
