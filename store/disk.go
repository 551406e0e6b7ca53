package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"assay/eval/text"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// DiskFault is why a folder cannot be written to. Its text is written for users, and shows no path.
type DiskFault text.Message

// The faults that whoever runs Assay can put right.
var (
	DiskFull = DiskFault(text.New("The disk that Assay writes to is full. " +
		"Free some space on it, then try again. Everything saved before is kept."))
	DiskReadOnly = DiskFault(text.New("The folder that Assay writes to is read-only, or it or its files belong to another user. " +
		"Give Assay permission to write there, then start it again."))
	// DiskRefused is for a write of which SQLite does not pass on the system's reason.
	DiskRefused = DiskFault(text.New("The disk that Assay writes to refused a write: it is full, over a quota or a limit on " +
		"file size, or failing. Check it, then try again. Everything saved before is kept."))
)

// Words returns what users are told.
func (f DiskFault) Words() text.Message { return text.Message(f) }

func (f DiskFault) Error() string { return f.Words().String() }

// The codes by which Windows says that a disk is full.
const (
	windowsHandleDiskFull = syscall.Errno(39)
	windowsDiskFull       = syscall.Errno(112)
)

// DiskFaultIn returns the fault of a disk that lies behind an error, if one does. A refused permission counts only
// inside dir, if one is given, because elsewhere it may be about reading a user's file.
func DiskFaultIn(err error, dir string) (DiskFault, bool) {
	if fault, ok := errors.AsType[DiskFault](err); ok {
		return fault, true
	}
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return sqliteFault(cause.Code())
	}
	file, ok := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		runtime.GOOS == "windows" && (errors.Is(err, windowsDiskFull) || errors.Is(err, windowsHandleDiskFull)):
		return DiskFull, true
	case errors.Is(err, syscall.EFBIG):
		return DiskRefused, true
	case errors.Is(err, syscall.EROFS), ok && errors.Is(file, fs.ErrPermission) && inFolder(dir, file.Path):
		return DiskReadOnly, true
	}
	return DiskFault{}, false
}

func sqliteFault(code int) (DiskFault, bool) {
	const primaryCode = 0xff
	switch {
	case code == sqlite3.SQLITE_FULL:
		return DiskFull, true
	case code&primaryCode == sqlite3.SQLITE_READONLY:
		return DiskReadOnly, true
	case code == sqlite3.SQLITE_IOERR_WRITE, code == sqlite3.SQLITE_IOERR_FSYNC, code == sqlite3.SQLITE_IOERR_SHMSIZE:
		return DiskRefused, true
	}
	return DiskFault{}, false
}

// inFolder reports whether path is dir, lies in it, or is a folder above it that would have to be created.
func inFolder(dir, path string) bool {
	if dir == "" {
		return false
	}
	dir, dirErr := filepath.Abs(dir)
	path, pathErr := filepath.Abs(path)
	dir, path = dir+string(filepath.Separator), path+string(filepath.Separator)
	return dirErr == nil && pathErr == nil && (strings.HasPrefix(path, dir) || strings.HasPrefix(dir, path))
}

// openingFault names the cause when SQLite cannot open a database that exists: it may not use the file, or may not
// create its log beside it. Where it may not repair a log that a crash left with only a header, it reports a locking fault.
func openingFault(err error) error {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && (cause.Code() == sqlite3.SQLITE_CANTOPEN || cause.Code() == sqlite3.SQLITE_PROTOCOL) {
		return DiskReadOnly
	}
	return err
}
