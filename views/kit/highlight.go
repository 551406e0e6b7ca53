package kit

import (
	"context"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// Highlight puts an element around a stretch of a text. Those of one text are in order, and do not overlap.
type Highlight struct {
	// Start and End are offsets in bytes.
	Start, End int
	// Tag and the keys of Attrs are literals, such as "mark" and "title".
	Tag   string
	Attrs map[string]string
}

func (h Highlight) tags() (start, end string) {
	start = "<" + h.Tag
	for _, key := range slices.Sorted(maps.Keys(h.Attrs)) {
		start += " " + key + `="` + templ.EscapeString(h.Attrs[key]) + `"`
	}
	return start + ">", "</" + h.Tag + ">"
}

// HighlightedText is Text with highlights. It is written by hand because a template would put spaces between the pieces.
func HighlightedText(source string, highlights []Highlight) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		var html strings.Builder
		at := 0
		for _, h := range highlights {
			start, end := h.tags()
			html.WriteString(templ.EscapeString(source[at:h.Start]) + start + templ.EscapeString(source[h.Start:h.End]) + end)
			at = h.End
		}
		_, err := io.WriteString(w, `<div class="text" dir="auto">`+html.String()+templ.EscapeString(source[at:])+`</div>`)
		return err
	})
}

// highlightDocument wraps each piece of a Markdown document that lies in a highlight. A highlight that runs through
// emphasis or a table's cells becomes several elements, so the HTML stays well nested.
func highlightDocument(document ast.Node, highlights []Highlight) {
	for _, leaf := range leavesOf(document) {
		for leaf.node != nil {
			i := sort.Search(len(highlights), func(i int) bool { return highlights[i].End > leaf.start })
			if i == len(highlights) || highlights[i].Start >= leaf.end {
				break
			}
			h := highlights[i]
			if h.Start > leaf.start {
				if rest := leaf.splitAt(h.Start); rest.node != nil {
					leaf = rest
				}
			}
			rest := leaf.splitAt(h.End)
			wrapper := &highlightNode{}
			wrapper.start, wrapper.end = h.tags()
			leaf.node.Parent().ReplaceChild(leaf.node.Parent(), leaf.node, wrapper)
			wrapper.AppendChild(wrapper, leaf.node)
			leaf = rest
		}
	}
}

// markdownLeaf is a node that shows a stretch of the source: plain text, which can be split, or code, which cannot.
type markdownLeaf struct {
	node       ast.Node
	start, end int
}

func leavesOf(parent ast.Node) (leaves []markdownLeaf) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			leaves = append(leaves, markdownLeaf{n, n.Segment.Start, n.Segment.Stop})
		case *ast.CodeSpan:
			if inside := leavesOf(n); inside != nil {
				leaves = append(leaves, markdownLeaf{n, inside[0].start, inside[len(inside)-1].end})
			}
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			if lines := n.Lines(); lines.Len() > 0 {
				leaves = append(leaves, markdownLeaf{n, lines.At(0).Start, lines.At(lines.Len() - 1).Stop})
			}
		default:
			leaves = append(leaves, leavesOf(n)...)
		}
	}
	return leaves
}

// splitAt ends plain text at an offset, and returns what followed as a new node. It returns no node if nothing was split.
func (l markdownLeaf) splitAt(offset int) markdownLeaf {
	first, ok := l.node.(*ast.Text)
	if !ok || offset >= l.end {
		return markdownLeaf{}
	}
	rest := ast.NewTextSegment(first.Segment.WithStart(offset))
	rest.SetSoftLineBreak(first.SoftLineBreak())
	rest.SetHardLineBreak(first.HardLineBreak())
	first.SetSoftLineBreak(false)
	first.SetHardLineBreak(false)
	first.Segment = first.Segment.WithStop(offset)
	first.Parent().InsertAfter(first.Parent(), first, rest)
	return markdownLeaf{rest, offset, l.end}
}

// highlightNode is a highlight in a Markdown document. It is also the renderer of such nodes.
type highlightNode struct {
	ast.BaseInline
	start, end string
}

var highlightKind = ast.NewNodeKind("Highlight")

func (*highlightNode) Kind() ast.NodeKind { return highlightKind }

func (n *highlightNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

func (*highlightNode) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(highlightKind, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		var err error
		if n, ok := node.(*highlightNode); ok && entering {
			_, err = w.WriteString(n.start)
		} else if ok {
			_, err = w.WriteString(n.end)
		}
		return ast.WalkContinue, err
	})
}
