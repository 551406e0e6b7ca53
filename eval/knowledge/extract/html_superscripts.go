package extract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

var verticalAlign = regexp.MustCompile(`(?i)vertical-align\s*:\s*(super|sub)\b`)

// flattenSuperscripts writes a page's raised and lowered text, and the fractions of its formulas, on the line.
func flattenSuperscripts(body *goquery.Selection) {
	body.Find("math annotation, math annotation-xml").Remove() // the formula again, in another notation
	enclose(body.Find("mfrac, mfrac > mrow"), "(", ")")
	enclose(body.Find("mfrac > :first-child"), "", "/")
	enclose(body.Find("msqrt"), "√(", ")")
	rename(body.Find("msup > :nth-child(2), msubsup > :nth-child(3)"), "sup")
	rename(body.Find("msub > :nth-child(2), msubsup > :nth-child(2)"), "sub")
	for _, styled := range body.Find("span[style]").EachIter() {
		if align := verticalAlign.FindStringSubmatch(styled.AttrOr("style", "")); align != nil {
			rename(styled, strings.ToLower(align[1][:3]))
		}
	}
	for _, name := range []string{"sup", "sub"} {
		joinNeighbours(body.Find(name))
	}
	// An exponent's own exponent comes later in the page, and must be written first.
	for _, node := range slices.Backward(body.Find("sup, sub").Nodes) {
		flattenNode(node)
	}
}

// joinNeighbours makes one element of each row of like ones, as in <sup>1</sup><sup>2</sup>.
func joinNeighbours(s *goquery.Selection) {
	for _, node := range slices.Backward(s.Nodes) {
		if next := node.NextSibling; next != nil && next.Type == html.ElementNode && next.Data == node.Data {
			node.Parent.RemoveChild(next)
			next.Data = "span"
			node.AppendChild(next)
		}
	}
}

func flattenNode(node *html.Node) {
	s := span{textOf(node), raised}
	if node.Data == "sub" {
		s.height = lowered
	}
	words := s.between(textOf(node.PrevSibling), textOf(node.NextSibling))
	*node = html.Node{Type: html.TextNode, Data: words, Parent: node.Parent, PrevSibling: node.PrevSibling, NextSibling: node.NextSibling}
}

func textOf(node *html.Node) string {
	if node == nil {
		return ""
	}
	return goquery.NewDocumentFromNode(node).Text()
}

func enclose(s *goquery.Selection, start, end string) {
	s.PrependNodes(&html.Node{Type: html.TextNode, Data: start}).AppendNodes(&html.Node{Type: html.TextNode, Data: end})
}
