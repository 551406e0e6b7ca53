package eval

import (
	"time"

	"assay/eval/text"
)

// Rating is a person's overall verdict on an output.
type Rating string

// The ratings. The empty one means that none was given.
const (
	Good Rating = "good"
	Bad  Rating = "bad"
)

// WholeRow is the Variant of an annotation that is about a row: which of its variants is best.
const WholeRow = -1

// BestTie is the Best of a row on which no variant stands out.
const BestTie = -1

// Annotation is a person's verdict on an output, stored beside the machine's and never over it.
// Each save is a new, complete record. The latest for a person, output and queue counts; the rest are history.
type Annotation struct {
	ID       int64
	Position int
	// Variant is an index into the task's variants, or WholeRow.
	Variant int
	Repeat  int
	UserID  int64
	User    string
	// QueueID is the blind review that the annotation came from, or 0 if the person chose the row.
	QueueID int64

	Rating Rating
	// Scores holds the person's own scores by metric name, each on that metric's scale.
	Scores map[string]float64
	// Categories names the one that they chose for each metric that has categories. Scores has its value.
	Categories map[string]string
	Tags       []string
	Note       string
	Correction string
	// Best is the index of the best variant, or BestTie. Only a WholeRow annotation has it.
	Best *int

	CreatedAt time.Time
	// From is set if the annotation was made in another task, on the same input and output.
	From Provenance
}

// Provenance is where an annotation was made, before it followed its output into the task that shows it.
type Provenance struct {
	TaskID int64
	// Task is the task's name, or "" once it has been deleted.
	Task     string
	Position int
	// Duplicate marks a copy for display: the task counts this person's verdict on another, identical output.
	Duplicate bool
}

// Followed reports whether the annotation was made in another task.
func (a Annotation) Followed() bool { return a.From.TaskID != 0 }

// AnnotationKey is equal for the annotations that replace each other.
type AnnotationKey struct {
	Position, Variant, Repeat int
	UserID, QueueID, FromTask int64
}

// Key returns whose annotation this is, of which output, in which queue, and from which other task.
func (a Annotation) Key() AnnotationKey {
	return AnnotationKey{a.Position, a.Variant, a.Repeat, a.UserID, a.QueueID, a.From.TaskID}
}

// Empty reports whether the annotation says nothing, as after its author has taken everything back.
func (a Annotation) Empty() bool {
	return a.Rating == "" && len(a.Scores) == 0 && len(a.Tags) == 0 && a.Note == "" && a.Correction == "" && a.Best == nil
}

// Queue is a blind review: a random sample of a task's rows, each rated on one metric by several people.
type Queue struct {
	ID     int64
	Metric string
	// Positions is the sample, in the random order in which it is served.
	Positions []int
	// Reviewers is how many people should rate each row.
	Reviewers int
	CreatedAt time.Time
	// Closed says that an analyst ended the review. It then takes no scores and withholds no rows.
	Closed bool
}

var ratingLabels = map[Rating]text.Message{Good: text.New("good"), Bad: text.New("bad")}

// Label returns the rating as people read it.
func (r Rating) Label() text.Message { return ratingLabels[r] }

// BestLabel names the variant that a person chose as a row's best, or the tie, for a reader.
func (f *Frozen) BestLabel(best int) text.Message {
	if best == BestTie {
		return Tie.Label()
	}
	return VariantLabel(f.Variants[best].Name)
}
