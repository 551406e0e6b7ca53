package webtest

import (
	"os"
	"path/filepath"
	"testing"

	"assay/eval"
	"assay/jobs"
	"assay/store"
)

// ImportSet makes a set from the text of a CSV file.
func (s *Site) ImportSet(t testing.TB, workspace store.Workspace, name, csv string) eval.Set {
	t.Helper()
	path := filepath.Join(t.TempDir(), "set.csv")
	Check(t, os.WriteFile(path, []byte(csv), 0o600))
	imported, err := s.Jobs.Imports.FromFile(t.Context(), workspace, jobs.Upload{Path: path, FileName: name + ".csv", Name: name})
	Check(t, err)
	return imported.Set
}

// RunTask starts a task, and returns it once it is at rest.
func (s *Site) RunTask(t testing.TB, workspace store.Workspace, spec eval.Spec) eval.Task {
	t.Helper()
	id, err := s.Jobs.Start(t.Context(), workspace, store.Submission{Spec: spec})
	Check(t, err)
	task, err := s.Jobs.Wait(t.Context(), workspace, id)
	Check(t, err)
	return task
}
