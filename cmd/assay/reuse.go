package main

import (
	"strings"

	"assay/eval"
	"assay/jobs/run"
)

// reuseName returns the task that --reuse names, or "".
func (c *runCommand) reuseName() string {
	if c.Reuse == nil {
		return ""
	}
	return strings.TrimSpace(*c.Reuse)
}

// checkReuse refuses what is wrong with --reuse before anything is stored.
func (c *runCommand) checkReuse() error {
	switch {
	case c.Reuse == nil:
		return nil
	case c.reuseName() == "":
		return eval.Invalid("--reuse", "Give the name of an earlier task, or “last”.")
	case c.Try != nil:
		return eval.Invalid("--try", "A trial reuses nothing. Leave out --reuse.")
	}
	return nil
}

// reuseRefusal returns the problem with --reuse in what checking a task gave, if there is one.
func reuseRefusal(reuse string, frozen *eval.Frozen, err error) error {
	for _, problem := range eval.ProblemsIn(err) {
		if problem.Field == run.FieldReuse {
			return eval.Invalid("--reuse", "%s", problem.Message)
		}
	}
	if err == nil && reuse != "" && frozen.Reuses == nil {
		return eval.Invalid("--reuse", "The server is too old to reuse an earlier task. Upgrade it.")
	}
	return nil
}
