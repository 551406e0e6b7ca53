package python

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"syscall"
	"time"

	"github.com/tetratelabs/wazero/sys"
)

// workerFlag is spelt as a flag so that a binary which forgot ServeIfWorker refuses it, rather than run as usual.
const workerFlag = "--python-worker"

// ServeIfWorker turns this process into a worker, and never returns, if it was started as one.
// main and TestMain call it first.
func ServeIfWorker() {
	if len(os.Args) != 3 || os.Args[1] != workerFlag {
		return
	}
	// A service manager signals every process of the service. Assay alone decides when its workers end.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// One thread can be lost to the scorer's loop; the other keeps watch.
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	requests := make(chan []byte, 1)
	go followParent(requests)

	ctx := context.Background()
	link := &channel{requests: requests, replies: os.Stdout}
	interpreter, err := newInterpreter(ctx, os.Args[2], link)
	if err != nil {
		quit(fault{Kind: faultQuoted, Details: [2]string{err.Error()}})
	}

	// Go cannot interrupt WebAssembly, so a collection that began during an endless loop would freeze the process,
	// followParent included. From here the collector runs only between rows.
	debug.SetGCPercent(-1)
	debug.FreeOSMemory()
	base := heapSize()
	link.betweenRows = func() {
		if heapSize() > base+8<<20 {
			runtime.GC()
		}
	}
	go limitHeap(base + memoryLimit)

	_, err = interpreter.Call(ctx)
	quit(describeEnd(err))
}

// followParent passes on the parent's requests, and ends the process when the parent's end of the pipe closes, which
// the system does however the parent dies. Requests come one at a time, so this is always reading.
func followParent(requests chan<- []byte) {
	in := bufio.NewReaderSize(os.Stdin, 64<<10)
	for {
		line, err := in.ReadBytes('\n')
		if err != nil {
			os.Exit(0)
		}
		requests <- line
	}
}

// limitHeap bounds what a scorer can make the worker hold outside the interpreter's own memory, such as open files.
func limitHeap(limit uint64) {
	for range time.Tick(100 * time.Millisecond) {
		if heapSize() > limit {
			quit(fault{Kind: faultMemory})
		}
	}
}

// heapSize does not stop the world, as runtime.ReadMemStats would.
func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// describeEnd says why the interpreter returned, which it does only by a fault.
func describeEnd(err error) fault {
	if _, exited := errors.AsType[*sys.ExitError](err); exited || err == nil {
		return fault{Kind: faultEnded}
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	// The C stack lies at the bottom of the memory, so running off it is an access out of bounds.
	if strings.Contains(cause, "stack overflow") || strings.Contains(cause, "out of bounds memory access") {
		return fault{Kind: faultDepth}
	}
	return fault{Kind: faultCrash, Details: [2]string{cause}}
}

// quit answers the request under way with a fault, and ends the process.
func quit(f fault) {
	// If this fails, the parent is gone.
	_ = json.NewEncoder(os.Stdout).Encode(reply{Fault: &f, Spent: true})
	os.Exit(1)
}
