// Package api holds what both ends of the JSON API share: its description, the bodies that are not types of eval
// or report already, and the client behind assay run --server. The handlers are in package web.
package api

import (
	_ "embed"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/export"
	"assay/eval/text"
	"assay/jobs"
	"assay/jobs/run"
)

// Prefix begins every address of the API.
const Prefix = "/api/v1"

// UnwordedHeader asks for each message in the form in which Assay stores it. It is for Assay's own command, and no
// part of the API's contract.
const UnwordedHeader = "Assay-Unworded"

// OpenAPI describes the API.
//
//go:embed openapi.yaml
var OpenAPI []byte

// The ways in which a new task can begin. Each jobs.Rerun is a mode too.
const (
	ModeStart = "start"
	ModeDraft = "draft"
)

// Failure is the body of every reply that is no success.
type Failure struct {
	Error    text.Public `json:"error"`
	Problems []Problem   `json:"problems,omitempty"`
}

// Problem is an eval.Problem in words.
type Problem struct {
	Field   string      `json:"field,omitempty"`
	Message text.Public `json:"message"`
}

// NewFailure describes an error, with each problem that it holds.
func NewFailure(message text.Message, err error) Failure {
	failure := Failure{Error: text.Public{Message: message}}
	for _, problem := range eval.ProblemsIn(err) {
		failure.Problems = append(failure.Problems, Problem{problem.Field, text.Public{Message: problem.Message}})
	}
	return failure
}

// List is a list, or one page of it.
type List[T any] struct {
	Items []T `json:"items"`
	// Total counts the whole list. For results it counts rows, each of which has an item for every variant.
	Total int `json:"total"`
	// NextPage is 0 on the last page.
	NextPage int `json:"next_page,omitempty"`
}

// Task is a task's state.
type Task struct {
	ID            int64         `json:"id"`
	Name          string        `json:"name"`
	Status        eval.Status   `json:"status"`
	Progress      eval.Progress `json:"progress"`
	Suspending    bool          `json:"suspending,omitempty"`
	QueuePosition int           `json:"queue_position,omitempty"`
	Scoring       int           `json:"scoring,omitempty"`
	SecondsLeft   float64       `json:"seconds_left,omitempty"`
	CreatedAt     time.Time     `json:"created_at"`
	StartedAt     time.Time     `json:"started_at,omitzero"`
	FinishedAt    time.Time     `json:"finished_at,omitzero"`

	// An annotator is given none of the rest, as in the task list.
	Cause    text.Public `json:"cause,omitzero"`
	Waiting  []call.Wait `json:"waiting,omitempty"`
	Headline *float64    `json:"headline,omitempty"`
	Kept     eval.Kept   `json:"kept,omitzero"`
	SourceID int64       `json:"source_id,omitempty"`
	Pinned   bool        `json:"pinned,omitempty"`
	Spec     *eval.Spec  `json:"spec,omitempty"`
	// ReportURL is the address of the report's page. It is given for a single task that has been started.
	ReportURL string `json:"report_url,omitempty"`
	// CommonErrors is given for a single task that is at rest.
	CommonErrors []eval.CommonError `json:"common_errors,omitempty"`
}

// NewTask describes a task, with what annotators may not see if whole is set.
func NewTask(state jobs.State, whole bool) Task {
	task := Task{
		ID: state.ID, Name: state.Name, Status: state.Status, Progress: state.Progress, Scoring: state.Scoring,
		Suspending: state.Suspending, QueuePosition: state.QueuePosition, SecondsLeft: state.Left.Seconds(),
		CreatedAt: state.CreatedAt, StartedAt: state.StartedAt, FinishedAt: state.FinishedAt,
	}
	if whole {
		task.Waiting = state.Waits
		task.Cause.Message, task.Headline, task.SourceID, task.Spec = state.Cause, state.Headline, state.SourceID, publicSpec(state.Spec)
		task.Kept, task.Pinned = state.Kept, state.Pinned
	}
	return task
}

// publicSpec has a draft's problems in words, where the stored spec keeps their arguments.
func publicSpec(spec eval.Spec) *eval.Spec {
	spec.Unread = slices.Clone(spec.Unread)
	for i, unread := range spec.Unread {
		spec.Unread[i].Message = text.Verbatim(unread.Message.String())
	}
	return &spec
}

// State returns as much of the scheduler's state as it takes to follow the task.
func (t Task) State() jobs.State {
	return jobs.State{
		Task:       eval.Task{ID: t.ID, Name: t.Name, Status: t.Status, Cause: t.Cause.Message, Progress: t.Progress, Kept: t.Kept},
		Suspending: t.Suspending, QueuePosition: t.QueuePosition, Scoring: t.Scoring,
		Left: time.Duration(t.SecondsLeft * float64(time.Second)), Waits: t.Waiting,
	}
}

// Result is a line of results with the position by which an annotation names its row.
type Result struct {
	Position int `json:"position"`
	export.ResultLine
}

// Trial is what assay run --try shows.
type Trial struct {
	// ID is given if the trial has a judge that can be checked on planted faults.
	ID       string        `json:"id,omitempty"`
	Name     string        `json:"name"`
	Metrics  []eval.Metric `json:"metrics,omitempty"`
	Tried    []Tried       `json:"tried"`
	Estimate run.Estimate  `json:"estimate"`
}

// Trying is the state of a person's trials in progress.
type Trying struct {
	Waiting []call.Wait `json:"waiting,omitempty"`
}

// Tried is one output of a trial, with what was sent and received at each step.
type Tried struct {
	Query     string                     `json:"query"`
	Result    export.ResultLine          `json:"result"`
	Exchanges map[string][]call.Exchange `json:"exchanges"`
}

// NewTrial describes a trial.
func NewTrial(trial *run.Trial) Trial {
	described := Trial{ID: trial.ID, Name: trial.Task.Name, Metrics: trial.Task.Frozen.Metrics, Estimate: trial.Estimate}
	for _, line := range trial.Lines {
		for variant, result := range export.ResultLines(trial.Task, line.Line, nil) {
			described.Tried = append(described.Tried, Tried{line.Row.Query(), result, line.Exchanges[variant]})
		}
	}
	return described
}
