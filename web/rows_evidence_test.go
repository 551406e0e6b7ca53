package web_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// checkedResult has an output whose second sentence the passages contradict.
func checkedResult(position, variant int) eval.Result {
	const output = "It takes **five days**. It is <b>free</b> of `charge`.\n\n- 退款需要五天。\n- Thank you!"
	passages := []string{"We take returns. It takes five days.", "A fee of $2 is due. It takes five days."}
	spanIn := func(whole, part string) eval.Span {
		return eval.Span{Start: strings.Index(whole, part), End: strings.Index(whole, part) + len(part)}
	}
	claim := func(sentence string, supported bool, check string, passage int, evidence string) eval.Claim {
		return eval.Claim{
			Claim: sentence, Span: spanIn(output, sentence), Supported: supported, Check: check,
			Evidence: evidence, EvidenceSpans: []eval.PassageSpan{{Passage: passage, Span: spanIn(passages[passage-1], evidence)}},
		}
	}
	result := answeredResult(position, variant)
	result.Output.Text, result.Output.Passages = output, passages
	detail := result.Verdicts["rag"].RAG
	detail.NoClaim, detail.Claims = []string{"Thank you!"}, []eval.Claim{
		claim("It takes **five days**.", true, "Five days: given.", 1, "It takes five days."),
		claim("It is <b>free</b> of `charge`.", false, `A "fee" is due.`, 2, "A fee of $2 is due."),
		claim("退款需要五天。", true, "", 1, "It takes five days."),
	}
	return result
}

func TestAnExcerptThatEndsInsideAnUnsupportedSentenceMarksWhatItShows(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 1, func(position, variant int) eval.Result {
		result := answeredResult(position, variant)
		first := strings.Repeat("长", 1197+variant) + "。"
		result.Output.Text = first + "不收费用。"
		result.Verdicts["rag"].RAG.Claims = []eval.Claim{{Claim: "不收费用。", Span: eval.Span{Start: len(first), End: len(result.Output.Text)}}}
		return result
	}, nil)
	page := task.site.As(store.Admin).Get(task.path+"/rows").WantText("#output-0-0 mark.unsupported", "不…")
	if !utf8.ValidString(page.Body) || strings.Count(page.Body, `class="unsupported"`) != 1 {
		t.Errorf("got %s", page.Body)
	}
}

func TestAnUnsupportedSentenceIsMarkedInPlaceAndLightsUpItsEvidence(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 2, checkedResult, nil)
	b := task.site.As(store.Admin).Browser()
	wantText := func(selector, want string) {
		t.Helper()
		if got := webtest.Eval[string](b, `[...document.querySelectorAll("`+selector+`")].map((e) => e.textContent).join("")`); got != want {
			t.Errorf("%s has %q, want %q", selector, got, want)
		}
	}
	b.Open(task.path + "/rows")
	wantText("#output-0-1 mark.unsupported", "It is <b>free</b> of charge.")
	b.Click("#output-0-1 mark.unsupported")
	b.WaitText("#output-0-1 .evidence.against.lit", "A fee of $2 is due.")
	b.WaitText("#output-0-1 .rows-finding.lit", `A "fee" is due.`)
	b.WaitText("#output-0-1 details", "Thank you!")
	b.Audit("grid-evidence")

	b.Open(task.path + "/rows/0?raw=true")
	wantText("#output-0-0 mark.unsupported", "It is <b>free</b> of `charge`.")
	b.Click(`#output-0-0 span[data-statement="2"]`)
	wantText(".evidence.lit", "It takes five days.")
	b.Audit("focus-evidence")
}
