package extract

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	tableplugin "github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

const (
	headings = "h1, h2, h3, h4, h5, h6"
	// notContent is never part of what a page says. What is merely hidden stays, since a list of questions hides its answers.
	notContent = `script, style, noscript, template, svg, img, iframe, select, dialog, nav, del, s, strike, [role=navigation],
		[role=menu], [role=menubar], [role=banner], [role=contentinfo], [role=search], [role=dialog], #comments, .comments`
)

// furniture matches the classes and ids that sites give to the parts around their content.
var furniture = regexp.MustCompile(`(?i)(^|[^a-z])(nav|navbar|navigation|menu|sidebar|breadcrumbs?|toc|footer|header|` +
	`dropdown|pagination|share|social|skip|editsection|headerlink|catlinks)($|[^a-z])`)

func readHTML(content []byte) (string, error) {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	if !utf8.Valid(content) {
		encoding, _, _ := charset.DetermineEncoding(content, "")
		content, _ = encoding.NewDecoder().Bytes(content) // it replaces what it cannot decode
	}
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(bytes.TrimPrefix(content, []byte("\ufeff"))))
	if err != nil || bytes.Contains(content[:min(len(content), 512)], []byte{0}) {
		return "", errDamaged
	}
	body := mainContent(page)
	title := oneLine(page.Find("head title").Text())
	simplify(body)
	markdown, err := newConverter().ConvertNode(body.Get(0))
	if err != nil {
		return "", errDamaged
	}
	if len(markdown) > 0 && title != "" && body.Find("h1").Length() == 0 {
		return heading(1, title) + "\n\n" + string(markdown), nil
	}
	return string(markdown), nil
}

// mainContent returns the page without its menus. It goes by what the page says of its parts, and by links, and never
// by how much text a part has: a help page's short steps and tables are what matters most.
func mainContent(page *goquery.Document) *goquery.Selection {
	page.Find("body").Find(notContent).Remove()
	body := page.Find("main, [role=main]").First()
	if strings.TrimSpace(body.Text()) == "" {
		body = page.Find("html")
		body.Find("header, footer, aside, #footer, .footer").Not("article *, section *").Not(":has(h1)").Remove()
		body.Find("ul, div").Not("article *, td *, li *").FilterFunction(func(_ int, s *goquery.Selection) bool {
			return s.Find("a[href]").Length() >= 3 && linkShare(s) > 0.9 && !s.Prev().Is("p, "+headings)
		}).Not(":has(h1)").Remove()
	}
	body.Find("[class], [id]").Not("body, " + headings).FilterFunction(func(_ int, s *goquery.Selection) bool {
		return furniture.MatchString(s.AttrOr("class", "")+" "+s.AttrOr("id", "")) && linkShare(s) > 0.5 &&
			s.Find(headings).Length() == 0 && (s.ParentsFiltered(headings).Length() == 0 || len(s.Text()) < len(s.Parent().Text())/2)
	}).Remove()
	return body
}

// linkShare returns how much of an element's text is in links.
func linkShare(s *goquery.Selection) float64 {
	length := func(s *goquery.Selection) float64 { return float64(len(strings.Join(strings.Fields(s.Text()), ""))) }
	if s.Is("a[href]") {
		return 1
	}
	return length(s.Find("a[href]")) / max(length(s), 1)
}

// simplify leaves only the markup that a passage needs.
func simplify(body *goquery.Selection) {
	rename := func(s *goquery.Selection, name string) {
		for _, node := range s.Nodes {
			node.Data = name
		}
	}
	rename(body.Find("a, b, strong, i, em"), "span")
	body.Find("sup").Not(":has(span)").PrependHtml("^") // 10² must not become 102
	// A table that holds headings or other tables only arranges the page.
	for _, arranging := range body.Find("table[role=presentation], table:has(table), table:has(h1, h2, h3)").EachIter() {
		rows := arranging.Children().ChildrenFiltered("tr")
		rename(arranging.AddSelection(arranging.Children()).AddSelection(rows).AddSelection(rows.Children()), "div")
	}
	// Markdown's cells have only one line.
	for _, cell := range body.Find("td, th").EachIter() {
		cell.Find("li:not(:last-child)").AppendHtml(";")
		cell.Find("br, p, div, li, dt, dd, h4, h5, h6").BeforeHtml(" ").AfterHtml(" ")
		words := strings.ReplaceAll(oneLine(cell.Text()), "|", `\|`)
		cell.Empty()
		cell.AppendNodes(&html.Node{Type: html.TextNode, Data: words})
	}
	rename(body.Find("th"), "td") // the converter would move the first row that has one to the top
	for _, caption := range body.Find("table > caption").EachIter() {
		rename(caption, "p")
		caption.Parent().BeforeSelection(caption)
	}
}

func newConverter() *converter.Converter {
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		tableplugin.NewTablePlugin(tableplugin.WithHeaderPromotion(true), tableplugin.WithSkipEmptyRows(true),
			tableplugin.WithSpanCellBehavior(tableplugin.SpanBehaviorMirror),
			tableplugin.WithCellPaddingBehavior(tableplugin.CellPaddingBehaviorMinimal)),
	))
	// Passages are shown and sent as plain text, where an entity would stay an entity.
	plain := strings.NewReplacer("&lt;", "<", "&gt;", ">", "\u00a0", " ")
	c.Register.TextTransformer(func(_ converter.Context, words string) string { return plain.Replace(words) }, converter.PriorityLate)
	return c
}
