// Package store keeps everything in one SQLite file. It holds the migrations and every line of SQL.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"assay/eval/text"

	_ "modernc.org/sqlite" // the driver
)

// FileName is the database's name in the data directory.
const FileName = "assay.db"

const (
	busyMilliseconds = "5000"
	// Every write waits during a checkpoint of the write-ahead log, so one is made every 8 MB rather than 16.
	writerOptions = "_busy_timeout=" + busyMilliseconds + "&_pragma=page_size(16384)&_journal_mode=WAL&_synchronous=FULL" +
		"&_foreign_keys=1&_txlock=immediate&_dqs=0&_pragma=secure_delete(1)" +
		"&_pragma=journal_size_limit(67108864)&_pragma=wal_autocheckpoint(512)"
	readerOptions = "mode=ro&_dqs=0&_busy_timeout=" + busyMilliseconds
	maxReaders    = 8
)

// DB is a data directory's database.
type DB struct {
	dir string
	// SQLite allows one writer. Queueing for a single connection is fair, where its busy handler is not.
	write *sql.DB
	read  *preparedPool

	saver       *saver
	caches      caches
	searchFiles searchFiles
	// keyCreation is held while the key file is created, so that two saves at once do not each create one.
	keyCreation sync.Mutex
	// indexing is held while a version of a knowledge base is made or purged.
	indexing sync.Mutex
	// embedding holds the channels of Index.EmbeddingLock.
	embedding sync.Map
	// editingSets holds, by set, the channel that its VersionWriter locks.
	editingSets sync.Map
}

// Open opens the database in dir, creating both if need be, and brings it to this release's format.
func Open(ctx context.Context, dir string) (*DB, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	// SQLite would create the file for all to read. Its log files take the permissions that it finds here.
	if err := createPrivate(filepath.Join(dir, FileName)); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("create the database: %w", err)
	}
	db := &DB{dir: dir, caches: newCaches(), searchFiles: searchFiles{dir: dir}}
	if db.write, err = connect(filepath.Join(dir, FileName), writerOptions, 1); err != nil {
		return nil, err
	}
	readers, err := connect(filepath.Join(dir, FileName), readerOptions, maxReaders)
	if err != nil {
		return nil, errors.Join(err, db.write.Close())
	}
	db.read = &preparedPool{DB: readers, statements: map[string]*sql.Stmt{}}
	db.read.SetConnMaxIdleTime(time.Minute)
	db.saver = newSaver(db)
	if err := db.migrate(ctx); err != nil {
		return nil, text.Join(text.Errorf("open %s: %w", filepath.Join(dir, FileName), openingFault(err)), db.Close())
	}
	if err := db.fillSubjects(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("upgrade the annotations: %w", err), db.Close())
	}
	return db, nil
}

func connect(path, options string, connections int) (*sql.DB, error) {
	// A Windows path needs the leading slash too.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	pool, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

// Dir returns the data directory.
func (db *DB) Dir() string { return db.dir }

// Close closes the database. The writer goes last, so that it checkpoints the write-ahead log.
func (db *DB) Close() error {
	db.searchFiles.discardAll()
	err := db.read.Close()
	// A reader whose query was cancelled closes a moment later. If it closed last, the log would stay beside the file.
	for limit := time.Now().Add(time.Second); db.read.Stats().OpenConnections > 0 && time.Now().Before(limit); {
		time.Sleep(time.Millisecond)
	}
	return errors.Join(err, db.write.Close())
}

// Workspace is the database as one workspace sees it. Nothing reached through it belongs to another.
type Workspace struct {
	db *DB
	ID int64
	// edit is set by Editing.
	edit Edit
}

// DefaultWorkspaceID is the workspace that exists from the first start.
const DefaultWorkspaceID = 1

// In scopes the database to a workspace.
func (db *DB) In(workspaceID int64) Workspace { return Workspace{db: db, ID: workspaceID} }
