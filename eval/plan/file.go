package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/eval"
	"assay/eval/text"
)

// File is a task file that has been read.
type File struct {
	Spec eval.Spec
	// lines maps the path of each key and list entry, such as "scorers[1].prompt", to its line.
	lines map[string]int
}

// Parse reads a task file, in YAML or JSON. Its error is eval.Problems, each with its line.
func Parse(source []byte) (*File, error) {
	root, err := document(asYAML(source))
	if err != nil {
		return nil, err
	}
	file := &File{lines: map[string]int{}}
	walk := walker{lines: file.lines}
	walk.value(root, reflect.TypeFor[eval.Spec](), "")
	if walk.problems != nil {
		return nil, walk.problems
	}
	if err := root.Decode(&file.Spec); err != nil {
		return nil, parserProblem(err)
	}
	for i := range file.Spec.Compare.Variants {
		variant := &file.Spec.Compare.Variants[i]
		variant.Clear = append(variant.Clear, walk.emptyKeys(fmt.Sprintf("compare.variants[%d].app", i))...)
	}
	return file, nil
}

func document(source []byte) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, eval.Invalid("", "The task is empty.")
	} else if err != nil {
		return nil, parserProblem(err)
	}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, parserProblem(err)
	} else if err == nil && !isEmpty(second.Content[0]) {
		return nil, eval.Invalid("", "line %d: A task file holds one task; remove the second document.", second.Line)
	}
	return first.Content[0], nil
}

// parserProblem quotes the YAML parser's own words.
func parserProblem(err error) error {
	return eval.Problems{{Message: text.Verbatim(strings.TrimPrefix(err.Error(), "yaml: "))}}
}

// Locate gives each problem in err the line of its field. Other errors pass through.
func (f *File) Locate(err error) error {
	problems := slices.Clone(eval.ProblemsIn(err))
	if problems == nil {
		return err
	}
	for i, problem := range problems {
		for path := problem.Field; path != ""; path = path[:max(strings.LastIndexAny(path, ".["), 0)] {
			if line, ok := f.lines[path]; ok {
				problems[i].FileLine = line
				break
			}
		}
	}
	return problems
}
