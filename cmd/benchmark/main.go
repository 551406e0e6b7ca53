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
	"runtime"
	"runtime/debug"
	"strings"
)

// bench is one run of the benchmark.
type bench struct {
	// dir holds the binary and all the data. It should be on the kind of disk that Assay would use.
	dir       string
	promptfoo string
	provider  string
	// rows is the size of the scene, which the first part that needs it builds.
	rows  int
	scene *scene
}

// The runs come first: Linux counts a child's peak memory from its parent's, and the scene makes this process big.
// The scene's server lies idle from scene-delete until scene-rest.
var parts = []struct {
	name string
	run  func(*bench)
}{
	{"run-start", (*bench).oneRow},
	{"run-throughput", (*bench).throughput},
	{"run-workbook", (*bench).toWorkbook},
	{"run-chunks", (*bench).manyChunks},
	{"run-latency", (*bench).slowProvider},
	{"run-rate-limit", (*bench).rateLimit},
	{"run-conversations", (*bench).conversations},
	{"run-python", (*bench).python},
	{"run-check-judges", (*bench).checkJudges},
	{"run-growth", (*bench).growth},
	{"scene-report", inScene((*scene).report)},
	{"scene-pages", inScene((*scene).pages)},
	{"scene-filters", inScene((*scene).filters)},
	{"scene-annotators", inScene((*scene).annotators)},
	{"scene-files", inScene((*scene).files)},
	{"scene-features", inScene((*scene).features)},
	{"scene-second-run", inScene((*scene).secondRun)},
	{"scene-check-judge", inScene((*scene).checkJudge)},
	{"scene-improve-judge", inScene((*scene).improveJudge)},
	{"scene-delete", inScene((*scene).deletion)},
	{"idle", (*bench).idle},
	{"browser", (*bench).browser},
	{"long-cells", (*bench).longCells},
	{"knowledge", (*bench).knowledge},
	{"documents", (*bench).documents},
	{"questions", (*bench).writeQuestions},
	{"scene-rest", inScene((*scene).rest)},
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	only := flag.String("only", "", "run only the parts whose name matches this `pattern`")
	flag.StringVar(&b.promptfoo, "promptfoo", "promptfoo", "promptfoo's `command`; empty to leave it out")
	flag.IntVar(&b.rows, "rows", 100_000, "rows of the big task in the scene parts; the targets are for the default")
	provider := flag.Bool("provider", false, "internal: be the fake provider")
	flag.StringVar(&b.dir, "isolated", "", "internal: the prepared `folder`, in a network of its own")
	flag.Parse()
	err := try(func() {
		switch {
		case *provider:
			check(serveProvider())
		case b.dir != "":
			check(raiseLoopback())
			b.run(*only)
		default:
			b.prepare(*only)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
}

// prepare builds Assay while the network is still there.
func (b *bench) prepare(only string) {
	b.dir = must(os.MkdirTemp("", "assay-benchmark-"))
	defer os.RemoveAll(b.dir)
	build := exec.Command("go", "build", "-o", b.binary(), "./cmd/assay")
	build.Stderr, build.Env = os.Stderr, append(os.Environ(), "CGO_ENABLED=0") // as it is released
	check(build.Run())
	path, err := exec.LookPath(b.promptfoo)
	if err != nil {
		fmt.Println("promptfoo was not found, so it is left out.")
		b.promptfoo = ""
		b.run(only)
		return
	}
	check(isolate("-isolated", b.dir, "-only", only, "-rows", fmt.Sprint(b.rows), "-promptfoo", must(filepath.Abs(path))))
}

func (b *bench) binary() string { return filepath.Join(b.dir, "assay") }

func (b *bench) run(only string) {
	pattern := must(regexp.Compile(only))
	defer b.startProvider()()
	var errs []error
	for _, p := range parts {
		if pattern.MatchString(p.name) {
			fmt.Printf("\n%s\n", p.name)
			if err := try(func() { b.runPart(p.name, p.run) }); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", p.name, err))
			}
		}
	}
	if b.scene != nil {
		b.scene.stop()
	}
	fmt.Printf("\nTargets missed: %d\n", missed)
	check(errors.Join(errs...))
}

func (b *bench) runPart(name string, run func(*bench)) {
	if b.scene != nil && b.scene.running != 0 && !strings.HasPrefix(name, "scene") {
		b.scene.leave()
	}
	// A child's peak memory counts from its parent's.
	debug.FreeOSMemory()
	resetPeak(os.Getpid())
	run(b)
}

// check ends the part on an error: after one, its figures would mean nothing.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// expect ends the part unless a count shows that the work was done.
func expect(what string, got, want int64) {
	if got != want {
		check(fmt.Errorf("%s: %d, and not %d", what, got, want))
	}
}

// try returns the error with which check ended do.
func try(do func()) (err error) {
	defer func() {
		cause := recover()
		if _, bug := cause.(runtime.Error); bug {
			panic(cause)
		} else if cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	do()
	return nil
}
