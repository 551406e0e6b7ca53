package report

import (
	"assay/eval"
	"assay/eval/stats"
	"assay/eval/text"
)

// Agreement sets a judge against people, over the outputs that both have scored.
type Agreement struct {
	// Reviewed counts the outputs that people scored, and Compared those of them that are in the confusion table.
	Reviewed      int      `json:"reviewed"`
	Compared      int      `json:"compared"`
	Disagreements int      `json:"disagreements"`
	Share         *float64 `json:"agreement"`
	Kappa         *float64 `json:"kappa"`
	// BalancedAccuracy exists where there are two categories and people used both.
	BalancedAccuracy *Estimate `json:"balanced_accuracy,omitempty"`
	// Confusion counts outputs by people's category, then the judge's. Both index Categories.
	Categories []text.Public   `json:"categories"`
	Confusion  stats.Confusion `json:"confusion"`
}

// The categories of an Agreement on the pairwise verdict, in the order of Outcomes, and of one on ratings.
var (
	OutcomeCategories = []text.Message{eval.Loss.Label(), eval.Tie.Label(), eval.Win.Label()}
	RatingCategories  = []text.Message{eval.Bad.Label(), eval.Good.Label()}
)

func newAgreement(categories []text.Message) Agreement {
	return Agreement{Categories: allPublic(categories), Confusion: stats.NewConfusion(len(categories))}
}

// add counts an output by people's category and the judge's. The outputs of one cluster must follow each other.
func (a *Agreement) add(overlap *stats.Overlap, cluster, people, judge int) {
	a.Confusion[people][judge]++
	if len(a.Confusion) == 2 {
		overlap.Add(cluster, people)
	}
}

// finish derives the figures from the confusion table.
func (a *Agreement) finish(overlap stats.Overlap) {
	agreed, total := a.Confusion.Counts()
	a.Compared, a.Disagreements = total, total-agreed
	a.Share, a.Kappa = defined(float64(agreed)/float64(total), total > 0), defined(a.Confusion.Kappa())
	if interval, ok := a.Confusion.BalancedAccuracy(overlap); ok {
		a.BalancedAccuracy = new(newEstimate(interval))
	}
}

// Consistency sets people against each other, over the outputs that two or more of them rated.
type Consistency struct {
	// Alpha is Krippendorff's.
	Alpha   *float64 `json:"alpha"`
	Overlap int      `json:"overlap"`
}

func newConsistency(r stats.Reliability) Consistency { return Consistency{defined(r.Alpha()), r.Items} }

// People is what people's own scores add to one variant's metric.
type People struct {
	Agreement
	Consistency
	// Coverage is Reviewed as a share of the variant's outputs.
	Coverage float64 `json:"coverage"`
	// ReviewedMean is the mean with people's score in place of the machine's wherever there is one.
	// It has no interval, since people choose what to review.
	ReviewedMean float64 `json:"reviewed_mean"`
	// Blind counts the outputs rated in blind reviews, as far as they form a random sample. From MinBlindRows on,
	// they give Corrected: the mean that people would have given every output.
	Blind     int       `json:"blind"`
	Corrected *Estimate `json:"corrected,omitempty"`

	// between counts the labels that have NoCategory, and examples those that the judge's prompt has as worked examples.
	between, examples int
}

// addTo adds the people's part to a summary.
func (r *Reviews) addTo(s *Summary, n numbers) {
	for v := range s.Variants {
		variant := &s.Variants[v]
		for i, metric := range s.Metrics {
			summary := variant.Metrics[metric.Name]
			summary.People = r.people(n, v, i, summary.Scores)
			variant.Metrics[metric.Name] = summary
			if p := summary.People; p != nil && p.between > 0 {
				s.addNote(text.New("Labels that lie between two scores of %s count in the mean after review, "+
					"but not in agreement: %d of %d.", eval.MetricLabel(metric.Name), text.Count(p.between), text.Count(p.Reviewed)))
			}
			if p := summary.People; p != nil && p.examples > 0 {
				s.addNote(text.New("Labels that the judge of %s has as worked examples are left out of its agreement: %d of %d.",
					eval.MetricLabel(metric.Name), text.Count(p.examples), text.Count(p.Reviewed)))
			}
		}
		variant.Ratings, variant.Tags = r.ratings(n, v), r.tags(v)
		variant.Noted, variant.Corrected = r.remarks(v, Note), r.remarks(v, Correction)
		if variant.Pairwise != nil {
			variant.Pairwise.People = r.pairwiseAgreement(n, v)
		}
	}
	s.Preferences = r.preferences()
}

func (r *Reviews) people(n numbers, variant, metric int, machine Scores) *People {
	labelled, scale := variant == 0 && r.labels[metric] != nil, &r.scales[metric]
	p := People{Agreement: newAgreement(scale.Categories())}
	var reliability stats.Reliability
	var overlap stats.Overlap
	// total and outputs are what people's scores add to the sum of the machine's, and to their number.
	total, outputs := 0.0, 0
	for o := range r.outputs(n, variant, labelled) {
		scores := o.scores(o.position, variant, metric)
		opinion, ok := o.opinion(scores, o.position, variant, metric)
		if !ok {
			continue
		}
		p.Reviewed++
		reliability.Add(scores)
		total += opinion.Score
		score, scored := o.measure.Score(metric)
		if scored {
			total -= score
		} else {
			outputs++
		}
		if opinion.Category == NoCategory {
			p.between++
		} else if r.IsExample(o.position, metric) {
			p.examples++
		} else if scored {
			p.add(&overlap, o.cluster, opinion.Category, scale.CategoryOf(*o.measure, metric))
		}
	}
	if p.Reviewed == 0 {
		return nil
	}
	p.finish(overlap)
	sum, scored := n.sum(variant, metric, machine)
	p.ReviewedMean = (total + sum) / float64(outputs+scored)
	p.Coverage, p.Consistency = float64(p.Reviewed)/float64(r.frozen.Rows*len(n.repeats)), newConsistency(reliability)
	// A blind review draws from the first repeat.
	p.Blind, p.Corrected = r.OfRepeat(0).corrected(n.repeats[0][variant], n.clusters, variant, metric, machine)
	return &p
}

// sum adds up a variant's scores on a metric over all repeats, and counts them. rows is the same by row.
func (n numbers) sum(variant, metric int, rows Scores) (sum float64, scored int) {
	if len(n.repeats) == 1 && rows.Mean != nil {
		return *rows.Mean * float64(rows.Scored), rows.Scored
	}
	for _, measures := range n.repeats {
		for position := range measures[variant] {
			if score, ok := measures[variant][position].Score(metric); ok {
				sum, scored = sum+score, scored+1
			}
		}
	}
	return sum, scored
}
