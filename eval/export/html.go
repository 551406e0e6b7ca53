package export

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"assay/eval/report"
	"assay/eval/report/table"
	"assay/eval/text"
)

var (
	//go:embed html.tmpl
	htmlSource string
	//go:embed html.css
	htmlStyle string

	htmlTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(htmlSource)) })
)

// HTMLPolicy is the content security policy of the HTML report: its own styles, and nothing else.
func HTMLPolicy() string {
	// A browser hashes the styles with plain line feeds, whatever the checkout gave the file.
	sum := sha256.Sum256([]byte(strings.ReplaceAll(htmlStyle, "\r\n", "\n")))
	return "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// errorLength is the most characters of an error's text that a summary holds.
const errorLength = 500

// document is the HTML report in words. The template adds none of its own.
type document struct {
	Language        string
	Title, Subtitle string
	Statements      []statement
	Sections        []section
	Footer          string
	Links           []link
	Policy          string
	Style           template.CSS
}

// section is a titled part of a document. It shows whichever of its contents are set.
type section struct {
	ID, Title string
	Folded    bool
	Lines     []string
	Findings  []findingEntry
	Table     [][]tableCell
	Cards     []card
	Links     []link
}

type findingEntry struct {
	Words, Share, Width string
	Related             []string
	Examples            []card
}

// card is some named texts under a title: an example, a row, or a part of the configuration.
type card struct {
	Title string
	Facts []fact
}

type fact struct{ Name, Value string }

func (c *card) add(name, value string) {
	if value != "" {
		c.Facts = append(c.Facts, fact{name, value})
	}
}

type link struct{ Label, Address string }

type tableCell struct {
	Heading, Text string
	Figure        bool
	Chart         *intervalChart
}

// intervalChart has places on an axis, as percentages of its width. Zero is set if the axis has negative values.
type intervalChart struct{ Low, High, Mean, Zero string }

func writeHTML(ctx context.Context, w io.Writer, r Report) error {
	d := r.document(ctx, table.All(ctx, r.Summary), true)
	if r.Link != "" {
		d.Links = []link{{text.T(ctx, "Open the full report"), r.Link}}
	}
	return htmlTemplate().Execute(w, d)
}

func (r Report) document(ctx context.Context, tables []table.Table, withExamples bool) document {
	d := document{
		Title: r.Name, Subtitle: facts(r.Summary, text.Message{}).In(ctx), Statements: r.statements(ctx),
		Footer: text.T(ctx, "Made with Assay. Higher scores are better, and an error is never counted as a score."),
		Policy: HTMLPolicy(), Style: template.CSS(htmlStyle), Language: text.LanguageOf(ctx).Tag,
	}
	for i, fix := range r.Opening().FixFirst {
		s := section{ID: fmt.Sprint("findings-", fix.Variant), Title: r.words(ctx, fix.Title), Folded: i > 0}
		for _, finding := range fix.Findings {
			s.Findings = append(s.Findings, r.findingEntry(ctx, finding, withExamples))
		}
		d.add(s)
	}
	changes, errors := section{ID: "changes", Title: text.T(ctx, "What changed")}, section{ID: "errors", Title: text.T(ctx, "Commonest errors")}
	for _, change := range r.changes() {
		changes.Lines = append(changes.Lines, change.In(ctx))
	}
	for _, e := range r.Errors {
		errors.Lines = append(errors.Lines, errorWords(ctx, e, errorLength))
	}
	d.add(changes, errors)
	open := map[string]bool{}
	for _, t := range table.Main(ctx, r.Summary) {
		open[t.Title] = true
	}
	for i, t := range tables {
		d.add(section{ID: fmt.Sprint("table-", i), Title: t.Title, Folded: !open[t.Title], Table: tableCells(t.Readable(ctx, r.Summary))})
	}
	d.add(r.configurationSection(ctx))
	return d
}

// add leaves out a section that is empty.
func (d *document) add(sections ...section) {
	for _, s := range sections {
		if len(s.Lines)+len(s.Findings)+len(s.Table)+len(s.Cards) > 0 {
			d.Sections = append(d.Sections, s)
		}
	}
}

func (r Report) findingEntry(ctx context.Context, f report.Finding, withExamples bool) findingEntry {
	entry := findingEntry{Words: r.findingWords(ctx, f), Share: f.ShareWords().In(ctx), Width: percent(f.Share)}
	for _, overlap := range f.Overlaps {
		entry.Related = append(entry.Related, text.T(ctx, "Related: %s", r.findingWords(ctx, overlap)))
	}
	if !withExamples {
		return entry
	}
	for _, e := range f.Examples {
		c := card{Title: text.T(ctx, "Row %d", e.Row)}
		c.add(text.T(ctx, "Query"), e.Query)
		c.add(text.T(ctx, "Output"), cmp.Or(strings.TrimSpace(e.Output), report.Missing))
		c.add(text.T(ctx, "Baseline"), e.Baseline)
		c.add(text.T(ctx, "Reference"), e.Reference)
		c.add(text.T(ctx, "Why"), e.Reason.In(ctx))
		entry.Examples = append(entry.Examples, c)
	}
	return entry
}

func (r Report) configurationSection(ctx context.Context) section {
	s := section{ID: "configuration", Title: text.T(ctx, "Configuration"), Folded: true}
	for _, part := range r.Configuration {
		c := card{Title: part.Title.In(ctx)}
		for _, setting := range part.Settings {
			c.add(setting.Name.In(ctx), setting.Value.In(ctx))
		}
		s.Cards = append(s.Cards, c)
	}
	return s
}

func tableCells(rows [][]table.Cell) [][]tableCell {
	cells := make([][]tableCell, len(rows))
	for i, row := range rows {
		for _, c := range row {
			cells[i] = append(cells[i], tableCell{c.Heading, c.Text, c.Kind != table.KindText, chartOfInterval(c.Interval)})
		}
	}
	return cells
}

func chartOfInterval(i *table.Interval) *intervalChart {
	if i == nil || i.Mean == nil || i.Low == nil || i.High == nil || i.Max <= i.Min {
		return nil
	}
	place := func(value float64) string { return percent((value - i.Min) / (i.Max - i.Min)) }
	chart := &intervalChart{Low: place(*i.Low), High: place(*i.High), Mean: place(*i.Mean)}
	if i.Min < 0 {
		chart.Zero = place(0)
	}
	return chart
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*min(max(share, 0), 1)) }
