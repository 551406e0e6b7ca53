//go:build linux

// Command benchmark times the real assay binary against a fake provider in another process, and promptfoo on
// the same work where it is installed. Run it from the repository's root: go run ./cmd/benchmark
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// bench is one run of the benchmark.
type bench struct {
	// dir holds the binary and all the data. It should be on the kind of disk that Assay would use.
	dir       string
	promptfoo string
	provider  string
}

type part struct {
	name string
	run  func(*bench) error
}

var parts = []part{
	{"start", (*bench).oneRow},
	{"throughput", (*bench).throughput},
	{"chunks", (*bench).manyChunks},
	{"latency", (*bench).slowProvider},
	{"python", (*bench).python},
	{"growth", (*bench).growth},
}

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "run only the parts whose name matches this `pattern`")
	promptfoo := flag.String("promptfoo", "promptfoo", "promptfoo's `command`; empty to leave it out")
	provider := flag.Bool("provider", false, "internal: be the fake provider")
	isolated := flag.String("isolated", "", "internal: the prepared `folder`, in a network of its own")
	flag.Parse()
	var err error
	switch {
	case *provider:
		err = serveProvider()
	case *isolated != "":
		err = (&bench{dir: *isolated, promptfoo: *promptfoo}).runIsolated(*only)
	default:
		err = prepare(*only, *promptfoo)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// prepare builds Assay while the network is still there.
func prepare(only, promptfoo string) error {
	dir, err := os.MkdirTemp("", "assay-benchmark-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if output, err := exec.Command("go", "build", "-o", filepath.Join(dir, "assay"), "./cmd/assay").CombinedOutput(); err != nil {
		return fmt.Errorf("build assay: %w\n%s", err, output)
	}
	path, err := exec.LookPath(promptfoo)
	if err != nil {
		fmt.Println("promptfoo was not found, so it is left out.")
		return (&bench{dir: dir}).run(only)
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	return isolate("-isolated", dir, "-only", only, "-promptfoo", path)
}

func (b *bench) runIsolated(only string) error {
	if err := raiseLoopback(); err != nil {
		return fmt.Errorf("bring up the loopback interface: %w", err)
	}
	return b.run(only)
}

func (b *bench) run(only string) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	stop, err := b.startProvider()
	if err != nil {
		return err
	}
	defer stop()
	var errs []error
	for _, p := range parts {
		if !pattern.MatchString(p.name) {
			continue
		}
		fmt.Printf("\n%s\n", p.name)
		if err := p.run(b); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", p.name, err))
		}
	}
	return errors.Join(errs...)
}

// show prints one line of results.
func show(what, format string, args ...any) {
	fmt.Printf("  %-52s %s\n", what, fmt.Sprintf(format, args...))
}
