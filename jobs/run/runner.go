// Package run does the work of a task: it calls the application and the scorers for each row, and stores the results.
// A run is one stretch of that work, from a start or a resumption until the task ends or stops. Package jobs decides
// when each begins. Trials, and single questions put to an application, do the same work and store nothing.
package run

import (
	"log/slog"
	"path/filepath"
	"sync"

	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/python"
	"assay/store"
)

// Runner holds what all the runs and trials of a process share.
type Runner struct {
	db     *store.DB
	log    *slog.Logger
	pool   *llm.Pool
	memory *call.Memory
	python *python.Runtime
	env    func(string) (string, bool)
	// trials has the person of each trial in progress, by the trial's *call.Waits.
	trials sync.Map
	// writings has the *questionWriter of each writing in progress, by its ID.
	writings sync.Map
}

// NewRunner returns the one Runner of a process.
func NewRunner(db *store.DB, log *slog.Logger) *Runner {
	return &Runner{
		db: db, log: log, pool: llm.NewPool(), memory: call.NewMemory(db.Dir()),
		python: python.NewRuntime(filepath.Join(db.Dir(), "cache")),
	}
}

// UseEnvironment lets specs define their own models and take keys from variables. Only the command line calls it,
// before anything else.
func (rn *Runner) UseEnvironment(lookup func(string) (string, bool)) { rn.env = lookup }

// Pool returns the process's one pool of model clients, whose limits every caller shares.
func (rn *Runner) Pool() *llm.Pool { return rn.pool }
