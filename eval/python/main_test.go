package python

import (
	"errors"
	"log"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/eval/python/pythontest"
)

// cacheDir is shared by the tests, so that the interpreter is compiled once.
var cacheDir string

func TestMain(m *testing.M) {
	ServeIfWorker()
	serveIfParent()
	var err error
	if cacheDir, err = pythontest.CacheDir(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// patientRuntime has limits that a busy machine does not reach.
func patientRuntime() *Runtime {
	r := NewRuntime(cacheDir)
	r.RowLimit, r.loadLimit = time.Minute, time.Minute
	return r
}

func newProgram(t testing.TB, r *Runtime, code string) *Program {
	t.Helper()
	p := r.NewProgram(code)
	t.Cleanup(p.Close)
	return p
}

// obedient is a scorer whose body is the row's output, so that one worker can serve a whole table of cases.
// Its frames are not the scorer's, so every exception is on line 5.
const obedient = `import textwrap
def score(row):
    scope = {"row": row}
    exec("def body():\n" + textwrap.indent(row["output"], " "), scope)
    return scope["body"]()
`

func output(text string) map[string]any { return map[string]any{"output": text} }

func wantScore(t *testing.T, p *Program, row map[string]any, want Result) {
	t.Helper()
	if got, err := p.Run(t.Context(), row); err != nil || got != want {
		t.Errorf("Run(%.200v) = %.200v, %v; want %.200v", row, got, err, want)
	}
}

func wantFault(t *testing.T, err error, line int, text string) {
	t.Helper()
	fault, ok := errors.AsType[*CodeError](err)
	if !ok || fault.Line != line || !strings.Contains(fault.Message.String(), text) {
		t.Errorf("got error %v; want a CodeError on line %d with %q", err, line, text)
	}
}

func builtWithRace() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
