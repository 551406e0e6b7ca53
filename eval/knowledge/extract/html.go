package extract

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	tableplugin "github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"assay/eval/text"
)

const (
	headings = "h1, h2, h3, h4, h5, h6"
	// notContent is never part of what a page says. What is merely hidden stays, since a list of questions hides its answers.
	notContent = `script, style, noscript, template, svg, img, iframe, select, dialog, nav, del, s, strike, [role=navigation],
		[role=menu], [role=menubar], [role=banner], [role=contentinfo], [role=search], [role=dialog], .mw-editsection`
)

var (
	// menuName matches the classes and ids that sites give to their menus.
	menuName = regexp.MustCompile(`(?i)(^|[^a-z])(nav|navbar|navigation|menu|sidebar|breadcrumbs?|toc|dropdown|pagination|catlinks)($|[^a-z])`)
	// declaredEncoding matches a meta element or an XML declaration that names an encoding.
	declaredEncoding = regexp.MustCompile(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w:.-]+)`)

	errEncoding = text.Errorf("It is not UTF-8 text, and does not say which other encoding it has. Save it with the encoding UTF-8.")
)

// decodeHTML returns a page in UTF-8. It never guesses an encoding, since a wrong guess gives garbage and no error.
func decodeHTML(content []byte) (decoded []byte, ok bool) {
	if utf8.Valid(content) {
		return content, true
	}
	encoding, name, hasBOM := charset.DetermineEncoding(content, "")
	if !hasBOM {
		declared := declaredEncoding.FindSubmatch(content)
		if declared == nil {
			return content, false
		}
		encoding, name = charset.Lookup(string(declared[1]))
	}
	if encoding == nil || name == "utf-8" || !hasBOM && strings.HasPrefix(name, "utf-16") {
		return content, false
	}
	decoded, err := encoding.NewDecoder().Bytes(content)
	return decoded, err == nil
}

func readHTML(content []byte) (string, error) {
	content, ok := decodeHTML(content)
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(bytes.TrimPrefix(content, []byte("\ufeff"))))
	if err != nil || bytes.Contains(content[:min(len(content), 512)], []byte{0}) {
		return "", errDamaged
	}
	if !ok {
		return "", errEncoding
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
	describePictures(page)
	page.Find("body").Find(notContent).Remove()
	mains := page.Find("main, [role=main]").Not("main *, [role=main] *")
	body := mains.First()
	body.AppendSelection(mains.NotSelection(body))
	if strings.TrimSpace(body.Text()) == "" {
		body = page.Find("html")
		// Deeper in the page, a header or a footer may belong to a card or a quotation.
		body.Find("body").ChildrenFiltered("header, footer, #footer, .footer").Not(":has(h1)").Remove()
		body.Find("ul, div, header, footer, aside").Not("article *, td *, li *").FilterFunction(func(_ int, s *goquery.Selection) bool {
			return s.Find("a[href]").Length() >= 3 && linkShare(s) > 0.9 && !s.Prev().Is("p, "+headings)
		}).Not(":has(h1)").Remove()
	}
	// A name alone proves nothing. A menu is also a block of several links, which a question or a part of a sentence is not.
	body.Find("div, ul, ol, aside").Not("td *, th *").FilterFunction(func(_ int, s *goquery.Selection) bool {
		return menuName.MatchString(s.AttrOr("class", "")+" "+s.AttrOr("id", "")) &&
			s.Find("a[href]").Length() >= 2 && linkShare(s) > 0.5 && s.Find(headings).Length() == 0
	}).Remove()
	body.Find("a.headerlink").FilterFunction(func(_ int, s *goquery.Selection) bool {
		return utf8.RuneCountInString(oneLine(s.Text())) == 1 // the ¶ or # that links to a heading
	}).Remove()
	return body
}

// describePictures replaces each picture with the words that the page gives for it, such as "No" for a cross in a table.
func describePictures(page *goquery.Document) {
	for _, picture := range page.Find("img, svg").EachIter() {
		words := cmp.Or(picture.AttrOr("alt", ""), picture.AttrOr("aria-label", ""), picture.ChildrenFiltered("title").Text())
		if words != "" {
			picture.ReplaceWithNodes(&html.Node{Type: html.TextNode, Data: " " + words + " "})
		}
	}
}

// linkShare returns how much of an element's text is in links.
func linkShare(s *goquery.Selection) float64 {
	length := func(s *goquery.Selection) float64 { return float64(len(strings.Join(strings.Fields(s.Text()), ""))) }
	return length(s.Find("a[href]")) / max(length(s), 1)
}

func rename(s *goquery.Selection, name string) {
	for _, node := range s.Nodes {
		node.Data, node.DataAtom = name, atom.Lookup([]byte(name))
	}
}

// simplify leaves only the markup that a passage needs.
func simplify(body *goquery.Selection) {
	rename(body.Find("a, b, strong, i, em"), "span")
	rename(body.Find("summary"), "div")  // or it would run into its answer
	rename(body.Find("textarea"), "pre") // the converter would drop it
	flattenSuperscripts(body)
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
		spreadOverColumns(cell)
	}
	rename(body.Find("th"), "td") // the converter would move the first row that has one to the top
	for _, caption := range body.Find("table > caption").EachIter() {
		rename(caption, "p")
		caption.Parent().BeforeSelection(caption)
	}
}

// spreadOverColumns repeats a cell in each column that it spans. The converter would misplace the cells after it.
func spreadOverColumns(cell *goquery.Selection) {
	columns := min(number(cell.AttrOr("colspan", "")), maxColumns)
	cell.RemoveAttr("colspan")
	for range columns - 1 {
		cell.AfterSelection(cell.Clone())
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
