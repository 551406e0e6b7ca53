package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/jobs/run"
)

// againstFile returns the path that --against gives, or "" if it names a task.
func (c *runCommand) againstFile() string {
	if c.Against != nil && strings.EqualFold(filepath.Ext(*c.Against), ".jsonl") {
		return *c.Against
	}
	return ""
}

// checkAgainst refuses what is wrong with --against before anything is stored.
func (c *runCommand) checkAgainst() error {
	switch {
	case c.Against == nil:
		return nil
	case strings.TrimSpace(*c.Against) == "":
		return eval.Invalid("--against", "Give the name of an earlier task, “last”, or a JSONL file.")
	case c.Try != nil:
		return eval.Invalid("--try", "A trial is compared with nothing. Leave out --against.")
	case c.againstFile() == "":
		return nil
	}
	earlier, err := os.Stat(*c.Against)
	if err != nil || earlier.IsDir() {
		return eval.Invalid("--against", "There is no file %s to read. Write one with --out first.", *c.Against)
	}
	overwrites := func(path string) bool {
		out, err := os.Stat(path)
		return err == nil && os.SameFile(earlier, out)
	}
	if len(c.FailOnRegression) > 0 && slices.ContainsFunc(c.Out, overwrites) {
		return eval.Invalid("--out", "%s holds the earlier results. If a run that missed the gate replaced them, the next would "+
			"pass. Write to another file, and move it over this one when the gate is met.", *c.Against)
	}
	return nil
}

// setAgainst gives a checked task its earlier one, and returns its frozen spec with that.
func (c *runCommand) setAgainst(p *process, at place, frozen *eval.Frozen) (*eval.Frozen, error) {
	name, fileID := strings.TrimSpace(*c.Against), int64(0)
	if path := c.againstFile(); path != "" {
		var err error
		if fileID, err = at.importEarlier(p.ctx, path, frozen); err != nil {
			return nil, inFile(path, err)
		}
		name = ""
	}
	frozen, err := at.against(p.ctx, name, fileID)
	problems := eval.ProblemsIn(err)
	switch {
	case problems.Has(run.FieldUnrelated) && len(c.FailOnRegression) > 0:
		// A gate with no paired row is missed. That is known already, so nothing is paid for.
		return nil, exitError{exitGateMissed, text.Errorf("Gate missed: %s", problems[0].Message)}
	case problems != nil:
		return nil, eval.Invalid("--against", "%s", problems[0].Message)
	case err == nil && frozen.Against == nil:
		return nil, eval.Invalid("--against", "The server is too old to compare with an earlier task. Upgrade it.")
	}
	return frozen, err
}
