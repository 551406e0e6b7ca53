//go:build unix

package extract

import (
	"errors"
	"syscall"
	"time"
)

// giveUpAccess leaves the process unable to open a file or a socket. Its limit on processor time ends it even if the
// parent, which keeps the clock, has died.
func giveUpAccess() error {
	const seconds = 2 * 60 * (timeLimit / time.Minute)
	// This fails only where a lower limit is in force already.
	_ = syscall.Setrlimit(syscall.RLIMIT_CPU, &syscall.Rlimit{Cur: uint64(seconds), Max: uint64(seconds)})
	return errors.Join(
		syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}),
		syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{}),
	)
}
