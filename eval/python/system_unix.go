//go:build unix

package python

import "syscall"

// ownProcessGroup keeps the terminal's Ctrl-C from a worker.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// reserve returns zeroed memory that takes no room until it is used.
func reserve(size int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
}
