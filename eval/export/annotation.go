package export

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/report"
)

// Annotation is an eval.Annotation as results give it, with names in place of ids.
type Annotation struct {
	User       string             `json:"user"`
	Blind      bool               `json:"blind,omitempty"`
	Rating     eval.Rating        `json:"rating,omitempty"`
	Scores     map[string]float64 `json:"scores,omitempty"`
	Categories map[string]string  `json:"categories,omitempty"`
	Tags       []string           `json:"tags,omitempty"`
	Note       string             `json:"note,omitempty"`
	Correction string             `json:"correction,omitempty"`
	// Best is the name of the row's best variant, or "tie".
	Best      string    `json:"best,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	// Followed says that it was made in another task, on the same output. FromTask names that task while it exists.
	Followed bool   `json:"followed,omitempty"`
	FromTask string `json:"from_task,omitempty"`
}

func newAnnotation(f *eval.Frozen, a eval.Annotation) Annotation {
	annotation := Annotation{
		User: a.User, Blind: a.QueueID != 0, Rating: a.Rating, Scores: a.Scores, Categories: a.Categories,
		Tags: a.Tags, Note: a.Note,
		Correction: a.Correction, CreatedAt: a.CreatedAt.UTC(), Followed: a.Followed(), FromTask: a.From.Task,
	}
	if a.Best != nil {
		annotation.Best = report.BestName(f, *a.Best)
	}
	return annotation
}

// String reads like "sam (blind): good; correct = 1; note: too long".
func (a Annotation) String() string {
	var parts []string
	for _, part := range [][2]string{
		{"", string(a.Rating)}, {"", a.scoresText()}, {"best: ", a.Best}, {"tags: ", strings.Join(a.Tags, ", ")},
		{"note: ", a.Note}, {"correction: ", a.Correction},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+part[1])
		}
	}
	if a.Blind {
		a.User += " (blind)"
	}
	if a.Followed {
		a.User += " (from " + a.origin() + ")"
	}
	return a.User + ": " + strings.Join(parts, "; ")
}

// origin names the other task in which the annotation was made, or is "".
func (a Annotation) origin() string {
	if a.Followed && a.FromTask == "" {
		return "a deleted task"
	}
	return a.FromTask
}

func (a Annotation) scoresText() string {
	var scores []string
	for _, metric := range slices.Sorted(maps.Keys(a.Scores)) {
		scores = append(scores, metric+" = "+cmp.Or(a.Categories[metric], report.FormatValue(a.Scores[metric])))
	}
	return strings.Join(scores, ", ")
}

// hasFollowed reports whether any of the task's annotations was made in another task.
func (e writer) hasFollowed() bool {
	for position := range e.task.Frozen.Rows {
		if slices.ContainsFunc(e.reviews.Annotations(position), eval.Annotation.Followed) {
			return true
		}
	}
	return false
}

// annotationsText writes every annotation of an output, or of a whole row, one to a line.
func (e writer) annotationsText(line *eval.Line, variant int) string {
	var lines []string
	for _, a := range e.annotationsOn(line) {
		if a.Variant == variant {
			lines = append(lines, newAnnotation(e.task.Frozen, a).String())
		}
	}
	return strings.Join(lines, "\n")
}
