package kit

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	goldtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"assay/eval/text"
)

// Past these limits a text is shown raw: some Markdown takes quadratic time, and a table pads each line to its width.
const (
	maxMarkdownBytes = 40_000
	maxTableCells    = 20_000
)

func formattable(source string) bool {
	lines, width := 0, 0
	for line := range strings.Lines(source) {
		lines, width = lines+1, max(width, strings.Count(line, "|"))
	}
	return len(source) <= maxMarkdownBytes && lines*width <= maxTableCells
}

// The parsers of HTML and of link definitions are left out: both would hide a part of what the model wrote.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser()
	})
	inlines := slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewRawHTMLParser()
	})
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))),
		goldmark.WithExtensions(extension.Strikethrough,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(html.WithHardWraps(),
			renderer.WithNodeRenderers(util.Prioritized(safeLinks{}, 1), util.Prioritized(&highlightNode{}, 1))),
	)
})

// Markdown formats a user's or a model's text. It loads nothing, and links only to web and mail addresses.
func Markdown(source string, highlights ...Highlight) templ.Component {
	if !formattable(source) {
		return HighlightedText(source, highlights)
	}
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		if _, err := io.WriteString(w, `<div class="markdown" dir="auto">`); err != nil {
			return err
		}
		data := []byte(source)
		document := markdown().Parser().Parse(goldtext.NewReader(data))
		document.OwnerDocument().AddMeta(imageLabel, text.T(ctx, "Image:"))
		if len(highlights) > 0 {
			highlightDocument(document, highlights)
		}
		if err := markdown().Renderer().Render(w, data, document); err != nil {
			return err
		}
		_, err := io.WriteString(w, `</div>`)
		return err
	})
}

// imageLabel is the key under which a document carries the word that marks an image, since a renderer gets no context.
const imageLabel = "image label"

// safeLinks renders links and images. An image becomes a link to it.
type safeLinks struct{}

var linkable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(https?://|mailto:)`) })

func (safeLinks) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink} {
		registry.Register(kind, renderLink)
	}
}

func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var address []byte
	label := ""
	switch n := node.(type) {
	case *ast.Link:
		address = n.Destination
	case *ast.Image:
		address, label = n.Destination, fmt.Sprint(n.OwnerDocument().Meta()[imageLabel], " ")
	case *ast.AutoLink:
		address, label = n.URL(source), string(n.Label(source))
	}
	start, end := `<span title="`+templ.EscapeString(string(address))+`">`, `</span>`
	if linkable().Match(address) {
		href := templ.EscapeString(string(util.URLEscape(address, true)))
		start, end = `<a target="_blank" rel="noopener noreferrer nofollow" href="`+href+`">`, `</a>`
	}
	if entering {
		end = start + templ.EscapeString(label)
	}
	_, err := w.WriteString(end)
	return ast.WalkContinue, err
}
