package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3/database"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite's own wait for a lock cannot be canceled, so it is short and whenFree repeats it.
// On macOS only a full fsync empties the drive's cache.
const connectionSettings = "_txlock=immediate&_busy_timeout=100&_synchronous=FULL&_pragma=fullfsync(1)&_foreign_keys=1"

// smallestPage bounds a database's size from below. SQLite takes a file of one byte for an
// empty database, and would overwrite it.
const smallestPage = 512

const foreignFile = "not a lode database, so it was left as it is; name another file with --db"

// sqliteFile is the backend of an SQLite database.
type sqliteFile struct{ path string }

func openSQLite(path string, create bool) (*sql.DB, backend, error) {
	if err := checkFile(path, create); err != nil {
		return nil, nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, nil, err
	}
	// Left to itself, SQLite would make read-only files beside such a database, which stop later writes.
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		if cause := checkChangeable(resolved); cause != nil {
			db, file := openReadOnly(path, resolved, cause)
			return db, file, nil
		}
	}
	mode := "rw"
	if create {
		mode = "rwc"
	}
	db, err := sql.Open("sqlite", fileAddress(absolute, "mode="+mode+"&"+connectionSettings))
	if err != nil {
		return nil, nil, err
	}
	// SQLite has one writer at a time, and goroutines queue more cheaply for a connection than for its lock.
	db.SetMaxOpenConns(1)
	return db, sqliteFile{path}, nil
}

func fileAddress(absolute, settings string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings}
	return address.String()
}

// checkChangeable needs no more of the folder than that it has the log.
func checkChangeable(resolved string) error {
	if err := checkWritable(resolved); err != nil || exists(resolved+"-wal") {
		return err
	}
	return checkWritable(filepath.Dir(resolved))
}

func (sqliteFile) dialect() dialect {
	return dialect{
		migrations: database.DialectSQLite3, setUp: "PRAGMA journal_mode = WAL", tables: "SELECT name FROM sqlite_schema",
		marker: func(int) string { return "?" }, rowsPerInsert: 1, foreign: foreignFile,
		now: "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
	}
}

func (sqliteFile) try(access func() error) error { return access() }

func (sqliteFile) checkSight(*sql.DB) error { return nil }

func (sqliteFile) leaseClock() string { return "$2" }

func (f sqliteFile) warning() string {
	system := networkSystem(f.path)
	if system == "" {
		return ""
	}
	return fmt.Sprintf("warning: %s is on a network file system (%s), where use from two hosts at once damages it; "+
		"give --db a file on a local disk, or a postgres:// address", f.path, system)
}

// begin locks the whole file.
func (f sqliteFile) begin(db *sql.DB, _ int64) (tx transaction, err error) {
	if tx.Tx, err = db.Begin(); err == nil {
		err = tx.QueryRow("SELECT " + f.dialect().now).Scan(&tx.now)
	}
	return tx, err
}

func (sqliteFile) commit(tx transaction, _ int64, _ string) error { return tx.Commit() }

func (f sqliteFile) presence() (*presence, error) {
	path, err := filepath.EvalSymlinks(f.path)
	return newPresence(path+"-worker-", true), err
}

// checkFile names the mistakes in a path for which SQLite has only "unable to open".
func checkFile(path string, create bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !create:
		return ErrNotFound
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return refuse(path, "its folder does not exist")
		}
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular(), info.Size() > 0 && info.Size() < smallestPage:
		return refuse(path, foreignFile)
	}
	return nil
}

// resultCode returns SQLite's primary result code for err, and SQLITE_OK if it is not from SQLite.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func (sqliteFile) obstacle(err error) obstacle {
	if resultCode(err) == sqlite3.SQLITE_BUSY || errors.Is(err, errChanged) {
		return locked
	}
	return none
}

func (f sqliteFile) explain(err error) error {
	switch resultCode(err) {
	case sqlite3.SQLITE_OK:
		return err
	case sqlite3.SQLITE_NOTADB:
		return refuse(f.path, foreignFile)
	case sqlite3.SQLITE_BUSY:
		return explainLocked(f.path, err)
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return explainReadOnly(f.path, err)
	case sqlite3.SQLITE_FULL:
		return fmt.Errorf("%s: the disk is full, so nothing was changed; make room and try again: %w", f.path, err)
	case sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%s: cannot be read or written; the disk may be full or a quota reached: %w", f.path, err)
	case sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%s: the file is damaged, perhaps by a copy made while it was in use: %w", f.path, err)
	default:
		return fmt.Errorf("%s: %w", f.path, err)
	}
}
