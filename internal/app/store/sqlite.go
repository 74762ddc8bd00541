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

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/lode/lode"
)

// clockSQL is the database's time in milliseconds since 1970.
const clockSQL = "CAST(unixepoch('subsec') * 1000 AS INTEGER)"

// SQLite's own wait for a lock cannot be canceled, so it is short and whenFree repeats it.
const connectionSettings = "_txlock=immediate&_busy_timeout=100&_synchronous=FULL&_foreign_keys=1"

// smallestPage bounds a database's size from below. SQLite takes a file of one byte for an
// empty database, and would overwrite it.
const smallestPage = 512

// Open opens the SQLite database at path, which it creates or upgrades as needed.
// A file of another program or of a newer lode is refused and left as it is.
func Open(ctx context.Context, path string) (*Store, error) { return open(ctx, path, true) }

// OpenExisting is like [Open], but returns ErrNotFound instead of creating a database.
func OpenExisting(ctx context.Context, path string) (*Store, error) { return open(ctx, path, false) }

func open(ctx context.Context, path string, create bool) (*Store, error) {
	if err := checkFile(path, create); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	mode := "rw"
	if create {
		mode = "rwc"
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "mode=" + mode + "&" + connectionSettings,
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	// SQLite has one writer at a time, and goroutines queue more cheaply for a connection than for its lock.
	db.SetMaxOpenConns(1)
	s := &Store{LeaseTime: defaultLeaseTime, db: db, path: path}
	if err := s.upgrade(ctx, create); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// checkFile names the mistakes in a path for which SQLite has only "unable to open".
func checkFile(path string, create bool) error {
	if scheme, _, isAddress := strings.Cut(path, "://"); isAddress {
		// The rest of an address may hold a password.
		return refuse(scheme+"://…", "a database server is not supported yet; give the path of an SQLite file")
	}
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
		return refuseForeign(path)
	}
	// SQLite would open it to read, and leave read-only files beside it that stop later writes.
	if err := checkWritable(path, info); err != nil {
		return explainReadOnly(path, err)
	}
	return nil
}

func explainReadOnly(path string, cause error) error {
	return fmt.Errorf("%s: the database and its folder must be writable, even to read it: %w", path, cause)
}

func refuse(path, reason string) error {
	return &lode.InputError{Path: []string{path}, Reason: reason}
}

func refuseForeign(path string) error {
	return refuse(path, "not a lode database, so it was left as it is; name another file with --db")
}

// resultCode returns SQLite's primary result code for err, and SQLITE_OK if it is not from SQLite.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func isBusy(err error) bool { return resultCode(err) == sqlite3.SQLITE_BUSY }

// explain adds the file and the likely cause to an error from SQLite.
func (s *Store) explain(err error) error {
	switch resultCode(err) {
	case sqlite3.SQLITE_OK:
		return err
	case sqlite3.SQLITE_NOTADB:
		return refuseForeign(s.path)
	case sqlite3.SQLITE_BUSY:
		return fmt.Errorf("%s: another process has kept the database locked for %v: %w", s.path, busyPatience, err)
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return explainReadOnly(s.path, err)
	case sqlite3.SQLITE_FULL:
		return fmt.Errorf("%s: the disk is full, so nothing was changed; make room and try again: %w", s.path, err)
	case sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%s: cannot be read or written; the disk may be full or a quota reached: %w", s.path, err)
	case sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%s: the file is damaged, perhaps by a copy made while it was in use: %w", s.path, err)
	default:
		return fmt.Errorf("%s: %w", s.path, err)
	}
}
