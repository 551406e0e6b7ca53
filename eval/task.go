package eval

import (
	"time"

	"assay/eval/text"
)

// Status is a task's state.
type Status string

// A task's states.
const (
	Draft     Status = "draft"
	Queued    Status = "queued"
	Running   Status = "running"
	Suspended Status = "suspended"
	// Succeeded means that the task ran to its end, perhaps with row errors.
	Succeeded Status = "succeeded"
	// Failed means that the task cannot go on, or scored nothing.
	Failed Status = "failed"
)

// Statuses lists every state in the order of a task's life.
var Statuses = []Status{Draft, Queued, Running, Suspended, Succeeded, Failed}

var statusLabels = map[Status]text.Message{
	Draft: text.New("Draft"), Queued: text.New("Queued"), Running: text.New("Running"),
	Suspended: text.New("Suspended"), Succeeded: text.New("Succeeded"), Failed: text.New("Failed"),
}

// Label returns the status as people read it.
func (s Status) Label() text.Message { return statusLabels[s] }

// Active reports whether the scheduler has, or is about to have, the task in hand.
func (s Status) Active() bool { return s == Queued || s == Running }

// Task is sets x variants x scorers, and how far it has come.
type Task struct {
	ID          int64
	WorkspaceID int64
	// OwnerID is the user who created the task, or 0.
	OwnerID int64
	Name    string
	Status  Status
	// Cause says in plain words why the task failed or suspended itself.
	Cause text.Message
	// HaltedBy names the models and applications that a failed task failed on.
	HaltedBy []string
	Spec     Spec
	// Frozen is nil in a draft.
	Frozen *Frozen
	// SourceID is the task whose outputs this one scores again, or 0.
	SourceID int64
	// SourceDeleted says that the task named by SourceID has been deleted.
	SourceDeleted bool
	// Reused is what the task has taken over from earlier ones, by ReuseOrigin.
	Reused [Origins]ReusedFrom
	// Against is what the report compares the task with: Frozen.Against, or else its application's reference.
	Against *Earlier
	// Pinned says that the task is its application's reference.
	Pinned bool
	// EditionsBehind is how far ScoringEdition has risen since the task started.
	EditionsBehind int
	// Gates are those of the command that ran the task.
	Gates    Gates
	Progress Progress
	// Reopened says that the task once ran to its end, and was then queued again to retry its errors.
	Reopened bool
	Kept     Kept
	// Usage is what the task has spent, on applications and judges together.
	Usage Usage
	// Headline is the baseline's mean on the primary metric, once the task has ended with one.
	Headline *float64
	// Verdict is nil until the task has succeeded, and in some that succeeded before verdicts were stored.
	Verdict    *BriefVerdict
	Guidelines string
	// Revision rises whenever a result or an annotation is stored.
	Revision int64

	CreatedAt, StartedAt, FinishedAt time.Time
}

// Progress counts a task's outputs: rows x variants.
type Progress struct {
	Total int `json:"total"`
	// Done counts the outputs that need no more work, Errors among them.
	Done int `json:"done"`
	// Errors counts the finished outputs that have an application or scorer error.
	Errors int `json:"errors"`
}

// Finished reports whether no work is left.
func (p Progress) Finished() bool { return p.Total > 0 && p.Done == p.Total }

// Kept is what a task already held when it was last resumed, retried or continued.
type Kept struct {
	// Outputs counts the outputs that the application had given, scored or not.
	Outputs int `json:"outputs"`
	// Finished counts those of them that were done without an error.
	Finished int `json:"finished"`
}

// SourceDeletedText says why an Orphaned draft cannot start.
var SourceDeletedText = text.New("The task whose outputs this draft would score has been deleted. " +
	"Copy the draft to run it as a whole task, which calls the application.")

// Orphaned reports whether the task is a re-score draft whose outputs have been deleted with their task.
func (t Task) Orphaned() bool { return t.Status == Draft && t.SourceDeleted }

// CanSuspend reports whether Suspend makes sense.
func (t Task) CanSuspend() bool { return t.Status.Active() }

// CanResume reports whether the task stopped short of its end.
func (t Task) CanResume() bool {
	return t.Status == Suspended || t.Status == Failed && !t.Progress.Finished()
}

// CanRetry reports whether the task is at rest with errors to try again.
func (t Task) CanRetry() bool { return !t.Status.Active() && t.Progress.Errors > 0 }

// Finished reports whether the task ran to its end.
func (t Task) Finished() bool {
	return (t.Status == Succeeded || t.Status == Failed) && t.Progress.Finished()
}
