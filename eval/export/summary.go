package export

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
)

// Report is what a summary file is made from. The API has all of it, so a command can write the file for a server's task.
type Report struct {
	*report.Summary
	Gates  report.Gates
	Errors []eval.CommonError
	// Link is the address of the report's page, if there is one.
	Link string
}

// WriteSummary writes a report in one of eval.SummaryFormats, in the language of ctx.
func WriteSummary(ctx context.Context, w io.Writer, format eval.Format, r Report) error {
	switch format {
	case eval.HTML:
		return writeHTML(ctx, w, r)
	case eval.Markdown:
		return writeMarkdown(ctx, w, r)
	case eval.JUnit:
		return writeJUnit(ctx, w, r)
	}
	return fmt.Errorf("unknown format %q", format)
}

// statement is one paragraph of a report's opening.
type statement struct {
	// Role is "headline", "warning", "plain" or "detail". Standing is set for a headline.
	Role     string
	Standing report.Standing
	Words    string
}

// statements returns what a report says before its findings. The warnings follow the first headline at once.
func (r Report) statements(ctx context.Context) (list []statement) {
	add := func(role string, standing report.Standing, message text.Message) {
		if words := r.words(ctx, message); words != "" {
			list = append(list, statement{role, standing, words})
		}
	}
	opening := r.Opening()
	verdicts := []report.Verdict{opening.Answer}
	if opening.Change != nil {
		verdicts = slices.Insert(verdicts, 0, *opening.Change)
	}
	for i, verdict := range verdicts {
		if add("headline", verdict.Standing, verdict.Headline.Message); i == 0 {
			for _, warning := range r.warnings() {
				add("warning", "", warning)
			}
		}
		add("detail", "", verdict.Detail.Message)
	}
	for _, score := range opening.Scores {
		add("plain", "", text.New("%s: %s", eval.VariantLabel(score.Variant), score.Words))
	}
	for _, line := range r.remarks(opening) {
		add("plain", "", line)
	}
	return list
}

// doubts says why the figures themselves may mislead: a judge is unreliable, or a model wrote the questions.
func (r Report) doubts() (list []text.Message) {
	for _, warning := range r.Verdict.Warnings {
		list = append(list, warning.Message)
	}
	if r.ModelWritten() {
		list = append(list, eval.ModelWrittenNote)
	}
	return list
}

// warnings has the doubts, then why the task stopped, and the gates that it missed.
func (r Report) warnings() []text.Message {
	list := append(r.doubts(), r.Cause.Message)
	for _, missed := range r.Gates.Missed(r.Summary) {
		list = append(list, text.New("Gate missed: %s", missed))
	}
	return list
}

// remarks says how the gates and the judges that need no warning stand, and gives the summary's notes.
func (r Report) remarks(opening report.Opening) (list []text.Message) {
	if !eval.Gates(r.Gates).IsZero() && r.whole() && len(r.Gates.Missed(r.Summary)) == 0 {
		list = append(list, text.New("Every gate is met."))
	}
	list = append(list, r.Gates.Tolerated(r.Summary)...)
	for _, trust := range opening.Trust {
		if trust.Level != report.Unreliable {
			list = append(list, trust.Line.Message)
		}
	}
	if len(r.JudgeChecks) > 0 {
		list = append(list, report.CheckLimits)
	}
	for _, note := range r.Notes {
		if note.String() != eval.ModelWrittenNote.String() { // that one is among the doubts
			list = append(list, note.Message)
		}
	}
	if opening.Withheld {
		list = append(list, text.New("The findings are left out until you have finished your blind review."))
	}
	return list
}

// whole reports whether the task ran to its end without an error.
func (r Report) whole() bool { return r.Status == eval.Succeeded && r.Progress.Errors == 0 }

// changes says how the settings differ from those of the earlier task.
func (r Report) changes() []text.Message {
	if r.Against == nil {
		return nil
	}
	return r.Against.WhatChanged()
}

// words puts a message on one line. It keeps right-to-left names and quotes from reordering the figures beside them.
func (r Report) words(ctx context.Context, message text.Message, quotes ...string) string {
	names := append(quotes, r.Name)
	if r.Against != nil {
		names = append(names, r.Against.Task)
	}
	for _, v := range r.Variants {
		names = append(names, v.Name)
	}
	for _, metric := range r.Metrics {
		names = append(names, metric.Name)
	}
	return text.IsolateNames(oneLine(message.In(ctx)), names...)
}

func (r Report) findingWords(ctx context.Context, f report.Finding) string {
	return r.words(ctx, f.Sentence.Message, f.Column, report.Quote(f.Value))
}

func oneLine(words string) string { return strings.Join(strings.Fields(report.Printable(words)), " ") }

// errorWords describes a common error within a length.
func errorWords(ctx context.Context, e eval.CommonError, length int) string {
	return eval.Shorten(oneLine(report.DescribeError(ctx, e)), length)
}
