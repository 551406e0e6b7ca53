package eval

import (
	"maps"
	"slices"
	"time"

	"assay/eval/text"
)

// Schedule says when a finished task is run again, and who is told of the result.
type Schedule struct {
	Timing
	Paused bool `json:"paused"`
	// Cap limits each run, in place of the task's own cap.
	Cap Cap `json:"cap"`
	// Min is the mean that every variant must reach, by metric.
	Min map[string]float64 `json:"min,omitempty"`
	// Webhooks has the ids of those that are sent an alert: after a run with Trouble or, with Always, after each.
	Webhooks []int64 `json:"webhooks,omitempty"`
	Always   bool    `json:"always"`
}

// Check reports, as Problems, what is wrong with the timing and the minimums of a schedule for a task.
func (s Schedule) Check(f *Frozen) error {
	problems := ProblemsIn(s.Timing.Check())
	for _, name := range slices.Sorted(maps.Keys(s.Min)) {
		i := f.MetricIndex(name)
		if i < 0 {
			problems.Add("min."+name, "This task has no metric named “%s”.", Shorten(name, MaxNameLength))
		} else {
			problems.Nest("min."+name, f.Metrics[i].CheckMinimum(s.Min[name]))
		}
	}
	return problems.Err()
}

// SuggestedCap is the cap that a new schedule of the task starts with: the task's own, or else three times its tokens.
// It is zero if the task's spending does not show what a whole run takes.
func (t Task) SuggestedCap() Cap {
	if t.Spec.Cap != (Cap{}) || !t.PaidForAll() {
		return t.Spec.Cap
	}
	const times, roundTo = 3, 1000
	tokens := times * (t.Usage.Tokens() + t.Usage.EstimatedTokens)
	return Cap{Tokens: (tokens + roundTo - 1) / roundTo * roundTo}
}

// PaidForAll reports whether the task made every output and verdict itself.
func (t Task) PaidForAll() bool { return t.SourceID == 0 && t.Reused == [Origins]ReusedFrom{} }

// RunResult is how a scheduled run came out. Its values are stored, and other programs read them.
type RunResult string

// The results of a scheduled run.
const (
	RunGoing  RunResult = "running"
	RunPassed RunResult = "passed"
	// RunWorse is clearly worse than the earlier task, and RunBelow has missed a minimum.
	RunWorse RunResult = "worse"
	RunBelow RunResult = "below_minimum"
	// RunFailed could not start, stopped by itself, or has too many errors.
	RunFailed RunResult = "failed"
	// RunUncompared has scores, but no earlier ones to hold them against. A regression would go unseen.
	RunUncompared RunResult = "not_compared"
	// RunSuspended was suspended by a person.
	RunSuspended RunResult = "suspended"
)

var runResultLabels = map[RunResult]text.Message{
	RunGoing: text.New("Running"), RunPassed: text.New("Passed"), RunWorse: text.New("Clearly worse"),
	RunBelow: text.New("Missed a minimum"), RunFailed: text.New("Failed"), RunUncompared: text.New("Not compared"),
	RunSuspended: text.New("Suspended"),
}

// Label returns the result as people read it.
func (r RunResult) Label() text.Message { return runResultLabels[r] }

// Trouble reports whether people should be told of the result without having asked.
func (r RunResult) Trouble() bool {
	return r == RunWorse || r == RunBelow || r == RunFailed || r == RunUncompared
}

// ScheduledRun is one run of a schedule, as it stood when its task first came to rest.
type ScheduledRun struct {
	ID int64 `json:"id"`
	// TaskID is 0 if the run could not start.
	TaskID    int64       `json:"task_id,omitempty"`
	StartedAt time.Time   `json:"started_at"`
	Result    RunResult   `json:"result"`
	Verdict   text.Public `json:"verdict,omitzero"`
	// Good says that later runs may be compared with this one.
	Good bool `json:"good"`
	// Succeeded says that the task has run to its end by now.
	Succeeded bool `json:"-"`
}

// Acceptable reports whether a person may have the run count as Good. One with many errors would hide a later fall.
func (r ScheduledRun) Acceptable() bool { return r.Succeeded && r.Result == RunWorse }

// Accepted reports whether the run is Good only because a person said so.
func (r ScheduledRun) Accepted() bool {
	return r.Good && r.Result != RunPassed && r.Result != RunUncompared
}
