package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"sync"

	"modernc.org/sqlite"
)

// deniedError means that the database takes no change from this user.
type deniedError struct{ error }

func (e deniedError) Unwrap() error { return e.error }

func explainReadOnly(path string, cause error) error {
	return deniedError{fmt.Errorf("%s: the database and its folder must be writable for this; "+
		"copy it, with any -wal file beside it, to where they are, and give --db: %w", path, cause)}
}

// readOnlyFile is the backend of a file that this user may only read, and others may write to.
// It leaves nothing beside the file: a log or an index that a reader made would stop them.
type readOnlyFile struct {
	sqliteFile
	db       *sql.DB
	resolved string
	refusal  error

	reading sync.Mutex
	logged  bool // the log had content when the current access began
}

var errChanged = errors.New("the file changed while it was being read")

func openReadOnly(path, resolved string, cause error) (*sql.DB, backend) {
	file := &readOnlyFile{sqliteFile: sqliteFile{path}, resolved: resolved, refusal: explainReadOnly(path, cause)}
	file.db = sql.OpenDB(file)
	return file.db, file
}

func (f *readOnlyFile) begin(*sql.DB, int64) (transaction, error) { return transaction{}, f.refusal }

func (*readOnlyFile) warning() string { return "" }

// Driver implements [driver.Connector].
func (*readOnlyFile) Driver() driver.Driver { return &sqlite.Driver{} }

// Connect implements [driver.Connector]. With nothing in a log the file is whole, and is read by itself.
func (f *readOnlyFile) Connect(context.Context) (driver.Conn, error) {
	settings := "mode=ro&immutable=1"
	if f.logged {
		settings = "mode=ro&readonly_shm=1&_busy_timeout=100"
	}
	return f.Driver().Open(fileAddress(f.resolved, settings))
}

// try discards what was read from the file by itself while a writer changed it.
func (f *readOnlyFile) try(access func() error) error {
	f.reading.Lock()
	defer f.reading.Unlock()
	release, err := keepLog(f.resolved)
	if err != nil {
		return err
	}
	defer release()
	// Each access looks for the log anew, but keeps its connection to the end: closing any would drop the lock.
	f.db.SetMaxIdleConns(1)
	defer f.db.SetMaxIdleConns(0)
	before, err := os.Stat(f.resolved)
	if err != nil {
		return err
	}
	if f.logged = f.hasLog(); f.logged {
		return access()
	}
	err = access()
	if after, statErr := os.Stat(f.resolved); statErr == nil && (f.hasLog() || !after.ModTime().Equal(before.ModTime())) {
		return errChanged
	}
	return err
}

func (f *readOnlyFile) hasLog() bool {
	log, err := os.Stat(f.resolved + "-wal")
	return err == nil && log.Size() > 0
}
