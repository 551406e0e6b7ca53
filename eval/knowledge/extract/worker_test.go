package extract

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const confinedFlag = "--confined"

// serveIfConfined plays a parser that misbehaves in the way that its argument names.
func serveIfConfined() {
	if len(os.Args) != 3 || os.Args[1] != confinedFlag {
		return
	}
	if err := confine(); err != nil {
		reply("", err)
	}
	if os.Args[2] == "memory" {
		hoard := make([]byte, memoryLimit+1)
		<-time.After(time.Minute) // the watch ends the process long before
		reply(fmt.Sprint("kept ", len(hoard), hoard[0]), nil)
	}
	_, fileErr := os.Open(os.Args[0])
	_, socketErr := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	reply(fmt.Sprintf("no file: %v, no socket: %v", errors.Is(fileErr, syscall.EMFILE), errors.Is(socketErr, syscall.EMFILE)), nil)
}

func TestAWorkerIsConfined(t *testing.T) {
	for attempt, want := range map[string]string{"memory": "needs more memory", "access": "no file: true, no socket: true"} {
		if attempt == "access" && runtime.GOOS == "windows" {
			continue
		}
		got, err := exec.CommandContext(t.Context(), os.Args[0], confinedFlag, attempt).Output()
		if err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s: got %s, %v", attempt, got, err)
		}
	}
}
