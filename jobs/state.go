package jobs

import (
	"context"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
	"assay/store"
)

// State is a task with what only the scheduler knows of it.
type State struct {
	eval.Task
	// Suspending says that the task is suspended, but calls in flight are still being stored.
	Suspending bool
	// QueuePosition counts from 1 for a queued task that waits for a place, and is 0 otherwise.
	QueuePosition int
	// Scoring counts a running task's outputs that have been made, and are waiting for their scores.
	Scoring int
	// Left estimates a running task's remaining time. It is 0 while there is too little to go on.
	Left time.Duration
	// Waits says which models and services hold a running task up, and why.
	Waits []call.Wait
}

// Changing reports whether the state will move on by itself.
func (s State) Changing() bool { return s.Status.Active() || s.Suspending }

// ProgressText reads like "128/200, 3 errors, 8 being scored, about 2 minutes left".
func (s State) ProgressText() text.Message {
	parts := []text.Message{text.New("%d/%d", text.Count(s.Progress.Done), text.Count(s.Progress.Total))}
	if errs := s.Progress.Errors; errs > 0 {
		parts = append(parts, text.Plural(errs, "%d error", "%d errors"))
	}
	if s.Scoring > 0 {
		parts = append(parts, text.New("%d being scored", text.Count(s.Scoring)))
	}
	// Nobody knows when an absent server will be back.
	away := slices.ContainsFunc(s.Waits, func(w call.Wait) bool { return w.Reason == call.WaitAway })
	if s.Left > 0 && !away {
		parts = append(parts, text.New("about %s left", eval.Roughly(s.Left)))
	}
	return text.Clauses(parts...)
}

// State returns a task's present state.
func (s *Scheduler) State(ctx context.Context, w store.Workspace, id int64) (State, error) {
	task, err := w.Task(ctx, id)
	if err != nil {
		return State{}, err
	}
	states, err := s.States(ctx, task)
	if err != nil {
		return State{}, err
	}
	return states[0], nil
}

// States returns the tasks' present states.
func (s *Scheduler) States(ctx context.Context, tasks ...eval.Task) ([]State, error) {
	states := make([]State, len(tasks))
	var queue map[int64]int
	for i, task := range tasks {
		r := s.runOf(task.ID)
		states[i] = State{Task: r.Overlay(task), Suspending: r != nil && task.Status == eval.Suspended}
		if r != nil && states[i].Status == eval.Running {
			states[i].Scoring, states[i].Left, states[i].Waits = r.Activity(task.Progress)
		}
		if r != nil || task.Status != eval.Queued {
			continue
		}
		if queue == nil {
			var err error
			if queue, err = s.queuePositions(ctx); err != nil {
				return nil, err
			}
		}
		states[i].QueuePosition = queue[task.ID]
	}
	return states, nil
}

func (s *Scheduler) queuePositions(ctx context.Context) (map[int64]int, error) {
	active, err := s.db.ActiveTaskIDs(ctx)
	queue := map[int64]int{}
	for _, id := range active {
		if s.runOf(id) == nil {
			queue[id] = len(queue) + 1
		}
	}
	return queue, err
}
