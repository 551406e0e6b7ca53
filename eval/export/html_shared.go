package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/report/table"
	"assay/eval/text"
)

// Share is one look at a report through a read-only link.
type Share struct {
	Task  eval.Task
	Shown eval.Shown
	// Blind says that people are reviewing some of the task's rows blind. The reader could be one of them.
	Blind     bool
	ExpiresAt time.Time
	// Page is the page of the rows that is asked for, from 1. With 0, the rows start folded.
	Page int
}

const (
	sharedLinesPerPage = 20
	// sharedTextLength cuts the texts of a row, which can be megabytes long.
	sharedTextLength = 2000
)

// WriteShared writes the HTML report with only what a read-only link shows. It leads to no other address.
func WriteShared(ctx context.Context, w io.Writer, r Report, share Share, src report.Source) error {
	if share.Blind {
		share.Shown = share.Shown.WhileBlind()
	}
	r.Summary = r.Shared(share.Task, share.Shown, share.Blind)
	if !share.Shown.Errors {
		r.Errors = nil
	}
	d := r.document(ctx, table.Shared(ctx, r.Summary, share.Shown, share.Blind), share.Shown.Rows)
	if share.Blind {
		d.Statements = append(d.Statements, statement{Role: "plain", Words: text.T(ctx,
			"People are reviewing these outputs blind. Until they have finished, this link shows only the scorers' totals.")})
	}
	if share.Shown.Rows {
		rows, err := share.rows(ctx, src)
		if err != nil {
			return err
		}
		d.add(rows)
	}
	d.Footer = text.Sentences(text.Verbatim(d.Footer),
		text.New("This read-only link works until %s.", share.ExpiresAt.UTC().Format(timeLayout))).In(ctx)
	return htmlTemplate().Execute(w, d)
}

// rows has one page of the rows, with a card for each repeat.
func (share Share) rows(ctx context.Context, src report.Source) (section, error) {
	repeats := share.Task.Frozen.RepeatCount()
	lines := share.Task.Frozen.Rows * repeats
	pages := max(1, (lines+sharedLinesPerPage-1)/sharedLinesPerPage)
	page := min(max(share.Page, 1), pages)
	s := section{ID: "rows", Title: text.T(ctx, "Rows@@themselves"), Folded: share.Page == 0}
	for i := (page - 1) * sharedLinesPerPage; i < min(page*sharedLinesPerPage, lines); i++ {
		line, err := src.LineAt(ctx, i/repeats, i%repeats)
		if err != nil {
			return s, fmt.Errorf("reading a row: %w", err)
		}
		s.Cards = append(s.Cards, share.rowCard(ctx, line))
	}
	if pages > 1 {
		s.Title = text.T(ctx, "Rows, page %d of %d", text.Count(page), text.Count(pages))
	}
	if page > 1 {
		s.Links = append(s.Links, link{text.T(ctx, "Previous@@page"), fmt.Sprintf("?page=%d#rows", page-1)})
	}
	if page < pages {
		s.Links = append(s.Links, link{text.T(ctx, "Next@@page"), fmt.Sprintf("?page=%d#rows", page+1)})
	}
	return s, nil
}

func (share Share) rowCard(ctx context.Context, line eval.Line) card {
	f := share.Task.Frozen
	c := card{Title: text.T(ctx, "Row %d", line.Row.Number)}
	if f.RepeatCount() > 1 {
		c.Title = text.T(ctx, "Row %d, repeat %d", line.Row.Number, line.Repeat+1)
	}
	add := func(name, value string) { c.add(name, eval.Shorten(value, sharedTextLength)) }
	if len(f.Sets) > 1 {
		add(text.T(ctx, "Set"), line.Row.Set)
	}
	add(text.T(ctx, "Query"), line.Row.Query())
	add(text.T(ctx, "Reference"), line.Row.Reference())
	for v, result := range line.Results {
		name, output := text.T(ctx, "Output"), ""
		if len(f.Variants) > 1 {
			name = text.T(ctx, "Output of %s", text.Isolated(eval.VariantLabel(f.Variants[v].Name).In(ctx)))
		}
		if result.Output != nil {
			output = strings.TrimSpace(eval.WithCalls(result.Output.Text, result.Output.ToolCalls))
		}
		add(name, cmp.Or(output, report.Missing))
		for _, verdict := range share.verdicts(ctx, result) {
			add(verdict.Name, verdict.Value)
		}
	}
	return c
}

// verdicts has a result's scores with their reasons, and its errors.
func (share Share) verdicts(ctx context.Context, result eval.Result) (list []fact) {
	scored := func(name, value string, reason text.Message) {
		list = append(list, fact{name, strings.TrimSpace(value + "\n" + reason.In(ctx))})
	}
	for _, metric := range share.Task.Frozen.Metrics {
		if score, ok := result.Score(metric); ok {
			scored(report.Title(metric.Name).In(ctx), cmp.Or(score.Category, report.FormatValue(score.Value)), score.Reason)
		}
	}
	if p := result.Verdicts[eval.NamePairwise].Preference; p != nil {
		scored(text.T(ctx, "Pairwise judge"), outcomeLabels[p.Outcome].In(ctx), p.Reason)
	}
	errors := result.Errors()
	for _, source := range slices.Sorted(maps.Keys(errors)) {
		message := text.New("This link does not show why.")
		if share.Shown.Errors {
			message = errors[source]
		}
		list = append(list, fact{text.T(ctx, "Error in %s", eval.StepLabel(source)), message.In(ctx)})
	}
	return list
}

var outcomeLabels = map[eval.Outcome]text.Message{eval.Win: text.New("Win"), eval.Tie: text.New("Tie"), eval.Loss: text.New("Loss")}
