package tuning

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
)

// isOwn reports whether a try's judge is the task's own, whose verdicts the task already has.
func (s *Session) isOwn(try eval.JudgeTry) bool {
	return try.Fingerprint == s.Task.ScoresFingerprint(s.Judge.Name)
}

// ownTry describes the task's own judge as a try on the tuning half.
func (s *Session) ownTry() eval.JudgeTry {
	return eval.JudgeTry{
		Kind: eval.TryTuning, Scorer: s.Judge, Fingerprint: s.Task.ScoresFingerprint(s.Judge.Name),
		Outputs: keysOf(s.halves.tuning), Status: eval.Succeeded,
	}
}

func keysOf(labels []report.Label) []eval.OutputKey {
	keys := make([]eval.OutputKey, len(labels))
	for i, label := range labels {
		keys[i] = label.OutputKey
	}
	return keys
}

func (s *Session) verdicts(ctx context.Context, try eval.JudgeTry) (map[eval.OutputKey]eval.Verdict, error) {
	if known, ok := s.tried[try.Fingerprint]; ok {
		return known, nil
	}
	verdicts, err := s.results.TriedVerdicts(ctx, try.Fingerprint)
	if s.tried == nil {
		s.tried = map[string]map[eval.OutputKey]eval.Verdict{}
	}
	s.tried[try.Fingerprint] = verdicts
	return verdicts, err
}

// judged is what a finished try shows: for each label that counts, the verdicts of the task's judge and the try's.
type judged struct {
	labels  []report.Label
	outputs []report.JudgedOutput
	// examples counts the labels that are left out as worked examples.
	examples int
}

func (s *Session) judged(ctx context.Context, try eval.JudgeTry) (j judged, err error) {
	asked := map[eval.OutputKey]bool{}
	for _, key := range try.Outputs {
		asked[key] = true
	}
	half := s.halves.of(try.Kind)
	labels, err := report.WithoutExamples(ctx, s.Task.Frozen, s.results, half, s.Judge.Prompt, try.Scorer.Prompt)
	if err != nil {
		return j, err
	}
	verdicts, err := s.verdicts(ctx, try)
	own := s.isOwn(try)
	j.examples = len(half) - len(labels)
	for _, label := range labels {
		verdict := verdicts[label.OutputKey]
		if !asked[label.OutputKey] || slices.Contains(verdict.Skipped, s.Metric) {
			continue
		}
		o := report.JudgedOutput{Cluster: s.clusters.Of(label.Position), People: label.Category}
		o.Before = s.subject.measured(s.measures[label.Repeat][label.Variant][label.Position])
		if o.After, _ = s.subject.given(verdict); own {
			o.After = o.Before
		}
		j.labels, j.outputs = append(j.labels, label), append(j.outputs, o)
	}
	return j, err
}

func (s *Session) compare(ctx context.Context, try eval.JudgeTry) (report.JudgeComparison, error) {
	j, err := s.judged(ctx, try)
	c := report.CompareJudges(j.outputs, len(s.subject.categories()))
	c.Examples = j.examples
	return c, err
}

// Disagreement is an output of the tuning half on which a judge did not match people.
type Disagreement struct {
	eval.OutputKey
	// Row is the row's number in its set.
	Row       int    `json:"row"`
	Query     string `json:"query"`
	Reference string `json:"reference,omitempty"`
	Output    string `json:"output"`
	// Baseline is the output that the pairwise judge compared it with.
	Baseline string `json:"baseline,omitempty"`
	// People and Judge name the categories that they chose. The judge has an Error in place of one if it failed.
	People text.Public `json:"people"`
	Notes  []string    `json:"notes,omitempty"`
	Judge  text.Public `json:"judge,omitzero"`
	Reason text.Public `json:"reason,omitzero"`
	Error  text.Public `json:"error,omitzero"`
	// Example says that the prompt being edited has it as a worked example.
	Example bool `json:"example,omitempty"`

	// verdict is Judge as the judge wrote it.
	verdict string
}

// disagreeing lists the labels that a finished try on the tuning half missed, as far as this person may see them.
func (s *Session) disagreeing(ctx context.Context, try eval.JudgeTry) (labels []report.Label, err error) {
	j, err := s.judged(ctx, try)
	for i, o := range j.outputs {
		if o.After != o.People && !s.withheld[j.labels[i].Position] {
			labels = append(labels, j.labels[i])
		}
	}
	return labels, err
}

// read returns a labelled output, with the verdict of the task's own judge.
func (s *Session) read(ctx context.Context, label report.Label) (score.Labelled, eval.Verdict, error) {
	line, err := s.results.LineAt(ctx, label.Position, label.Repeat)
	if err != nil {
		return score.Labelled{}, eval.Verdict{}, err
	}
	l := score.Labelled{Case: s.subject.asCase(line, label.Variant), Label: s.subject.inPrompt(label.Category), Notes: s.notes(label)}
	l.Checklist = score.RowChecklist(s.Task.Frozen, s.Judge.Name, line.Row)
	return l, line.Results[label.Variant].Verdicts[s.Judge.Name], nil
}

func (s *Session) notes(label report.Label) (notes []string) {
	for _, a := range s.reviews.OfRepeat(label.Repeat).Annotations(label.Position) {
		about := a.Variant == label.Variant || s.IsPairwise() && (a.Variant == 0 || a.Variant == eval.WholeRow)
		if about && a.Note != "" && !slices.Contains(notes, a.Note) {
			notes = append(notes, a.Note)
		}
	}
	return notes
}

// shownLength is how many characters of a text a Disagreement has. The row's own page has the rest.
const shownLength = 4000

func (s *Session) disagreement(ctx context.Context, try eval.JudgeTry, label report.Label) (Disagreement, score.Labelled, error) {
	l, verdict, err := s.read(ctx, label)
	if err != nil {
		return Disagreement{}, l, err
	}
	if !s.isOwn(try) {
		verdict = s.tried[try.Fingerprint][label.OutputKey]
	}
	categories := s.subject.categories()
	d := Disagreement{
		OutputKey: label.OutputKey, Row: l.Row.Number, Query: eval.Shorten(l.Row.Query(), shownLength),
		Reference: eval.Shorten(l.Row.Reference(), shownLength), Output: eval.Shorten(l.Output, shownLength), Notes: l.Notes,
		Baseline: eval.Shorten(l.OutputA, shownLength),
	}
	d.People.Message, d.Error.Message = categories[label.Category], verdict.Error
	if category, reason := s.subject.given(verdict); category != report.NoCategory {
		d.Judge.Message, d.Reason.Message, d.verdict = categories[category], reason, s.subject.inPrompt(category)
	}
	return d, l, nil
}
