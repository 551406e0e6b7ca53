package jobs

import (
	"context"
	"regexp"
	"slices"

	"assay/eval"
	"assay/eval/diff"
	"assay/eval/text"
	"assay/jobs/run"
	"assay/store"
)

// Again is a finished task as it would run now: on the newest version of its sets, application and documents.
type Again struct {
	Submission store.Submission
	Frozen     *eval.Frozen
	earlier    *eval.Frozen
}

// AgainOffer is what differs since a finished task, and what running it again takes.
type AgainOffer struct {
	Changes   []eval.Change        `json:"changes"`
	Documents eval.DocumentChanges `json:"documents,omitzero"`
	run.Prices
	// Fingerprint is that of the Again.
	Fingerprint string `json:"-"`
}

var nameNumber = regexp.MustCompile(` \(\d+\)$`)

// CanRunAgain returns a Conflict for a task that has not finished.
func CanRunAgain(task eval.Task) error {
	if !task.Finished() {
		return eval.Conflict(text.New("“%s” has not run to its end, so it cannot be run again yet.", task.Name))
	}
	return nil
}

// PlanAgain checks a finished task's spec anew. Unless rows is 0, the task's sample grows to that many. With reuse, the
// new task takes over every output and verdict whose request is the same. Nothing is started.
func (s *Scheduler) PlanAgain(ctx context.Context, w store.Workspace, task eval.Task, rows int, reuse bool) (Again, error) {
	if err := CanRunAgain(task); err != nil {
		return Again{}, err
	}
	sub := againSubmission(task, reuse)
	switch {
	case rows == 0:
	case task.Spec.Sample == 0:
		return Again{}, eval.Invalid("rows", "This task takes every row of its sets, so it has no sample to grow.")
	case rows < task.Frozen.Rows:
		return Again{}, eval.Invalid("rows", "A sample can only grow. Ask for at least %d rows.", text.Count(task.Frozen.Rows))
	default:
		sub.Spec.Sample = rows
	}
	frozen, err := s.Runner.Freeze(ctx, w, sub)
	if err != nil {
		return Again{}, err
	}
	return Again{sub, frozen, task.Frozen}, nil
}

func againSubmission(task eval.Task, reuse bool) store.Submission {
	sub := store.Submission{Spec: task.Spec, Numbered: true, Again: store.Again{TaskID: task.ID, Reuse: reuse}}
	sub.Spec.Name = nameNumber.ReplaceAllString(task.Name, "")
	return sub
}

// Offer compares the task with the finished one, and counts its calls with and without reuse.
func (a Again) Offer(ctx context.Context, w store.Workspace) (*AgainOffer, error) {
	prices, err := run.PriceAgain(ctx, w, a.Frozen, a.Submission.Again.TaskID)
	if err != nil {
		return nil, err
	}
	documents, err := w.DocumentChanges(ctx, a.earlier.Variants[0].App, a.Frozen.Variants[0].App)
	return &AgainOffer{append([]eval.Change{}, diff.Tasks(a.earlier, a.Frozen)...), documents, prices, a.Fingerprint()}, err
}

// Fingerprint is equal for as long as the task would do the same work, with or without reuse.
func (a Again) Fingerprint() string { return eval.Fingerprint(workOf(a.Frozen)) }

// mixedParts adds to a task's Mixed the applications and scorers that take up a change after giving some results.
func mixedParts(then, now *eval.Frozen, changes []eval.Change) []eval.Part {
	mixed := slices.Clone(then.Mixed)
	for variant := range then.Variants {
		for _, step := range stepsOf(then, variant) {
			changed := then.ScorerFingerprint(step) != now.ScorerFingerprint(step)
			if step == eval.NameApp {
				changed = diff.VariantFingerprint(then, variant) != diff.VariantFingerprint(now, variant)
			}
			parts := StepParts(now, variant, step)
			begun := func(c eval.Change) bool { return c.Left < c.Total && slices.Contains(parts, c.Part) }
			if changed && slices.ContainsFunc(changes, begun) && !slices.Contains(mixed, parts[0]) {
				mixed = append(mixed, parts[0])
			}
		}
	}
	return mixed
}
