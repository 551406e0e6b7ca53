package python

import (
	"archive/zip"
	"context"
	"crypto/rand"
	_ "embed" // for the runtime and the harness
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

const pageSize = 64 << 10

var (
	// runtimeZip holds the interpreter and its library; runtime/build.sh makes it.
	//go:embed runtime/python.zip
	runtimeZip string
	//go:embed harness.py
	harness string
)

// newInterpreter returns the function that runs the harness. Everything that Python can reach is granted here.
// What it writes to standard output and standard error is dropped, and its standard input is empty.
func newInterpreter(ctx context.Context, cacheDir string, link *channel) (api.Function, error) {
	archive, err := zip.NewReader(strings.NewReader(runtimeZip), int64(len(runtimeZip)))
	if err != nil {
		return nil, err
	}
	wasm, err := fs.ReadFile(archive, "python.wasm")
	if err != nil {
		return nil, err
	}
	cacheDir = filepath.Join(cacheDir, "compiled")
	engine, compiled, err := compile(ctx, cacheDir, wasm)
	if err != nil && os.RemoveAll(cacheDir) == nil {
		// A damaged cache would otherwise fail every start until somebody deleted it.
		engine, compiled, err = compile(ctx, cacheDir, wasm)
	}
	if err != nil {
		return nil, fmt.Errorf("compile the interpreter into %s: %w", cacheDir, err)
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return nil, err
	}

	space, err := reserve(memoryLimit)
	if err != nil {
		return nil, fmt.Errorf("reserve the interpreter's memory: %w", err)
	}
	config := wazero.NewModuleConfig().
		WithArgs("python", "-B", "-s", "-P", "-X", "utf8", "-c", harness).
		// A fixed hash seed gives a set the same order in every worker. The harness clears these variables.
		WithEnv("PYTHONHOME", "/").WithEnv("PYTHONHASHSEED", "0").
		WithFS(&files{archive: archive, link: link}).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader).
		WithStartFunctions()
	module, err := engine.InstantiateModule(experimental.WithMemoryAllocator(ctx, memory(space)), compiled, config)
	if err != nil {
		return nil, err
	}
	return module.ExportedFunction("_start"), nil
}

func compile(ctx context.Context, cacheDir string, wasm []byte) (wazero.Runtime, wazero.CompiledModule, error) {
	cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
	if err != nil {
		return nil, nil, err
	}
	engine := wazero.NewRuntimeWithConfig(ctx,
		wazero.NewRuntimeConfig().WithCompilationCache(cache).WithMemoryLimitPages(memoryLimit/pageSize))
	threads := min(runtime.GOMAXPROCS(0), maxWorkers)
	compiled, err := engine.CompileModule(experimental.WithCompilationWorkers(ctx, threads), wasm)
	return engine, compiled, err
}

// memory is the interpreter's whole address space, reserved once so that growing never copies it.
type memory []byte

func (m memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

func (m memory) Reallocate(size uint64) []byte { return m[:size] }

func (m memory) Free() {}
