package score

import (
	"cmp"
	"context"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// The metrics of the retrieval scorer.
const (
	metricHitRate        = "hit_rate"
	metricReciprocalRank = "reciprocal_rank"
)

const matchDocument = "document"

var retrievalKind = Kind{
	Name: eval.ScorerRetrieval, Title: text.New("Retrieval"), Hint: text.New("Did it find the right page? Needs no model."), Icon: "file",
	Keys: []Key{{
		Name: "match", Type: Choice, Label: text.New("A passage must be from"), Setting: text.New("Match"), Noun: text.New("way to match"),
		Choices: []Option{{"page", text.New("The right page, where pages are known")}, {matchDocument, text.New("The right document")}},
	}},
	Offered:  func(scope eval.Scope) bool { return scope.Header.Roles.Source != "" && scope.Passages },
	OnlyOnce: text.New("A task can have the retrieval scorer only once."),
	Meanings: map[string]text.Message{
		metricHitRate:        text.New("1 if a passage is from a source that the row names, else 0."),
		metricReciprocalRank: text.New("1 if the first passage is from the row’s source, 1/2 if the second is, and so on; 0 if none is."),
	},
	Instant: true, check: checkRetrieval,
	build: func(spec eval.Scorer, _ Env) (Scorer, error) {
		return retrievalScorer{anyPage: spec.Match == matchDocument}, nil
	},
	columns: func(_ eval.Scorer, header *eval.Header) []string {
		return []string{header.Roles.Source, header.Roles.Answerable}
	},
	readsPassages: func(eval.Scorer) bool { return true },
}

func checkRetrieval(_ context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error) {
	var problems eval.Problems
	spec.Name, spec.Match = string(eval.ScorerRetrieval), cmp.Or(spec.Match, "page")
	if env.Scope.Header.Roles.Source == "" {
		problems.Add("kind", "The retrieval scorer needs the document that holds each answer, in a column named source.")
	}
	if !env.Scope.Passages {
		problems.Add("kind", "The retrieval scorer needs the passages behind each output. "+
			"Use a set with a passages column, or an application that retrieves them.")
	} else if !env.Scope.Sources {
		problems.Add("kind", "The retrieval scorer needs the document of each passage. Give the service its sources path (sources_path).")
	}
	return retrievalScorer{}.Metrics(), problems.Err()
}

// retrievalScorer compares where an output's passages are from with the sources that the row names.
type retrievalScorer struct{ anyPage bool }

func (retrievalScorer) Metrics() []eval.Metric {
	return []eval.Metric{
		{Name: metricHitRate, Scorer: string(eval.ScorerRetrieval), Max: 1, Step: 1},
		{Name: metricReciprocalRank, Scorer: string(eval.ScorerRetrieval), Max: 1},
	}
}

func (s retrievalScorer) Score(_ context.Context, c eval.Case, _ Memo) (eval.Verdict, error) {
	answerable, err := isAnswerable(c.Row)
	if err != nil {
		return eval.Verdict{}, err
	}
	wanted := eval.ParseSourceCell(c.Row.Cell(c.Row.Header.Roles.Source))
	if !answerable || wanted == nil {
		return eval.Verdict{Skipped: []string{metricHitRate, metricReciprocalRank}}, nil
	}
	if err := checkSourceNames(wanted, c); err != nil {
		return eval.Verdict{}, err
	}
	var others []eval.Source
	for i := range c.Passages {
		found := eval.SourceAt(c.Sources, i).WithPageOfName()
		if found.Document == "" {
			// It may be the right one, so neither a miss nor a later rank would be true.
			return eval.Verdict{}, text.Errorf("Passage %d does not say which document it is from. For a service, check the sources path "+
				`(sources_path) with Try it. In a set, write each passage as {"text": "…", "document": "guide.pdf"}.`, i+1)
		}
		if at := slices.IndexFunc(wanted, func(w eval.Source) bool { return s.matches(w, found, c.Documents) }); at >= 0 {
			return retrievalVerdict(1, 1/float64(i+1), s.hitReason(i+1, wanted[at], found)), nil
		}
		others = append(others, found)
	}
	if others == nil {
		return retrievalVerdict(0, 0, text.New("No passage was retrieved.")), nil
	}
	return retrievalVerdict(0, 0, text.New("Expected: %s. Retrieved: %s.", sourceNames(wanted), sourceNames(others))), nil
}

// checkSourceNames refuses a source that was not understood, which would otherwise count as a miss.
func checkSourceNames(wanted []eval.Source, c eval.Case) error {
	for _, w := range wanted {
		isNamed := func(found eval.Source) bool { return eval.SameDocument(w.Document, found.Document) }
		if eval.MoreThanAName(w.Document) && c.Documents.Meant(w.Document) == nil && !slices.ContainsFunc(c.Sources, isNamed) {
			return text.Errorf("The source %s is not one document with at most one page. "+
				"Write each document or page on a line of its own, as in “guide.pdf, page 3”.", quote(w.String()))
		}
	}
	return nil
}

func (s retrievalScorer) matches(wanted, found eval.Source, documents eval.DocumentNames) bool {
	samePage := s.anyPage || wanted.Page == 0 || found.Page == 0 || wanted.Page == found.Page
	return samePage && documents.Names(wanted.Document, found.Document)
}

func (s retrievalScorer) hitReason(number int, wanted, found eval.Source) text.Message {
	if !s.anyPage && wanted.Page > 0 && found.Page == 0 {
		return text.New("Passage %d is from %s. Its page is not known, so only the document was compared.", number, quote(found.Document))
	}
	return text.New("Passage %d is from %s.", number, quote(found.String()))
}

func retrievalVerdict(hit, reciprocalRank float64, reason text.Message) eval.Verdict {
	return eval.Verdict{Scores: []eval.Score{
		{Metric: metricHitRate, Value: hit, Reason: reason}, {Metric: metricReciprocalRank, Value: reciprocalRank, Reason: reason},
	}}
}

// sourceNames quotes the first few sources, each once.
func sourceNames(sources []eval.Source) text.Message {
	const few = 5
	var names []string
	for _, source := range sources {
		if name := quote(source.String()); !slices.Contains(names, name) {
			if len(names) == few {
				return text.New("%s and others", text.Commas(names))
			}
			names = append(names, name)
		}
	}
	return text.Commas(names)
}
