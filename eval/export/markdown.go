package export

import (
	"bufio"
	"context"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/report/table"
	"assay/eval/text"
)

// What keeps the Markdown short enough to read in a pull request, and under the 65,536 characters of a comment.
const (
	markdownTableRows = 25
	markdownListItems = 3
	markdownLine      = 300
	markdownParagraph = 1500
	markdownQuote     = 100
)

// markdown is a summary being written as GitHub's Markdown.
type markdown struct {
	Report
	// ctx carries the reader's language.
	ctx context.Context
	out *bufio.Writer
}

func writeMarkdown(ctx context.Context, w io.Writer, r Report) error {
	m := markdown{r, ctx, bufio.NewWriter(w)}
	m.print("## %s\n\n", r.words(ctx, text.New("%s: %s", r.Name, subtitle(r.Summary))))
	layouts := map[string]string{"headline": "**%s**\n\n", "warning": "> ⚠️ **%s**\n\n", "plain": "%s\n\n", "detail": "%s\n\n"}
	for _, s := range r.statements(ctx) {
		m.print(layouts[s.Role], eval.Shorten(s.Words, markdownParagraph))
	}
	var changes, errors []string
	for _, change := range r.changes() {
		changes = append(changes, change.In(ctx))
	}
	for _, e := range r.Errors {
		errors = append(errors, errorWords(ctx, e, markdownLine))
	}
	m.list(text.T(ctx, "What changed"), changes)
	m.list(text.T(ctx, "Commonest errors"), errors)
	for i, fix := range r.Opening().FixFirst {
		m.findings(fix, i == 0)
	}
	m.tables()
	if r.Link != "" {
		fmt.Fprintf(m.out, "[%s](<%s>)\n", text.T(ctx, "Open the full report"), linkEscapes.Replace(oneLine(r.Link)))
	}
	return m.out.Flush()
}

// print writes one text into a layout.
func (m markdown) print(layout, words string) { fmt.Fprintf(m.out, layout, markdownText(words)) }

func (m markdown) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	m.print("### %s\n\n", title)
	for _, item := range items[:min(len(items), markdownListItems)] {
		m.print("- %s\n", eval.Shorten(item, markdownLine))
	}
	fmt.Fprintln(m.out)
	m.more(len(items) - markdownListItems)
}

func (m markdown) more(left int) {
	if left > 0 {
		m.print("%s\n\n", text.T(m.ctx, "The full report has %d more.", text.Count(left)))
	}
}

// findings gives examples only for the first finding of the first variant, as the page does before a click.
func (m markdown) findings(fix report.FixFirst, withExamples bool) {
	m.print("### %s\n\n", m.words(m.ctx, fix.Title))
	for i, finding := range fix.Findings {
		m.print(fmt.Sprint(i+1, ". %s\n"), m.findingWords(m.ctx, finding))
		if i > 0 || !withExamples {
			continue
		}
		for _, e := range finding.Examples {
			query, output := text.Isolated(eval.Shorten(e.Query, markdownQuote)), text.Isolated(eval.Shorten(e.Output, markdownQuote))
			m.print("   - %s\n", text.T(m.ctx, "Row %d: “%s” got “%s”", e.Row, query, output))
		}
	}
	fmt.Fprintln(m.out)
}

func (m markdown) tables() {
	tables := table.Main(m.ctx, m.Summary)
	if len(tables) == 0 {
		return
	}
	fmt.Fprintf(m.out, "<details><summary>%s</summary>\n\n", html.EscapeString(text.T(m.ctx, "Metrics")))
	for _, t := range tables {
		rows := t.Readable(m.ctx, m.Summary)
		m.print("#### %s\n\n", t.Title)
		m.tableRow(headerOver(rows[0]))
		for _, c := range rows[0] {
			fmt.Fprint(m.out, map[bool]string{true: "| --- ", false: "| --: "}[c.Kind == table.KindText])
		}
		fmt.Fprintln(m.out, "|")
		for _, row := range rows[:min(len(rows), markdownTableRows)] {
			m.tableRow(row)
		}
		fmt.Fprintln(m.out)
		m.more(len(rows) - markdownTableRows)
	}
	fmt.Fprint(m.out, "</details>\n\n")
}

func (m markdown) tableRow(row []table.Cell) {
	for _, c := range row {
		m.print("| %s ", c.Text)
	}
	fmt.Fprintln(m.out, "|")
}

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$#]")
	// listMarker matches the start of a text that would open a list, or be a rule or a heading's underline.
	listMarker = regexp.MustCompile(`^(\d+)([.)])( |$)|^()([-+=])([-+= ]|$)`)
	// trigger matches where a code host sees a mention, a reference to an issue, an emoji or an address. It looks for
	// those after it has read the Markdown, so a backslash does not stop it.
	trigger     = regexp.MustCompile(`(?i)[@#:]|www|\bgh-`)
	linkEscapes = strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C")
)

// wordJoiner is invisible, and splits what a code host would turn into a link.
const wordJoiner = "\u2060"

// markdownText returns Markdown that shows a text as it is, on one line.
func markdownText(words string) string {
	words = trigger.ReplaceAllString(oneLine(words), "${0}"+wordJoiner)
	words = strings.TrimSuffix(strings.ReplaceAll(words, wordJoiner+" ", " "), wordJoiner)
	return listMarker.ReplaceAllString(markup.ReplaceAllString(words, `\$0`), `$1$4\$2$5$3$6`)
}
