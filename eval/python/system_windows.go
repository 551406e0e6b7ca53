package python

import "syscall"

// ownProcessGroup keeps the console's Ctrl-C from a worker.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// reserve returns zeroed memory.
func reserve(size int) ([]byte, error) { return make([]byte, size), nil }
