package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/plan"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/jobs"
	"assay/store"
)

// taskFile is a task file with the place that its paths are relative to.
type taskFile struct {
	*plan.File
	path string
}

func readTaskFile(path string) (*taskFile, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, exitError{exitBadInput, err}
	}
	file, err := plan.Parse(content)
	if err != nil {
		return nil, inFile(path, err)
	}
	file.Spec.Name = cmp.Or(strings.TrimSpace(file.Spec.Name), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return &taskFile{File: file, path: path}, nil
}

// inFile puts a file's path before each of the problems in err. Other errors pass through.
func inFile(path string, err error) error {
	problems := slices.Clone(eval.ProblemsIn(err))
	if problems == nil {
		return err
	}
	for i, problem := range problems {
		problems[i] = eval.Problem{Field: path, Message: problem.Placed()}
	}
	return problems
}

func (f *taskFile) locate(err error) error { return inFile(f.path, f.Locate(err)) }

func (f *taskFile) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}

// submit stores the sets that the task names, and checks the spec that then refers to them.
func (f *taskFile) submit(p *process, at place, sub store.Submission) (_ *eval.Frozen, err error) {
	if sub.Spec, err = f.withSets(p, at); err != nil {
		return nil, err
	}
	if err := f.readTools(&sub.Spec); err != nil {
		return nil, f.locate(err)
	}
	frozen, err := at.check(p.ctx, f, sub)
	return frozen, cmp.Or(reuseRefusal(sub.Reuse, frozen, err), f.locate(err))
}

// withSets returns the spec with the name of a stored set in place of each path.
func (f *taskFile) withSets(p *process, at place) (eval.Spec, error) {
	spec := f.Spec
	options := sheet.Options{
		Sheet: spec.Sheet, HeaderRow: spec.HeaderRow, Encoding: spec.Encoding, RowsKey: spec.RowsKey,
		Roles: spec.Columns, PassageSeparator: spec.PassageSeparator, Turns: spec.Turns,
	}
	spec.Sheet, spec.HeaderRow, spec.Encoding, spec.RowsKey = "", 0, "", ""
	spec.Columns, spec.PassageSeparator, spec.Turns = eval.Roles{}, "", ""
	if len(spec.Sets) > eval.MaxTaskSets {
		return spec, nil // plan.Check refuses it, with nothing read in vain
	}
	spec.Sets = nil
	for i, name := range f.Spec.Sets {
		path := f.resolve(name)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return spec, f.locate(eval.Invalid(fmt.Sprintf("sets[%d]", i), "There is no file %s to read.", path))
		}
		set, err := at.importSet(p.ctx, jobs.Upload{Path: path, FileName: filepath.Base(path), Options: options})
		if err != nil {
			return spec, inFile(path, err)
		}
		if set.Skipped.Count > 0 {
			p.tell(text.New("%s: Skipped for an empty query: %s.", name, set.Skipped))
		}
		for _, note := range set.Notes {
			p.tell(text.New("%s: %s", name, note))
		}
		spec.Sets = append(spec.Sets, set.Name)
	}
	return spec, nil
}

// readTools puts the text of each file of tools in place of its path.
func (f *taskFile) readTools(spec *eval.Spec) error {
	var problems eval.Problems
	read := func(field string, a *eval.App) {
		if path := app.ToolsPath(*a); path != "" {
			content, err := os.ReadFile(f.resolve(path))
			if a.Tools = string(content); err != nil {
				problems.Add(field+".tools", "There is no file %s to read.", f.resolve(path))
			} else if eval.Blank(a.ToolsText()) || app.ToolsPath(*a) != "" {
				problems.Add(field+".tools", "The file %s must hold a JSON list of tools.", f.resolve(path))
			}
		}
	}
	read("app", &spec.App)
	spec.Compare.Variants = slices.Clone(spec.Compare.Variants)
	for i := range spec.Compare.Variants {
		read(fmt.Sprintf("compare.variants[%d].app", i), &spec.Compare.Variants[i].App)
	}
	return problems.Err()
}

func (f *taskFile) pinDocuments(ctx context.Context, at *local, spec *eval.Spec) error {
	var problems eval.Problems
	versions := map[string]int64{}
	pin := func(field string, k *eval.Knowledge) {
		if k == nil || k.Path == "" {
			return
		}
		if k.Version = versions[k.Path]; k.Version != 0 {
			return
		}
		version, err := at.pinPath(ctx, f.resolve(k.Path))
		k.Version, versions[k.Path] = version, version
		problems.Nest(field+".knowledge.path", err)
	}
	pin("app", spec.App.Knowledge)
	for i, variant := range spec.Compare.Variants {
		pin(fmt.Sprintf("compare.variants[%d].app", i), variant.App.Knowledge)
	}
	return problems.Err()
}
