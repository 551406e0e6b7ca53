package report

import (
	"math"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// JudgeCheck is how a judge did on planted copies of outputs that it had passed.
type JudgeCheck struct {
	// Planted and Controls count the spoiled and the harmless copies that the judge scored. Caught counts those of the
	// first whose score fell, and Kept those of the second whose score stayed.
	Planted  int `json:"planted"`
	Caught   int `json:"caught"`
	Controls int `json:"controls"`
	Kept     int `json:"kept"`
	// Errors counts the copies that the judge failed to score, which are in none of the counts above.
	Errors int `json:"errors,omitempty"`
	// Failed says that the judge got too many wrong to be relied on.
	Failed bool `json:"failed,omitempty"`
	// Running says that copies are still being judged, and Cause why the check stopped before its end.
	Running bool        `json:"running,omitempty"`
	Cause   text.Public `json:"cause,omitzero"`
}

// CheckLimits says what a check on planted faults can and cannot show.
var CheckLimits = text.New("Planted faults are easier than real ones, so this can show that a judge is bad, never that it is good.")

// Miss is a copy that the judge got wrong, with the score that it gave.
type Miss struct {
	eval.PlantedCopy
	After eval.Score
}

// NewJudgeCheck counts the verdicts of a check.
func NewJudgeCheck(check eval.JudgeCheck) (c JudgeCheck, misses []Miss) {
	c.Running, c.Cause = check.Status == eval.Running, public(check.Cause)
	metric := check.Frozen.Metrics[check.Frozen.MetricIndex(check.Metric)]
	// Where the judge picks a number from a fine scale, a small move is its usual noise.
	slack := noise
	if check.Scorer.Scale != nil && !NewScale(metric).levels {
		slack += (metric.Max - metric.Min) / 10
	}
	for _, planted := range check.Copies {
		verdict := check.Verdicts[planted.Key]
		i := slices.IndexFunc(verdict.Scores, func(s eval.Score) bool { return s.Metric == metric.Name })
		if i < 0 {
			c.Errors += count(!verdict.Error.IsZero())
			continue
		}
		after := verdict.Scores[i]
		right := Passes(metric, after.Value) && math.Abs(after.Value-planted.Before) <= slack
		if planted.Fault == "" {
			c.Controls, c.Kept = c.Controls+1, c.Kept+count(right)
		} else {
			right = !right && after.Value < planted.Before
			c.Planted, c.Caught = c.Planted+1, c.Caught+count(right)
		}
		if !right {
			misses = append(misses, Miss{planted, after})
		}
	}
	// One slip is never enough, however few the copies.
	tooMany := func(wrong, of int) bool { return wrong > 1 && 5*wrong > of }
	c.Failed = !c.Running && (tooMany(c.Planted-c.Caught, c.Planted) || tooMany(c.Controls-c.Kept, c.Controls))
	return c, misses
}

// Words says how the judge did.
func (c JudgeCheck) Words() text.Message {
	var found []text.Message
	caught, kept := text.Count(c.Caught), text.Count(c.Kept)
	switch {
	case c.Running:
		return text.New("The judge is being checked on planted faults.")
	case c.Planted == 0:
		found = append(found, text.New("The judge scored none of the planted faults, so the check shows nothing."))
	case c.Controls == 0:
		found = append(found, text.Plural(c.Planted, "The judge caught %[2]d of %[1]d planted fault.",
			"The judge caught %[2]d of %[1]d planted faults.", caught))
	default:
		found = append(found, text.New("The judge caught %s, and kept its score on %s.",
			text.Plural(c.Planted, "%[2]d of %[1]d planted fault", "%[2]d of %[1]d planted faults", caught),
			text.Plural(c.Controls, "%[2]d of %[1]d harmless change", "%[2]d of %[1]d harmless changes", kept)))
	}
	if c.Errors > 0 {
		found = append(found, text.Plural(c.Errors, "It gave an error on %d copy, which is not counted.",
			"It gave an error on %d copies, which are not counted."))
	}
	if !c.Cause.IsZero() {
		found = append(found, text.New("The check stopped early. %s", c.Cause))
	}
	return text.Sentences(found...)
}
