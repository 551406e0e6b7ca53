package kit_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/a-h/templ"

	"assay/eval/sentence"
	"assay/views/kit"
)

func rendered(t *testing.T, component templ.Component) string {
	t.Helper()
	var html strings.Builder
	if err := component.Render(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestHighlightsKeepMarkdownWellNested(t *testing.T) {
	for _, c := range []struct{ source, stretch, want string }{
		{"One. Two > 1. Three.\nFour.", "Two > 1.", "One. <mark>Two &gt; 1.</mark> Three.<br>"},
		{"**One. Two** and `x`. Three.", "Two** and `x`.",
			"<strong>One. <mark>Two</mark></strong><mark> and </mark><mark><code>x</code></mark><mark>.</mark> Three."},
		{"| a | b |\n|-|-|\n| 退款 | 5 |", "| 退款 | 5 |", "<td><mark>退款</mark></td>\n<td><mark>5</mark></td>"},
		{"```\nls\n```", "ls", "<mark><pre><code>ls\n</code></pre>\n</mark>"},
	} {
		start := strings.Index(c.source, c.stretch)
		got := rendered(t, kit.Markdown(c.source, kit.Highlight{Start: start, End: start + len(c.stretch), Tag: "mark"}))
		if !strings.Contains(got, c.want) {
			t.Errorf("%q gives %q", c.source, got)
		}
	}
}

func TestHighlightingSentencesChangesNothingElse(t *testing.T) {
	pieces := []string{
		"Word", " ", ". ", "。", "退款", "**", "`", "\n", "\n\n", "\n- ", "\n1. ", "\n> ", "\n```\n", "\n\t", "&amp;", `\*`, "<i>",
		"[a. B](https://example.com)", "\n|a|b|\n|-|-|\n|", "|",
	}
	marks, random := regexp.MustCompile(`<mark title="&#34;&gt;">|</mark>`), rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		source := ""
		for range random.IntN(16) {
			source += pieces[random.IntN(len(pieces))]
		}
		var highlights []kit.Highlight
		for _, s := range sentence.Split(source) {
			highlights = append(highlights, kit.Highlight{Start: s.Start, End: s.End(), Tag: "mark", Attrs: map[string]string{"title": `">`}})
		}
		for with, without := range map[string]string{
			rendered(t, kit.Markdown(source, highlights...)):     rendered(t, kit.Markdown(source)),
			rendered(t, kit.HighlightedText(source, highlights)): rendered(t, kit.Text(source)),
		} {
			if marks.ReplaceAllString(with, "") != without {
				t.Fatalf("%q gives\n%q, and without highlights\n%q", source, with, without)
			}
		}
	}
}
