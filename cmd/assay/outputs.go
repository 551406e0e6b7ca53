package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"assay/eval"
	"assay/eval/text"
)

// checkOutputs finds out before anything is paid for whether the results can be written, and overwrite no input.
func checkOutputs(paths []string, file *taskFile) error {
	for _, path := range paths {
		if _, err := eval.ParseFormat(filepath.Ext(path)); err != nil {
			return eval.Invalid("--out", "The name %s must end in .xlsx, .csv or .jsonl; or, for the summary, in .html, .md or .xml.", path)
		}
		if existing, err := os.Stat(path); err == nil {
			if existing.IsDir() {
				return eval.Invalid("--out", "%s is a folder.", path)
			}
			for _, set := range file.Spec.Sets {
				if input, err := os.Stat(file.resolve(set)); err == nil && os.SameFile(existing, input) {
					return eval.Invalid("--out", "%s is one of the task's sets. Write the results to another file.", path)
				}
			}
		}
		probe, err := createBeside(path)
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
		if err != nil {
			return eval.Invalid("--out", "%s cannot be written: %v", path, err)
		}
	}
	return nil
}

func createBeside(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.Create(fmt.Sprintf("%s.%d.part", path, os.Getpid()))
}

// writeOutputs replaces each file only once its successor is whole.
func writeOutputs(paths []string, write func(*os.File, eval.Format) error) error {
	var errs []error
	for _, path := range paths {
		if err := writeOutput(path, write); err != nil {
			errs = append(errs, text.Errorf("write %s: %w", path, err))
		}
	}
	return text.Join(errs...)
}

func writeOutput(path string, write func(*os.File, eval.Format) error) error {
	format, err := eval.ParseFormat(filepath.Ext(path))
	if err != nil {
		return err
	}
	if format == eval.XLSX {
		// excelize holds a 32 MB buffer, and by default the collector would let as much garbage pile up beside it.
		defer debug.SetGCPercent(debug.SetGCPercent(20))
		debug.FreeOSMemory()
	}
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := text.Join(write(file, format), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
