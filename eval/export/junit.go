package export

import (
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
)

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Skipped   int         `xml:"skipped,attr"`
	Timestamp string      `xml:"timestamp,attr,omitempty"`
	Cases     []junitCase `xml:"testcase"`
	Output    string      `xml:"system-out"`
}

// junitCase has passed unless one of Error, Failure and Skipped is set.
type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Error   *junitOutcome `xml:"error"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes tests that follow the command's exit status: an error for an incomplete result, and a failure for
// each missed gate. Their names hold no figure, so that a CI system can follow them from run to run.
func writeJUnit(ctx context.Context, w io.Writer, r Report) error {
	var summary strings.Builder
	if err := WriteText(ctx, &summary, r.Summary); err != nil {
		return err
	}
	suite := junitSuite{Output: summary.String(), Cases: slices.Concat([]junitCase{r.runCase(ctx)}, r.gateCases(ctx), r.ungatedCases(ctx))}
	suite.Name, suite.Tests = r.Name, len(suite.Cases)
	if !r.CreatedAt.IsZero() {
		suite.Timestamp = r.CreatedAt.UTC().Format("2006-01-02T15:04:05")
	}
	for i, c := range suite.Cases {
		switch suite.Cases[i].Class = "assay"; {
		case c.Error != nil:
			suite.Errors++
		case c.Failure != nil:
			suite.Failures++
		case c.Skipped != nil:
			suite.Skipped++
		}
	}
	encoded, err := xml.MarshalIndent(junitFile{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	}
	return err
}

// outcome has the doubts after its message, since many CI systems show nothing else of a test.
func (r Report) outcome(ctx context.Context, sentences ...text.Message) *junitOutcome {
	return &junitOutcome{Message: r.words(ctx, text.Sentences(slices.Concat(sentences, r.doubts())...))}
}

// openingText is the report's opening and findings, with its link.
func (r Report) openingText(ctx context.Context) string {
	var lines []string
	for _, s := range r.statements(ctx) {
		lines = append(lines, s.Words)
	}
	for _, fix := range r.Opening().FixFirst {
		lines = append(lines, "", r.words(ctx, fix.Title))
		for _, finding := range fix.Findings {
			lines = append(lines, "- "+r.findingWords(ctx, finding))
		}
	}
	return strings.TrimSpace(strings.Join(append(lines, "", r.Link), "\n"))
}

func (r Report) runCase(ctx context.Context) junitCase {
	c := junitCase{Name: text.T(ctx, "The task ran to its end without errors"), Output: r.openingText(ctx)}
	if r.whole() {
		return c
	}
	c.Error = r.outcome(ctx, text.New("Status: %s.", subtitle(r.Summary)), r.Cause.Message)
	for _, e := range r.Errors {
		c.Error.Text += errorWords(ctx, e, errorLength) + "\n"
	}
	return c
}

func (r Report) gateCases(ctx context.Context) (cases []junitCase) {
	for _, gate := range r.Gates.Results(r.Summary) {
		c := junitCase{Name: gate.Name.In(ctx)}
		switch {
		case len(gate.Missed) > 0:
			c.Failure = r.outcome(ctx, gate.Missed...)
			c.Failure.Text = r.openingText(ctx)
		case !r.whole():
			c.Skipped = r.outcome(ctx, text.New("The outputs that have a score meet this gate, but others have none."))
		default:
			c.Output = r.outcome(ctx, r.meanSentences(gate.Metric)...).Message
		}
		cases = append(cases, c)
	}
	return cases
}

// ungatedCases reports each metric without a gate as skipped. To pass it would call any score good.
func (r Report) ungatedCases(ctx context.Context) (cases []junitCase) {
	for _, metric := range r.Metrics {
		if _, gated := r.Gates.Min[metric.Name]; !gated && !slices.Contains(r.Gates.NoRegression, metric.Name) {
			sentences := append(r.meanSentences(metric.Name), text.New("No gate is set on this metric."))
			cases = append(cases, junitCase{Name: metric.Name, Skipped: r.outcome(ctx, sentences...)})
		}
	}
	return cases
}

// meanSentences gives each variant's mean on a metric. The pairwise verdict has none.
func (r Report) meanSentences(name string) (sentences []text.Message) {
	if name == eval.NamePairwise {
		return []text.Message{r.Verdict.Headline.Message}
	}
	metric := r.Metric(name)
	for _, v := range r.Variants {
		if m := v.Metrics[name]; m.Mean != nil {
			sentences = append(sentences, text.New("%s: %s (%s).", eval.VariantLabel(v.Name), report.MeanFormat(metric)(*m.Mean), m.BoundsOn(metric)))
		}
	}
	return sentences
}
