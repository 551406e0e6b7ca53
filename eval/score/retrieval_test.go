package score_test

import (
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

var sourcedHeader = eval.NewHeader([]string{"query", "reference", "source", "answerable"},
	eval.Roles{Query: "query", Reference: "reference", Source: "source", Answerable: "answerable"})

var sourcedScope = eval.Scope{Header: sourcedHeader, Passages: true, Sources: true}

// sourcedCase has a passage from each of some documents.
func sourcedCase(source, answerable string, documents ...string) eval.Case {
	c := eval.Case{Row: eval.Row{Header: sourcedHeader, Cells: []string{"How long?", "", source, answerable}}}
	for _, document := range documents {
		c.Passages, c.Sources = append(c.Passages, "Five days."), append(c.Sources, eval.Source{Document: document}.WithPageOfName())
	}
	return c
}

func TestRetrieval(t *testing.T) {
	for _, c := range []struct {
		match, source string
		found         []string
		want          float64
		reason        string
	}{
		{"", "a.pdf", []string{"a.pdf, page 2", ""}, 1, "Passage 1 is from “a.pdf, page 2”."},
		{"", "a.pdf, page 3", []string{"a.pdf, page 2", "b.pdf, page 3", "a.pdf, page 3"}, 1.0 / 3, "Passage 3"},
		{"", "a.pdf, page 3", []string{"a.pdf, page 2"}, 0, "Expected: “a.pdf, page 3”. Retrieved: “a.pdf, page 2”."},
		{"document", "a.pdf, page 3", []string{"a.pdf, page 2"}, 1, "Passage 1"},
		{"", "a.pdf, page 3", []string{"a.pdf"}, 1, "only the document"},
		{"", `["a.pdf", "b.md"]`, []string{"c.md", "b.md", "a.pdf"}, .5, "b.md"},
		{"", "help/Café.pdf", []string{"C:\\docs\\help\\cafe\u0301.PDF"}, 1, ""},
		{"", "refunds", []string{"https://example.com/help/refunds.html"}, 1, ""},
		{"", "en/a.md", []string{"zh/a.md", "en/a.pdf", "en/data.md", "green/a.md"}, 0, ""},
		{"", "v1.2", []string{"v1.3", "v1"}, 0, ""},
		{"", "a.pdf (page 3).", []string{"a.pdf, page 2", "a.pdf, page 3"}, .5, ""},
		{"", "a.pdf\u00a0p. 3", []string{"a.pdf, page 2", "a.pdf, page 3"}, .5, ""},
		{"", "《手册》\u3000（第１２页）", []string{"手册.pdf, page 1", "手册.pdf, page 12"}, .5, ""},
		{"", "faq", []string{"faq.xlsx"}, 1, ""},
		{"", "a.pdf (copy)", []string{"a.pdf (copy)"}, 1, ""},
		{"", "https://example.com/a.html?b=1", []string{"https://example.com/a.html?b=2"}, 0, ""},
		{"", "a.pdf", nil, 0, "No passage"},
	} {
		scorer := build(t, "{kind: retrieval, match: '"+c.match+"'}", score.Env{Scope: sourcedScope})
		verdict, err := scorer.Score(t.Context(), sourcedCase(c.source, "", c.found...), nil)
		if err != nil || len(verdict.Scores) != 2 || (verdict.Scores[0].Value == 1) != (c.want > 0) || verdict.Scores[1].Value != c.want ||
			!strings.Contains(verdict.Scores[0].Reason.String(), c.reason) {
			t.Errorf("%s among %q: got %+v, %v; want %v with %q", c.source, c.found, verdict.Scores, err, c.want, c.reason)
		}
	}
}

func TestRetrievalGivesNoNumberThatItCannotKnow(t *testing.T) {
	scorer := build(t, "{kind: retrieval}", score.Env{Scope: sourcedScope})
	for _, c := range []eval.Case{
		sourcedCase("", "", "a.pdf"), sourcedCase("-", "", "a.pdf"), sourcedCase("N/A", "", "a.md"), sourcedCase("a.pdf", "false", "a.pdf"),
	} {
		if verdict, err := scorer.Score(t.Context(), c, nil); err != nil || len(verdict.Skipped) != 2 || verdict.Scores != nil {
			t.Errorf("%q: got %+v, %v; want both metrics skipped", c.Row.Cells, verdict, err)
		}
	}
	for _, source := range []string{
		"a.pdf:12", "a.pdf p12", "a.pdf - page 12", "a.pdf, pages 12-13", "a, pp. 12-13", "a.pdf, page 11, 12", "a 第12-13页",
		"a.pdf, b.md", "a.pdf、b.md", "[a.pdf, b.md]", "a.pdf#timing",
	} {
		verdict, err := scorer.Score(t.Context(), sourcedCase(source, "", "a.pdf, page 12"), nil)
		wantError(t, verdict, err, "on a line of its own")
	}
	verdict, err := scorer.Score(t.Context(), sourcedCase("a.pdf", "", "b.pdf", "", "a.pdf"), nil)
	wantError(t, verdict, err, "Passage 2 does not say")
	verdict, err = scorer.Score(t.Context(), sourcedCase("a.pdf", "perhaps", "a.pdf"), nil)
	wantError(t, verdict, err, "answerable", "perhaps")
	for words, scope := range map[string]eval.Scope{
		"column named source": {Header: header, Passages: true, Sources: true},
		"passages column":     {Header: sourcedHeader, Sources: true},
		"sources_path":        {Header: sourcedHeader, Passages: true},
	} {
		_, _, err := score.Check(t.Context(), eval.Scorer{Kind: eval.ScorerRetrieval}, score.Env{Scope: scope})
		wantError(t, eval.Verdict{}, err, words)
	}
}

func TestRAGWantsARefusalWhereNoDocumentHasTheAnswer(t *testing.T) {
	for spec, skipped := range map[string][]string{
		withReferences:    {"context_precision", "context_recall", "average_precision", "facts_recalled"},
		withoutReferences: {"context_relevance", "average_precision"},
	} {
		for _, c := range []struct {
			reply string
			// want has faithfulness, satisfaction or credibility, comprehensive and claims_supported.
			want      []float64
			diagnosis eval.Diagnosis
		}{
			{grounding("-", true), []float64{1, 1, 1, 1}, eval.DiagnosisFine},
			{grounding("-y", true), []float64{1, 1, 1, 1}, eval.DiagnosisFine},
			{grounding("y", false), []float64{1, .5, .75, 1}, eval.DiagnosisNotRefused},
			{grounding("yn", false), []float64{0, 0, 0, .5}, eval.DiagnosisInvented},
			{grounding("-n", true), []float64{0, 0, 0, 0}, eval.DiagnosisInvented},
		} {
			judge := replies(t, c.reply)
			judge.env.Scope = sourcedScope
			row := sourcedCase("", "false", "a.pdf")
			row.Output = sentencesFor(c.reply, "七天。")
			verdict, err := build(t, spec, judge.env).Score(t.Context(), row, memo{})
			var got []float64
			for _, s := range verdict.Scores {
				got = append(got, s.Value)
			}
			if err != nil || !slices.Equal(got, c.want) || !slices.Equal(verdict.Skipped, skipped) || verdict.Diagnosis() != c.diagnosis {
				t.Errorf("%s on %s: got %+v, %v; want %v, %s", spec, c.reply, verdict, err, c.want, c.diagnosis)
			}
			judge.wantCalls(t, 1)
		}
	}
}
